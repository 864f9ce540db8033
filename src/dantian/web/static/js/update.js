// The update follows its chapter and the GM's choices, and cannot be copied while it is behind them.
import { ask, oneAtATime, parsed } from "./ask.js";
import { forget } from "./drafts.js";
import { morph } from "./morph.js";
import { toast } from "./toast.js";

const PAUSE = 300;
const form = document.getElementById("update");
const pressed = [];
let timer;

const fields = () => new URLSearchParams(new FormData(form));

function hold(behind) {
  for (const button of form.querySelectorAll("[data-copy], [data-posted]")) button.disabled = behind;
  document.getElementById("posts").ariaBusy = String(behind);
}

const rewrite = oneAtATime(async () => {
  do {
    const sent = fields();
    const typed = String(sent);
    const [name, value] = pressed.shift() ?? [];
    if (name) sent.set(name, value);
    const { ok, html } = await ask(form.getAttribute("action"), sent);
    if (!ok) return toast(html);
    const behind = typed !== String(fields()) || pressed.length > 0;
    for (const part of parsed(html).querySelectorAll("[data-part]")) morph(document.getElementById(part.id), part);
    hold(behind);
  } while (pressed.length);
});

async function markPosted(url) {
  hold(true);
  const { next, html } = await ask(url, fields());
  if (!next) {
    hold(false);
    return toast(html);
  }
  forget(form);
  location.assign(next);
}

// A marker goes on a line of its own, and never over the GM's words.
function insert(marker) {
  const { chapter } = form.elements;
  const at = "visited" in chapter.dataset ? chapter.selectionEnd : chapter.value.length;
  const gap = /[^\n]$/.test(chapter.value.slice(0, at)) ? "\n\n" : "";
  chapter.setRangeText(`${gap}${marker}\n\n`, at, at, "end");
  chapter.focus();
  chapter.dispatchEvent(new Event("input", { bubbles: true }));
}

if (form) {
  form.elements.chapter.addEventListener("focus", ({ target }) => { target.dataset.visited = ""; });
  for (const button of form.querySelectorAll("[data-insert]")) button.addEventListener("click", () => insert(button.dataset.insert));
  form.querySelector("[data-rewrite]").hidden = true;
  form.addEventListener("input", () => {
    hold(true);
    clearTimeout(timer);
    timer = setTimeout(rewrite, PAUSE);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { submitter } = event;
    if (submitter?.matches("[data-posted]")) return markPosted(submitter.getAttribute("formaction"));
    hold(true);
    if (submitter?.name) pressed.push([submitter.name, submitter.value]);
    rewrite();
  });
  // A draft that was put back, or what the browser remembers of the form, is not in the text yet.
  const differs = (field) => field.value !== field.defaultValue || field.checked !== field.defaultChecked;
  addEventListener("pageshow", () => {
    if (![...form.querySelectorAll("#chapter textarea, #chapter input")].some(differs)) return;
    hold(true);
    rewrite();
  });
}
