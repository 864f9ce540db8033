// The page around the table. It starts Python in a worker, and passes it the requests of the frame.
import { connect } from "./calls.js";
import * as door from "./door.js";
import { download, frame, go, here, ROOT, serve, show } from "./frame.js";
import * as keeping from "./keeping.js";
import * as questions from "./questions.js";
import * as versions from "./versions.js";

// A site may have several editions, each under its own path.
const NAME = `dantian ${new URL(".", location).pathname}`;
const ELSEWHERE = "dantian is open in another tab or window. Only one can hold your campaigns at a time, so that they never disagree.";
const NO_CONTENT = { status: 204 };
const underWay = new Set();
let worker;
let table;

/** Resolves once this is the one tab that holds the campaigns. */
function own({ steal }) {
  return new Promise((resolve) => {
    const hold = async (lock) => {
      if (!lock) return resolve(door.closed(ELSEWHERE, "Use it here").then(() => own({ steal: true })));
      resolve();
      await new Promise(() => {});
    };
    navigator.locks.request(NAME, steal ? { steal } : { ifAvailable: true }, hold).catch(giveWay);
  });
}

async function giveWay() {
  table = null;
  worker?.terminate();
  questions.stopAll();
  keeping.show();
  await door.closed(ELSEWHERE, "Use it here");
  await own({ steal: true });
  location.reload();
}

async function respond(request) {
  const reply = await table("respond", request);
  if (request.method === "POST" && /\/posted\b/.test(request.address) && reply.status < 400) await keeping.posted();
  if (!request.opens) return reply;
  // An address from an earlier visit, or of a campaign that is not in this browser.
  if (reply.status === 401) return { status: 303, headers: { location: ROOT + (await table("startPage")) } };
  // Not every browser saves a file that comes from a service worker.
  const [, name] = reply.headers["content-disposition"]?.match(/filename="(.+)"/) ?? [];
  if (!name) return reply;
  if (name.endsWith(".dantian")) await keeping.saveCopy();
  else download(reply.body, name);
  return NO_CONTENT;
}

async function tracked(request) {
  if (!table) return null;
  const replying = respond(request);
  underWay.add(replying);
  return await replying.finally(() => underWay.delete(replying));
}

function shown() {
  door.opened();
  history.replaceState(null, "", `#${here()}`);
  const { home } = frame.contentDocument.body.dataset;
  frame.contentWindow.addEventListener("pagehide", questions.stopAll);
  if (!home) return;
  localStorage.setItem(NAME, new URL(home, ROOT).href.slice(ROOT.length));
  questions.prepare();
}

function offerUpdate(registration) {
  document.getElementById("newer").hidden = false;
  document.getElementById("update").onclick = async () => {
    frame.inert = true;
    questions.stopAll();
    await Promise.allSettled(underWay);
    table = null;
    // The old version gives way only once it is idle, and the table would go on asking it.
    frame.remove();
    await new Promise((resolve) => setTimeout(resolve, 500));
    await versions.takeOver(registration);
  };
}

async function keepForOffline() {
  const whole = await versions.keepAll().catch(() => false);
  if (whole) document.body.dataset.offline = "ready";
  else addEventListener("online", keepForOffline, { once: true });
}

async function start() {
  door.waiting("Opening the table…");
  const registration = await versions.register();
  serve(tracked);
  await own({ steal: false });
  if (registration.waiting) return versions.takeOver(registration);
  versions.watch(registration, () => offerUpdate(registration));
  await versions.keepFirst((share) => door.waiting("Fetching the table. After this it works offline.", share));
  door.waiting("Opening the table…");

  worker = new Worker(new URL("table-worker.js", import.meta.url), { type: "module" });
  const call = connect(worker, { answer: questions.answer, keeping: keeping.show });
  await call("start", ROOT.slice(0, -1), NAME);
  keeping.start(table = call);
  const asked = /^#t\//.test(location.hash) && location.hash.slice(1);
  show(asked || localStorage.getItem(NAME) || (await table("startPage")), shown);
  addEventListener("hashchange", () => /^#t\//.test(location.hash) && location.hash !== `#${here()}` && go(location.hash.slice(1)));
  frame.addEventListener("load", keepForOffline, { once: true });
}

start().catch(door.failed);
