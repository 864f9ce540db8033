// What has just happened, shown for a while wherever the page is scrolled to.
const SHOWN = 12000;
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
  const told = [...entry.children].filter((each) => !each.matches("details, .tools"));
  if (told.length > 1) toast(`<div class="report result">${told.map((each) => each.outerHTML).join("")}</div>`);
}

document.getElementById("toast")?.addEventListener("click", () => toast(""));

// A result needs no toast while the head of the latest entries is on the screen.
const latest = document.getElementById("latest-title");
if (latest) {
  new IntersectionObserver((seen) => {
    document.body.classList.toggle("latest-in-view", seen.at(-1).isIntersecting);
  }).observe(latest);
}
