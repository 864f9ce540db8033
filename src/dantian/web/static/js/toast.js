// What has just happened, shown for a while wherever the page is scrolled to.
const SHOWN = 12000;
const LINES = 5;
let timer;

export function toast(html) {
  const place = document.getElementById("toast");
  if (!place) return;
  place.innerHTML = html.trim();
  clearTimeout(timer);
  timer = setTimeout(() => place.replaceChildren(), SHOWN);
}

/** A new entry of the log, which on a phone is far below the board. */
export function announce(entry) {
  const [title, ...rest] = [...entry.children].filter((each) => !each.matches("details, .tools"));
  const told = [title, ...rest.slice(-LINES)];
  if (rest.length) toast(`<div class="report result">${told.map((each) => each.outerHTML).join("")}</div>`);
}

document.getElementById("toast")?.addEventListener("click", () => toast(""));
