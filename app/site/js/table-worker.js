// The first Python, which runs the table. A reply leaves here only once what it tells of has been stored.
import { connect, queue } from "./calls.js";
import { commitsOf, Folder } from "./folder.js";
import { bytesOf, PickedFiles } from "./picked.js";
import { startPython } from "./python.js";
import { Store } from "./store.js";
import { Table } from "./table.js";

const inTurn = queue();
let table, folder, picked;
/** The name of the campaign on show. */
let shown = "";

function notStored(error) {
  const why = error.name === "QuotaExceededError"
    ? "this browser's storage is full. Save a copy of the campaign, free some space, and try again"
    : `this browser would not store it (${error.message}). Save a copy of the campaign, and reload the page`;
  return `That was not done, because ${why}. The campaign is as it was before.`;
}

/** Tell the page how safe the campaign on show is. */
function report() {
  const { bytes, notes } = folder.files.get(shown) ?? {};
  page("keeping", notes && {
    name: shown,
    copied: notes.copied && { at: notes.copied.at, current: notes.copied.commits === commitsOf(bytes) },
    file: notes.picked && { handle: notes.picked.handle, state: picked.stateOf(shown) },
  });
}

/** Run between requests, with the campaign's own file read before it and written after. */
const withFile = (task) =>
  inTurn(async () => {
    try {
      await picked.follow(shown);
      return await task();
    } finally {
      await picked.follow(shown);
      report();
    }
  });

async function attempt(exchange, { opens }) {
  const reply = await exchange.attempt();
  try {
    await folder.save();
  } catch (error) {
    return exchange.refuse(notStored(error));
  }
  if (opens && !reply.question) shown = reply.campaign;
  return reply;
}

/** The GM's first page in a campaign, which may be one that has just been placed in the folder. */
async function pageOf(name) {
  const [address, refusal] = table.pageOf(name);
  if (refusal) {
    folder.revert();
    throw new Error(refusal);
  }
  await folder.save().catch((error) => { throw new Error(notStored(error)); });
  return address;
}

async function openFile(handle) {
  const known = await picked.nameOf(handle);
  if (known) {
    await picked.follow(known);
    if (picked.stateOf(known) !== "diverged") return pageOf(known);
  }
  const name = folder.freeName(handle.name);
  const bytes = await bytesOf(await handle.getFile());
  folder.place(name, bytes);
  const address = await pageOf(name);
  await picked.link(name, handle, bytes);
  return address;
}

async function start(root, storeName) {
  const [pyodide, store] = await Promise.all([
    startPython(),
    Store.open(storeName).catch((error) => {
      throw new Error(`This browser will not let the page store anything (${error.message}), so a campaign would be lost. Allow this site to keep data.`);
    }),
  ]);
  table = new Table(pyodide, root);
  folder = new Folder(pyodide.FS, store);
  picked = new PickedFiles(folder, inTurn, report);
  await folder.load();
}

const page = connect(self, {
  start,
  respond: (request) => table.respond(request, page, (exchange) => withFile(() => attempt(exchange, request))),
  startPage: () => table.startPage(),
  follow: () => withFile(() => {}),
  settled: () => inTurn(() => {}),
  openFile: (handle) => inTurn(() => openFile(handle)),
  keepIn: (handle) => withFile(async () => picked.link(shown, handle, await bytesOf(await handle.getFile()))),
  copy: () => inTurn(() => folder.files.get(shown).bytes),
  // A store that is full cannot note the copy, which has been saved all the same.
  copied: (commits) => withFile(() => folder.note(shown, { copied: { at: Date.now(), commits } }).catch(() => {})),
});
