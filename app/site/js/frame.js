// The table's pages are shown in a frame, so that Python outlives each of them.
export const ROOT = new URL("table/", location).href;
export const frame = Object.assign(document.createElement("iframe"), { title: "The table", hidden: true });

/** The page on show, as an address under the root. */
export function here() {
  const { href } = frame.contentWindow.location;
  return href.startsWith(ROOT) ? href.slice(ROOT.length) : "";
}

export const go = (address) => frame.contentWindow.location.assign(ROOT + address);

/** Show the first page. `shown` is called for it and for each later one. */
export function show(address, shown) {
  frame.addEventListener("load", () => {
    const page = frame.contentDocument;
    if (!page || !here()) return;
    const retitle = () => { document.title = page.title; };
    new MutationObserver(retitle).observe(page.head, { subtree: true, childList: true });
    retitle();
    frame.hidden = false;
    frame.contentWindow.focus();
    shown();
  });
  frame.src = ROOT + address;
  document.getElementById("bar").before(frame);
}

/** Answer the frame's requests with `respond`, which gives null for any that is not this tab's. */
export function serve(respond) {
  navigator.serviceWorker.onmessage = async ({ data, ports: [port] }) => {
    port.postMessage(await respond(data).catch((error) => console.error(error)));
  };
}

export function download(bytes, name) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
