// Keeps the edition's files for use offline, and carries the table's requests to the tab that runs it.
importScripts("files.js"); // FILES: where each is fetched from, its hash and size, and whether it can come later.

const { scope } = registration;
const CACHE = `dantian ${scope}`;
const TYPES = {
  css: "text/css",
  html: "text/html; charset=utf-8",
  js: "text/javascript",
  json: "application/json",
  mjs: "text/javascript",
  png: "image/png",
  svg: "image/svg+xml",
  wasm: "application/wasm",
  zip: "application/zip",
};
const downloads = new Map();

// Two versions share the cache, so that an update fetches only what has changed.
const keyOf = (path) => `${scope}${path}?${FILES[path].hash}`;
const hex = (buffer) => [...new Uint8Array(buffer)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const gunzipped = (blob) => new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();

async function download(path, count) {
  const response = await fetch(`${scope}${FILES[path].from}?${FILES[path].hash}`, { cache: "no-store" });
  if (!response.ok) throw new Error(`${path} could not be fetched (${response.status}).`);
  const chunks = [];
  const reader = response.body.getReader();
  for (let chunk; (chunk = (await reader.read()).value);) {
    chunks.push(chunk);
    count(chunk.length);
  }
  const sent = new Blob(chunks);
  const hash = hex(await crypto.subtle.digest("SHA-256", await sent.arrayBuffer()));
  // Some hosts add lines of their own to a page.
  if (hash !== FILES[path].hash && path !== "index.html") throw new Error(`${path} is not this version's.`);
  const bytes = FILES[path].from.endsWith(".gzipped") ? await gunzipped(sent) : sent;
  const file = new Blob([bytes], { type: TYPES[path.split(".").pop()] });
  // With no room to keep it, the table must still open, so that a copy of the campaign can be saved.
  await caches.open(CACHE).then((cache) => cache.put(keyOf(path), new Response(file))).catch(() => {});
  return file;
}

const cached = (path) => caches.match(keyOf(path), { cacheName: CACHE });

async function file(path, count = () => {}) {
  const kept = await cached(path);
  if (kept) return kept;
  if (!downloads.has(path)) downloads.set(path, download(path, count).finally(() => downloads.delete(path)));
  return new Response(await downloads.get(path));
}

async function missing(paths) {
  const kept = new Set((await (await caches.open(CACHE)).keys()).map((request) => request.url));
  return paths.filter((path) => !kept.has(keyOf(path)));
}

/** Fetch what the table needs in order to open, or else `everything`. Gives whether it was all kept. */
async function keep(everything, tell = () => {}) {
  const wanted = await missing(Object.keys(FILES).filter((path) => everything || !FILES[path].later));
  const total = wanted.reduce((sum, path) => sum + FILES[path].size, 0);
  let done = 0;
  await Promise.all(wanted.map((path) => file(path, (bytes) => tell((done += bytes) / total))));
  return (await missing(wanted)).length === 0;
}

async function dropOtherVersions() {
  const ours = new Set(Object.keys(FILES).map(keyOf));
  const cache = await caches.open(CACHE);
  for (const request of await cache.keys()) if (!ours.has(request.url)) await cache.delete(request);
}

/** The tab's reply. A tab that does not run this table answers null. */
function ask(tab, request) {
  const { port1, port2 } = new MessageChannel();
  tab.postMessage(request, [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => (data ? resolve(data) : reject());
  });
}

async function relay(request, address) {
  // One of the table's links, opened in a tab of its own, needs the page around it.
  if (request.destination === "document") return Response.redirect(`${scope}#${address}`);
  const { method, headers, mode } = request;
  const sent = { method, address, headers: [...headers], body: await request.arrayBuffer(), opens: mode === "navigate" };
  const tabs = (await clients.matchAll()).filter(({ url }) => url.startsWith(scope) && !url.startsWith(`${scope}table/`));
  try {
    const reply = await Promise.any(tabs.map((tab) => ask(tab, sent)));
    return new Response(reply.status === 204 ? null : reply.body, reply);
  } catch {
    return Response.error();
  }
}

async function install() {
  // A new version takes over only once it is here whole. The first one shows its progress instead.
  if (registration.active && !(await keep(true))) throw new Error("There is no room for the new version.");
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(dropOtherVersions()));

addEventListener("fetch", (event) => {
  const { request } = event;
  if (!request.url.startsWith(scope) || request.url.endsWith("?as-hosted")) return;
  const address = request.url.slice(scope.length).split("#")[0];
  const path = address.split("?")[0] || "index.html";
  if (Object.hasOwn(FILES, path)) event.respondWith(file(path));
  else if (path.startsWith("table/")) event.respondWith(relay(request, address.slice("table/".length)));
});

const ORDERS = {
  claim: () => clients.claim(),
  takeOver: () => skipWaiting(),
  keepFirst: (tell) => keep(false, tell),
  keepAll: () => keep(true),
};

addEventListener("message", (event) => {
  const [port] = event.ports;
  const done = ORDERS[event.data]((share) => port.postMessage({ share }));
  event.waitUntil(done.then((result) => port.postMessage({ result }), (error) => port.postMessage({ error: error.message })));
});
