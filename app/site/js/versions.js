// The service worker: fetching the edition's files, and moving to a new version of them.
const { serviceWorker } = navigator;
const HOUR = 3_600_000;

function order(worker, what, progress) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(what, [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => {
      if ("share" in data) progress?.(data.share);
      else if (data.error) reject(new Error(data.error));
      else resolve(data.result);
    };
  });
}

const changed = () => new Promise((resolve) => serviceWorker.addEventListener("controllerchange", resolve, { once: true }));

/** Resolves once this page's requests go through the service worker. */
export async function register() {
  if (!serviceWorker) throw new Error("It needs an address that starts with https, and a window that is not private.");
  // Another edition, higher up the same site, may cover this path too.
  const found = await serviceWorker.getRegistration(".");
  const isOurs = found?.scope === new URL(".", location).href;
  const registration = isOurs ? found : await serviceWorker.register("service-worker.js", { updateViaCache: "none" });
  while (registration.active?.state !== "activated") {
    const coming = registration.active ?? registration.waiting ?? registration.installing;
    if (!coming) throw new Error("The page could not be set up.");
    await new Promise((resolve) => coming.addEventListener("statechange", resolve, { once: true }));
  }
  if (serviceWorker.controller?.scriptURL !== registration.active.scriptURL) {
    await Promise.all([changed(), order(registration.active, "claim")]);
  }
  return registration;
}

export const keepFirst = (progress) => order(serviceWorker.controller, "keepFirst", progress);
export const keepAll = () => order(serviceWorker.controller, "keepAll");

/** Call `ready` when a newer version is here whole. It waits until it is told to take over. */
export function watch(registration, ready) {
  const look = () => registration.waiting && ready();
  const follow = () => registration.installing?.addEventListener("statechange", look);
  const check = () => registration.update().catch(() => {}); // It fails while offline.
  registration.addEventListener("updatefound", follow);
  setInterval(check, HOUR);
  follow();
  look();
  check();
}

/** Look for a newer version, and wait until it is here. */
export async function isBehind(registration) {
  await registration.update().catch(() => {});
  const coming = registration.installing;
  if (coming) await new Promise((resolve) => coming.addEventListener("statechange", resolve, { once: true }));
  return coming?.state === "installed" || Boolean(registration.waiting);
}

export async function takeOver({ waiting }) {
  if (waiting) await Promise.all([changed(), order(waiting, "takeOver")]);
  location.reload();
}
