// As a form is filled in, its lists narrow and its odds follow.
import { ask, oneAtATime, parsed } from "./ask.js";
import { morph } from "./morph.js";

const PAUSE = 250;
const PICKS = "[type=radio], [type=checkbox], select";
const followers = new WeakMap();
const typed = (form) => new URLSearchParams(new FormData(form));

const placeOf = (pick) => Number(pick.nextElementSibling.dataset.place ?? Number.MAX_SAFE_INTEGER);
const ticked = (list) => [...list.querySelectorAll("[type=checkbox]:checked")].sort((a, b) => placeOf(a) - placeOf(b));

function renumber(list, tapped) {
  delete tapped.nextElementSibling.dataset.place;
  ticked(list).forEach((pick, place) => { pick.nextElementSibling.dataset.place = place + 1; });
}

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
  if (target.matches(".picks [type=checkbox]")) renumber(target.closest(".picks"), target);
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

// Several picks are sent in the order of the taps, since the first may mean something.
document.addEventListener("formdata", ({ target, formData }) => {
  for (const list of target.querySelectorAll(".picks:has([type=checkbox]:checked)")) {
    const picks = ticked(list);
    const { name } = picks[0];
    const values = picks.map((pick) => pick.value);
    const others = formData.getAll(name).filter((value) => !values.includes(value));
    formData.delete(name);
    for (const value of [...values, ...others]) formData.append(name, value);
  }
}, true);

document.addEventListener("resumed", ({ target }) => follow(target, true));

document.addEventListener("refreshed", () => {
  for (const form of document.querySelectorAll("form[data-narrow]")) follow(form, true);
});
