// A tap answers only the question that it was aimed at: when the questions change, or a form
// closes over them, no answer is taken for a moment.
const MOMENT = 600;
const asked = () => [...document.querySelectorAll("[data-question]")].map((form) => form.getAttribute("id")).join();
let known = asked();
let timer;

export const settling = () => document.body.classList.contains("settling");

export function holdAnswers() {
  document.body.classList.add("settling");
  clearTimeout(timer);
  timer = setTimeout(() => document.body.classList.remove("settling"), MOMENT);
}

export function noticeQuestions() {
  if (known !== asked()) holdAnswers();
  known = asked();
}

/** After one's own move, the keyboard goes on from the question that it led to. */
export function focusQuestion() {
  if (document.activeElement !== document.body && document.activeElement.matches("input, textarea")) return;
  document.querySelector("[data-question] .answers :is(input, button)")?.focus({ preventScroll: true });
}
