// Forms post in place, odds follow the form, and marked regions follow the campaign.
import { followCampaign, refresh } from "./live.js";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const UNREACHABLE = '<p class="refusal">The table cannot be reached. Try again: nothing will be rolled twice.</p>';

async function post(url, form, submitter) {
  const body = new FormData(form, submitter);
  try {
    const response = await fetch(url, { method: "POST", body, headers: { "X-Fragment": "1" } });
    return { ok: response.ok, next: response.headers.get("Location"), html: await response.text() };
  } catch {
    return { ok: false, html: UNREACHABLE };
  }
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.output) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  const output = document.getElementById(form.dataset.output);
  form.ariaBusy = output.ariaBusy = "true";
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const { ok, next, html } = await post(url, form, submitter);
  if (next && (next !== location.pathname + location.search || !document.body.dataset.events)) {
    // On a phone the result is below the board, unless a question now waits above it.
    const below = matchMedia("(max-width: 56rem)").matches && next.endsWith("/");
    return location.assign(below ? `${next}#latest-title` : next);
  }
  output.innerHTML = html;
  if (ok) {
    if ("clear" in form.dataset) form.reset();
    await refresh();
    // The second click of a double click lands in this pause, and so does nothing.
    await new Promise((resume) => setTimeout(resume, 400));
    const ticket = form.querySelector("[name=ticket]");
    if (ticket) ticket.value = crypto.getRandomValues(new Uint32Array(3)).join("");
  }
  form.ariaBusy = output.ariaBusy = "false";
});

// A page that comes back from the browser's cache holds a spent ticket.
addEventListener("pageshow", (event) => event.persisted && location.reload());

function followForm(form) {
  const output = document.getElementById("odds");
  let timer, asking = false, stale = false;
  async function ask() {
    stale = asking;
    if (asking) return;
    if (!form.checkValidity()) return output.replaceChildren();
    asking = true;
    output.ariaBusy = "true";
    const { html } = await post(form.dataset.odds, form);
    asking = false;
    if (stale) return ask();
    output.innerHTML = html;
    output.ariaBusy = "false";
  }
  const soon = () => { clearTimeout(timer); timer = setTimeout(ask, 250); };
  form.addEventListener("input", (event) => event.target.name === "note" || soon());
  document.addEventListener("refreshed", soon);
  ask();
}

function suggest(form) {
  const sheet = form.querySelector("select")?.value;
  for (const input of all("[data-among]", form)) {
    const among = JSON.parse(input.dataset.among);
    const names = among[sheet]?.length ? among[sheet] : new Set(Object.values(among).flat());
    input.list.replaceChildren(...[...names].map((name) => new Option(name)));
  }
}

let rowsAdded = 100000;

function addRow(button) {
  const rows = button.parentElement;
  if (all(":scope > .row", rows).length >= rows.dataset.most) return;
  const template = rows.querySelector(":scope > template");
  template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll(rows.dataset.slot, ++rowsAdded));
  template.previousElementSibling.querySelector("input:not([type=hidden]), select, textarea")?.focus();
  suggest(button.form);
}

function dropRow(button) {
  const { form } = button;
  const rows = button.closest(".rows");
  button.parentElement.remove();
  rows.querySelector(":scope > [data-add]").focus();
  form.dispatchEvent(new Event("input"));
}

async function copy(button) {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected: press Ctrl+C";
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-add]")) addRow(target);
  else if (target.matches("[data-drop]")) dropRow(target);
  else if (target.matches("[data-copy]")) copy(target);
});
document.addEventListener("change", ({ target }) => target.form && suggest(target.form));

all("form").forEach(suggest);
all("form[data-odds]").forEach(followForm);
if (document.body.dataset.events) followCampaign();
if (location.hash && document.querySelector(".waiting form")) addEventListener("load", () => scrollTo(0, 0));
