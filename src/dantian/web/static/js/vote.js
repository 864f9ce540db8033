// The ballot and the vote are drawn again by the server whenever something in them is pointed at.
import { ask, parsed } from "./ask.js";
import { morph } from "./morph.js";

const PAUSE = 300;
const typed = (form) => String(new URLSearchParams(new FormData(form)));
let queue = Promise.resolve();
let timer;

function keep(form, text = typed(form)) {
  const draft = document.getElementById(form.dataset.keeps);
  draft.value = text;
  draft.dispatchEvent(new Event("input", { bubbles: true }));
}

function put(place, html) {
  morph(place, parsed(html));
  // A field that has been typed in no longer follows its default.
  for (const field of place.querySelectorAll("input, textarea")) {
    if (field.type === "checkbox") field.checked = field.defaultChecked;
    else if (field.value.trim() !== field.defaultValue) field.value = field.defaultValue;
  }
  for (const option of place.querySelectorAll("option")) option.selected = option.defaultSelected;
}

async function draw(form, deed, saved) {
  const before = typed(form);
  const sent = new URLSearchParams(saved ?? before);
  sent.set("do", deed);
  const { ok, html } = await ask(form.dataset.redraw, sent);
  // Whatever was typed meanwhile must not be drawn over.
  if (typed(form) !== before) return draw(form, deed);
  form.querySelector(".output").replaceChildren(...(ok ? [] : [parsed(html)]));
  if (ok) put(form.querySelector(".redrawn"), html);
  if (ok && deed === "option") [...form.querySelectorAll("[name^='label.']")].at(-1).focus();
  // A draft that could not be drawn is not given up for the empty form.
  return keep(form, ok ? undefined : saved?.toString());
}

function redraw(form, deed = "", saved = undefined) {
  clearTimeout(timer);
  form.ariaBusy = "true";
  const turn = (queue = queue.then(() => draw(form, deed, saved)).finally(() => {
    if (queue === turn) form.ariaBusy = "false";
  }));
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-redraw] button[name=do]");
  if (!button) return;
  event.preventDefault();
  // A second tap would land on whatever had moved into the first one's place.
  if (button.form.ariaBusy !== "true") redraw(button.form, button.value);
});

document.addEventListener("input", ({ target, inputType }) => {
  const { form } = target;
  if (!form?.dataset.redraw) return;
  keep(form);
  const pasted = inputType === "insertFromPaste" && target.matches(".prose textarea");
  if (pasted || target.matches("[type=hidden], select[data-redraws], [type=checkbox][data-redraws]")) redraw(form);
  else if (target.matches("[data-redraws]")) {
    // Nothing can be played until what was typed has been read back.
    form.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(redraw, PAUSE, form);
  }
});

document.addEventListener("reset", ({ target }) => {
  if (!target.dataset.redraw) return;
  target.querySelector(".redrawn").replaceChildren();
  keep(target, "");
});

for (const form of document.querySelectorAll("[data-redraw]")) {
  const saved = new URLSearchParams(document.getElementById(form.dataset.keeps).value);
  if (saved.size && saved.get("origin") === (form.elements.origin?.value ?? null)) {
    for (const field of form.querySelectorAll("[name]:not(button, .redrawn *)")) field.value = saved.get(field.name) ?? "";
    redraw(form, "", saved);
  } else if (form.elements.paste?.value) redraw(form);
}
