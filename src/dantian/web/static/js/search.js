// The search box: "/" or Ctrl+K opens it, the arrow keys choose, and Enter takes the first match.
import { ask, oneAtATime, parsed } from "./ask.js";

const box = () => document.querySelector("[data-search]");
const found = () => [...document.querySelectorAll("#found a")];

const search = oneAtATime(async () => {
  const form = box();
  if (!form) return;
  const { ok, html } = await ask(`${form.action}?${new URLSearchParams(new FormData(form))}`);
  if (ok) form.querySelector("#found").replaceWith(parsed(html).getElementById("found"));
});

document.addEventListener("input", ({ target }) => target.closest("[data-search]") && search());

document.addEventListener("submit", async (event) => {
  if (event.target !== box()) return;
  event.preventDefault();
  await search();
  found()[0]?.click();
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const typing = target.matches("input, textarea, select");
  if (step && box()) {
    event.preventDefault();
    const stops = [box().elements.q, ...found()];
    stops.at((stops.indexOf(target) + step) % stops.length).focus();
  } else if ((key === "/" && !typing) || (key === "k" && (event.ctrlKey || event.metaKey))) {
    event.preventDefault();
    document.getElementById("find")?.click();
  }
});
