// The editor of a GM's move is drawn again by the server as it is typed in, and at each button.
import { ask, oneAtATime, parsed } from "./ask.js";
import { morph } from "./morph.js";

const PAUSE = 250;
const steps = [];
const draftKeys = new WeakMap();
let timer;
let saves = 0;

const editor = () => document.querySelector("form[data-redrawn]");
const typed = (form) => new URLSearchParams(new FormData(form));
const controls = (form) => [...form.querySelectorAll("input, select, textarea")];

/** Put a fresh drawing in place. What is being typed is left alone, unless a button changed it. */
export function redraw(form, html, stepped = false) {
  const before = new Set(controls(form));
  morph(form, parsed(html).querySelector("form"));
  for (const control of controls(form)) {
    if (control.options) control.selectedIndex = Math.max([...control.options].findIndex((each) => each.defaultSelected), 0);
    else if (stepped) control.value = control.defaultValue;
  }
  for (const fold of form.querySelectorAll("details")) fold.open ||= Boolean(fold.querySelector(".refusal"));
  if (stepped) controls(form).find((each) => !before.has(each) && each.closest(".body") && !each.value)?.focus();
}

// What is typed outlives the page, in this tab. A draft is keyed by the move as it was saved, so it
// gives way to any later change.
function keepDraft(form) {
  try {
    if (draftKeys.has(form)) sessionStorage.setItem(draftKeys.get(form), typed(form));
  } catch {
    // A browser may refuse storage, and the editor must still work.
  }
}

export function forgetDraft(form) {
  if (draftKeys.has(form)) sessionStorage.removeItem(draftKeys.get(form));
  draftKeys.delete(form);
}

/** Fill a newly drawn editor with what was left unfinished in it. */
export async function restoreDraft() {
  const form = editor();
  if (!form) return;
  const fresh = String(typed(form));
  const key = `draft ${form.dataset.redrawn} ${fresh}`;
  const draft = sessionStorage.getItem(key);
  draftKeys.set(form, key);
  if (!draft) return;
  const { ok, html } = await ask(form.dataset.redrawn, new URLSearchParams(draft));
  if (!ok || fresh !== String(typed(form))) return;
  redraw(form, html, true);
  form.dataset.begun = "";
}

const follow = oneAtATime(async () => {
  const form = editor();
  if (!form) return;
  const [step] = steps;
  const sent = typed(form);
  const savesBefore = saves;
  const { ok, html } = await ask(form.dataset.redrawn, new URLSearchParams([...sent, ["step", step ?? ""]]));
  if (saves !== savesBefore && !step) return;
  // If it has changed meanwhile, this drawing is out of date.
  if (ok && String(sent) !== String(typed(form))) return void follow();
  if (step) steps.shift();
  if (ok) redraw(form, html, Boolean(step));
  if (step) keepDraft(form);
  form.querySelector(".output").replaceChildren(ok ? "" : parsed(html));
  if (steps.length) follow();
});

/** Before saving: the buttons finish their work, and no older drawing may cover the reply. */
export async function stepsTaken() {
  clearTimeout(timer);
  if (steps.length) await follow();
  saves += 1;
}

function take(step) {
  editor().dataset.begun = "";
  steps.push(step);
  follow();
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-redrawn] button[data-step]")) take(target.dataset.step);
});

document.addEventListener("input", ({ target }) => {
  if (!target.closest("[data-redrawn]")) return;
  keepDraft(target.form);
  clearTimeout(timer);
  if (!target.dataset.step) timer = setTimeout(follow, target.options ? 0 : PAUSE);
  else if (target.value) take(`${target.dataset.step} ${target.value}`);
});
