// In place of main.js on the readers' site: odds and plans, from what readers know.
import { connect } from "./calls.js";
import * as door from "./door.js";
import { frame, ROOT, serve, show } from "./frame.js";
import * as questions from "./questions.js";
import * as versions from "./versions.js";

async function known() {
  const response = await fetch("known.json", { cache: "no-cache" });
  if (!response.ok) throw new Error("A file of the site is missing.");
  return response.text();
}

async function start() {
  door.waiting("Getting ready…");
  const registration = await versions.register();
  // What readers know is written for the engine that was published with it.
  if (await versions.isBehind(registration)) return versions.takeOver(registration);
  await versions.keepFirst((share) => door.waiting("Fetching the rules engine, once.", share));
  door.waiting("Getting ready…");

  const worker = new Worker(new URL("readers-worker.js", import.meta.url), { type: "module" });
  const table = connect(worker, { answer: questions.answer });
  const home = await table("start", ROOT.slice(0, -1), await known());
  // Each tab has a table of its own.
  serve((request) => Promise.resolve(request.address.startsWith(home) && table("respond", request)));
  document.getElementById("keeping").hidden = true;
  document.getElementById("for-readers").hidden = false;
  show(`${home}plans`, () => {
    door.opened();
    frame.contentWindow.addEventListener("pagehide", questions.stopAll);
    questions.prepare();
  });
}

start().catch(door.failed);
