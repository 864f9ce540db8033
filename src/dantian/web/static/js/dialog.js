// Links marked data-open show their menu or form over the page.
import { ask } from "./ask.js";
import { readBack } from "./picker.js";
import { preview } from "./preview.js";
import { toast } from "./toast.js";

export const dialog = document.getElementById("dialog");
const DOUBLE_TAP = 350;
let latest = 0;
let shownAt = 0;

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
  dialog.innerHTML = html;
  shownAt = performance.now();
  if (!dialog.open) dialog.showModal();
  const typed = ".fields :is(input, textarea):not([type=hidden], [type=radio], [type=checkbox], .other, details *)";
  const first = [`${typed}:invalid`, "[data-first]", typed, ".body a"].map((each) => dialog.querySelector(each));
  first.find((each) => each?.checkVisibility?.() ?? each)?.focus({ preventScroll: true });
  dialog.querySelectorAll("form[data-preview]").forEach(preview);
  readBack(dialog);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  // The second tap of a double tap was not aimed at what the first one opened.
  if (event.detail > 1 && performance.now() - shownAt < DOUBLE_TAP) return event.preventDefault();
  if (target === dialog || target.closest("[data-close]")) return dialog.close();
  const link = target.closest("a[data-open]");
  if (!link || event.ctrlKey || event.metaKey) return undefined;
  event.preventDefault();
  // While a script is being written, a form adds its move to that and plays nothing.
  if (!dialog.contains(link)) dialog.dataset.collect = link.dataset.collect ?? "";
  return open(link.getAttribute("href"));
});

dialog?.addEventListener("close", () => dialog.open || dialog.replaceChildren());
