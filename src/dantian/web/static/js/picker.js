// Under a box of effects, orders or goals: how it is read, and pick-lists that write into it.
import { ask, parsed } from "./ask.js";
import { morph } from "./morph.js";

const PAUSE = 250;
const turns = new WeakMap();
const timers = new WeakMap();
/** The panels whose picks have yet to reach their box. */
const writing = new Set();

const boxOf = (panel) => panel.parentElement.querySelector("textarea, input");
const panelOf = (box) => box.closest(".worded")?.querySelector("[data-picker]");

/** Morphing changes a control's default, and leaves what was chosen in it before. */
function resetControls(panel, except) {
  for (const control of panel.querySelectorAll("input, select")) {
    if (control === except) continue;
    if (control.options) control.selectedIndex = Math.max([...control.options].findIndex((each) => each.defaultSelected), 0);
    else control.value = control.defaultValue;
  }
}

function write(box, text) {
  box.value = text;
  box.dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "picked" }));
}

/** Read the box again. With an `edit`, even an empty one, the pick-lists rewrite it first. */
async function update(panel, { show = panel.firstElementChild?.dataset.shown ?? "", edit } = {}) {
  const box = boxOf(panel);
  if (!box?.form) return;
  if (edit !== undefined) writing.add(panel);
  const body = new URLSearchParams([...new FormData(box.form)].filter(([, value]) => typeof value === "string"));
  body.set("text", box.value);
  body.set("show", show);
  if (edit !== undefined) {
    body.set("edit", edit);
    for (const { name, value } of panel.querySelectorAll("[name]")) body.append(name, value);
  }
  const turn = {};
  turns.set(panel, turn);
  panel.ariaBusy = "true";
  const { ok, html } = await ask(panel.dataset.picker, body);
  if (turns.get(panel) !== turn) return;
  panel.ariaBusy = "false";
  writing.delete(panel);
  if (!ok) return panel.replaceChildren(parsed(html.replace(' role="alert"', "")));
  morph(panel, parsed(html.trim()));
  resetControls(panel, edit === "" && document.activeElement.matches("input") ? document.activeElement : null);
  panel.querySelector("[data-other]")?.focus();
  const { text } = panel.firstElementChild.dataset;
  if (edit !== undefined && text !== box.value) write(box, text);
}

/** A form is sent only once the last pick is in its box. */
export async function picksWritten(form) {
  while ([...writing].some((panel) => form.contains(panel))) await new Promise((done) => { setTimeout(done, 30); });
}

/** Fill in the panels on show that are still empty; or, with `all`, every one. */
export function readBack(root, all = false) {
  for (const panel of root.querySelectorAll("[data-picker]")) {
    if (panel.closest("details:not([open])")) continue;
    if (all || !(panel.firstElementChild || turns.has(panel))) update(panel);
  }
}

document.addEventListener("input", ({ target, detail }) => {
  const panel = panelOf(target);
  // What can be named hangs on the sheets that the form names.
  if (!panel && target.closest(".picks, .who")) readBack(target.form, true);
  if (!panel || detail === "picked") return;
  // A reply that is on its way was for what stood here before.
  turns.set(panel, {});
  panel.ariaBusy = "true";
  const picked = panel.contains(target);
  if (picked) writing.add(panel);
  clearTimeout(timers.get(panel));
  timers.set(panel, setTimeout(update, target.matches("select") ? 0 : PAUSE, panel, picked ? { edit: "" } : {}));
});

document.addEventListener("toggle", ({ target }) => readBack(target, true), true);

document.addEventListener("click", ({ target }) => {
  const panel = target.closest("[data-picker]");
  const { show, edit, use } = target.dataset;
  if (!panel) {
    // A row that has just been added may hold a box.
    if (target.matches("[data-add]")) readBack(target.parentElement);
  } else if (use !== undefined) {
    const box = boxOf(panel);
    write(box, use);
    update(panel);
    if ("atOnce" in box.form.dataset) box.form.requestSubmit();
  } else if (show !== undefined) update(panel, { show });
  else if (edit !== undefined) update(panel, { edit });
});
