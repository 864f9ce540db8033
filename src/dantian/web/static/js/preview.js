// As a form is filled in, its lists narrow and its odds follow.
import { ask, oneAtATime, parsed } from "./ask.js";
import { morph } from "./morph.js";

const PAUSE = 250;
const PICKS = "[type=radio], [type=checkbox], select";
const followers = new WeakMap();
const typed = (form) => new URLSearchParams(new FormData(form));

function follower(form) {
  const place = document.getElementById(form.dataset.into) ?? form.querySelector(".preview");
  return oneAtATime(async () => {
    if (!form.isConnected || "untouched" in form.dataset) return;
    if (!form.checkValidity()) return place.replaceChildren();
    place.ariaBusy = "true";
    const { html } = await ask(form.dataset.preview, typed(form));
    morph(place, parsed(html.replace(' role="alert"', "")));
    place.ariaBusy = "false";
  });
}

export function preview(form) {
  if (!form.dataset.preview) return;
  if (!followers.has(form)) followers.set(form, follower(form));
  followers.get(form)();
}

async function narrow(form) {
  const sent = typed(form);
  const { ok, html } = await ask(form.dataset.narrow, sent);
  // If it has changed meanwhile, that change is asking for itself.
  if (ok && String(sent) === String(typed(form))) {
    morph(form, parsed(html).querySelector("form"));
    for (const pick of form.querySelectorAll(".picks input:not([data-kept] *)")) pick.checked = pick.defaultChecked;
    for (const option of form.querySelectorAll("option:not([data-kept] *)")) option.selected = option.defaultSelected;
  }
}

async function follow(form, narrowing) {
  if (narrowing && form.dataset.narrow) await narrow(form);
  preview(form);
}

let timer;
document.addEventListener("input", ({ target }) => {
  const { form } = target;
  if (!form || target.name === "note") return;
  delete form.dataset.untouched;
  // One of a list is either picked or typed.
  for (const other of target.closest(".picks")?.querySelectorAll("[type=radio], .other, select") ?? []) {
    if (other === target || target.type === "checkbox") continue;
    if (other.type === "radio") other.checked &&= target.type === "radio";
    else other.value = "";
  }
  clearTimeout(timer);
  if (target.matches(PICKS)) follow(form, true);
  else timer = setTimeout(follow, PAUSE, form, false);
});

document.addEventListener("refreshed", () => {
  for (const form of document.querySelectorAll("form[data-narrow]")) follow(form, true);
});
