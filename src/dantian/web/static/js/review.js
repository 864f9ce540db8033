// An import's review takes the page's place, and is brought up to date each time that it is read.
import { parsed } from "./ask.js";
import { morph } from "./morph.js";

let corrected = false;

export function showReview(html) {
  const fresh = parsed(html).getElementById("review");
  const old = document.getElementById("review");
  if (old) {
    const scrolled = document.getElementById("source")?.scrollTop;
    morph(old, fresh);
    document.getElementById("source")?.scrollTo(0, scrolled);
    for (const file of old.querySelectorAll("[type=file]")) file.value = "";
    return;
  }
  const main = document.querySelector("main");
  main.classList.remove("narrow");
  main.replaceChildren(fresh);
  scrollTo(0, 0);
  fresh.querySelector("h1").focus();
}

/** Once it is saved, leaving the page loses nothing. */
export function forgetReview() {
  corrected = false;
}

// The source scrolls to the line that a value came from, and marks it.
function point({ target }) {
  const source = document.getElementById("source");
  const line = Number(target.closest?.("#review [data-line]")?.dataset.line);
  if (!source || !line) return;
  source.style.setProperty("--line-above", line - 1);
  source.scrollTop = (line - 1) * parseFloat(getComputedStyle(source).lineHeight) - source.clientHeight / 3;
}

document.addEventListener("focusin", point);
document.addEventListener("click", point);
document.addEventListener("input", ({ target }) => { corrected ||= Boolean(target.closest("#review")); });
addEventListener("beforeunload", (event) => corrected && event.preventDefault());
