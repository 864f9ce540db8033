// Links marked data-open show their menu or form over the page.
// A form that has been typed in is never thrown away unasked: closing it only sets it aside.
import { ask } from "./ask.js";
import { forgetDraft, restoreDraft } from "./move_editor.js";
import { readBack } from "./picker.js";
import { preview } from "./preview.js";
import { toast } from "./toast.js";

export const dialog = document.getElementById("dialog");
const unfinished = document.getElementById("unfinished");
const DOUBLE_TAP = 350;
const setAside = [];
let latest = 0;
let shownAt = 0;
let pressedOutside = false;

const begun = () => dialog?.querySelector("form[data-begun]");

function offerBack() {
  unfinished.hidden = !setAside.length;
  const title = setAside.at(-1)?.form.querySelector("h2")?.firstChild.textContent.trim();
  unfinished.querySelector("span").textContent = title ? `“${title}” is unfinished.` : "";
}

function clear() {
  if (begun()) setAside.push({ form: begun(), collect: dialog.dataset.collect });
  dialog.replaceChildren();
  offerBack();
}

/** Close a form whose work is done. */
export function closeFinished(form) {
  delete form.dataset.begun;
  forgetDraft(form);
  const place = setAside.findIndex((each) => each.form === form);
  if (place >= 0) setAside.splice(place, 1);
  if (dialog?.contains(form)) dialog.close();
  else if (place >= 0) offerBack();
}

function resume() {
  const { form, collect } = setAside.pop();
  clear();
  dialog.dataset.collect = collect;
  dialog.append(form);
  dialog.showModal();
  form.dispatchEvent(new Event("resumed", { bubbles: true }));
}

export async function open(url, body) {
  const turn = ++latest;
  const { ok, html } = await ask(url, body);
  if (turn !== latest) return;
  if (!ok) {
    dialog.close();
    toast(html);
    return;
  }
  toast("");
  // A form that was sent along goes on in the new one.
  const carried = body && begun();
  if (carried) delete carried.dataset.begun;
  clear();
  dialog.innerHTML = html;
  if (carried) dialog.querySelector("form").dataset.begun = "";
  shownAt = performance.now();
  if (!dialog.open) dialog.showModal();
  const typed = ".fields :is(input, textarea):not([type=hidden], [type=radio], [type=checkbox], .other, details *)";
  const first = [`${typed}:invalid`, "[data-first]", typed, ".body a"].map((each) => dialog.querySelector(each));
  first.find((each) => each?.checkVisibility?.() ?? each)?.focus({ preventScroll: true });
  dialog.querySelectorAll("form[data-preview]").forEach(preview);
  readBack(dialog);
  restoreDraft();
}

document.addEventListener("pointerdown", ({ target }) => { pressedOutside = target === dialog; });

document.addEventListener("click", (event) => {
  const { target } = event;
  // The second tap of a double tap was not aimed at what the first one opened.
  if (event.detail > 1 && performance.now() - shownAt < DOUBLE_TAP) return event.preventDefault();
  // A drag that ends outside counts as a click there.
  if (target === dialog) return pressedOutside && !begun() ? dialog.close() : undefined;
  if (target.closest("[data-close]")) return dialog.close();
  if (target.matches("[data-resume]")) return resume();
  if (target.matches("[data-discard]")) return closeFinished(setAside.at(-1).form);
  const link = target.closest("a[data-open]");
  if (!link || event.ctrlKey || event.metaKey) return undefined;
  event.preventDefault();
  // While a script is being written, a form adds its move to that and plays nothing.
  if (!dialog.contains(link)) dialog.dataset.collect = link.dataset.collect ?? "";
  return open(link.getAttribute("href"));
});

dialog?.addEventListener("input", ({ target }) => {
  const form = target.closest("form[method=post]");
  if (form) form.dataset.begun = "";
});

dialog?.addEventListener("close", () => dialog.open || clear());

addEventListener("beforeunload", (event) => {
  if (begun()) event.preventDefault();
});
