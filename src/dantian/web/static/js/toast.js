// What came of one's own move, shown for a while wherever the page is scrolled to.
const SHOWN = 12000;
let timer;

export function toast(html) {
  const place = document.getElementById("toast");
  if (!place) return;
  place.innerHTML = html.trim();
  clearTimeout(timer);
  timer = setTimeout(() => place.replaceChildren(), SHOWN);
}

document.getElementById("toast")?.addEventListener("click", () => toast(""));
