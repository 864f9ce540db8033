// On each new revision, fetch this page again and swap the regions marked data-live.
const status = (text) => { document.getElementById("connection").textContent = text; };
const drawn = new Map();
let running = null, again = false;

// What a region shows, without the hidden values that differ on every load.
function shown(region) {
  const copy = region.cloneNode(true);
  for (const input of copy.querySelectorAll("[name=ticket], [name=seen]")) input.remove();
  return copy.innerHTML;
}

async function load() {
  const response = await fetch(location.href);
  if (response.status === 401) return location.reload();
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const focused = document.activeElement?.id;
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    // A region that has not changed is left alone, with whatever is being typed in it.
    if (!fresh || shown(fresh) === drawn.get(region.id)) continue;
    drawn.set(region.id, shown(fresh));
    region.replaceChildren(...fresh.childNodes);
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  const { seen } = page.body.dataset;
  document.body.dataset.seen = seen;
  // A sheet's editor stays pinned to the revision whose values it holds.
  for (const input of document.querySelectorAll("form:not([data-pinned]) [name=seen]")) input.value = seen;
  document.dispatchEvent(new Event("refreshed"));
}

export function refresh() {
  if (!document.body.dataset.events) return;
  again = true;
  running ??= (async () => {
    while (again) {
      again = false;
      await load().catch(() => status("offline"));
    }
    running = null;
  })();
  return running;
}

export function followCampaign() {
  for (const region of document.querySelectorAll("[data-live]")) drawn.set(region.id, shown(region));
  let events;
  function listen() {
    // Browsers allow few connections to one host, so a tab in the background gives up its own.
    events?.close();
    if (document.hidden) return;
    events = new EventSource(document.body.dataset.events);
    events.onopen = () => status("");
    events.onerror = () => status("offline");
    events.onmessage = ({ data }) => Number(data) > Number(document.body.dataset.seen) && refresh();
    events.addEventListener("closed", refresh);
  }
  document.addEventListener("visibilitychange", listen);
  listen();
}
