// Forms post in place. A mistake is shown at its field, and what was typed stays.
import { ask, parsed } from "./ask.js";
import { closeFinished, dialog, open } from "./dialog.js";
import { forget } from "./drafts.js";
import { refresh } from "./live.js";
import { redraw, stepsTaken } from "./move_editor.js";
import { picksWritten } from "./picker.js";
import { focusQuestion, holdAnswers, settling } from "./questions.js";
import { forgetReview, showReview } from "./review.js";
import { toast } from "./toast.js";

const DOUBLE_TAP = 400;
// A form keeps its ticket until a reply comes, so a second try after a lost reply rolls nothing.
const tickets = new WeakMap();
const newTicket = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

function show(form, html) {
  const told = parsed(html);
  if (told.querySelector("form[data-redrawn]")) {
    redraw(form, html);
    form.querySelector(".refusal")?.scrollIntoView({ block: "center" });
    return;
  }
  const refusal = told.querySelector(".refusal");
  const keys = JSON.parse(refusal?.dataset.fields ?? "[]");
  const fields = [...form.querySelectorAll("[data-key]:not(.who)")];
  const field = keys.map((key) => fields.findLast((each) => each.dataset.key === key)).find(Boolean);
  const output = form.querySelector(".output");
  if (field) {
    output?.replaceChildren();
    field.after(refusal);
    for (const fold of form.querySelectorAll("details")) fold.open ||= fold.contains(field);
    field.querySelector("input:not([type=hidden]), select, textarea")?.focus();
  } else if (output) output.replaceChildren(told);
  else if (dialog?.contains(form)) form.append(told);
  else toast(html);
  (refusal?.isConnected ? refusal : output)?.scrollIntoView({ block: "nearest" });
}

const collector = () => document.getElementById(dialog.dataset.collect);

function collect(form, lines) {
  const script = collector();
  script.value = `${script.matches("textarea") ? script.value.trimEnd() : ""}\n${lines}`.trimStart();
  script.dispatchEvent(new Event("input", { bubbles: true }));
  script.scrollTop = script.scrollHeight;
  closeFinished(form);
}

async function finish(form, html) {
  if (dialog.contains(form)) holdAnswers();
  closeFinished(form);
  if ("clear" in form.dataset) {
    form.reset();
    if ("draft" in form.dataset) forget(form);
  }
  // Faces that were rolled elsewhere serve once.
  for (const faces of form.querySelectorAll("input[name=dice], input[name=totals]")) faces.value = "";
  toast(html);
  await refresh();
  focusQuestion();
}

async function send(form, button, url) {
  await picksWritten(form);
  await stepsTaken();
  const body = new FormData(form, button);
  if (!tickets.has(form) || "repeat" in form.dataset) tickets.set(form, newTicket());
  body.set("ticket", tickets.get(form));
  body.set("seen", document.body.dataset.seen ?? "");
  const { ok, reached, saved, next, html } = await ask(url, body);
  if (reached) tickets.delete(form);
  for (const old of form.querySelectorAll(".refusal[role]")) old.remove();
  if (next) {
    forgetReview();
    closeFinished(form);
    location.assign(next);
  } else if (ok && "reviews" in form.dataset) showReview(html);
  else if (saved) await finish(form, html);
  else if (ok && button?.matches(".collects")) collect(form, html);
  else show(form, html);
  // It may have been refused because this page was behind.
  if (reached && !ok) refresh();
  return saved || next;
}

document.addEventListener("submit", async (event) => {
  const { target: form } = event;
  if (form.getAttribute("method") !== "post" || "plain" in form.dataset) return;
  event.preventDefault();
  const collecting = dialog?.dataset.collect && event.submitter?.matches(".plays");
  const button = collecting ? form.querySelector(".collects") : event.submitter;
  if (button?.matches(".collects") && !dialog.dataset.collect) return;
  if (form.ariaBusy === "true" || ("question" in form.dataset && settling())) return;
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action");
  if (button && "open" in button.dataset) return void open(url, new FormData(form));
  if ("repeat" in form.dataset) return void send(form, button, url);
  form.ariaBusy = "true";
  const done = await send(form, button, url);
  setTimeout(() => { form.ariaBusy = "false"; }, done ? DOUBLE_TAP : 0);
});
