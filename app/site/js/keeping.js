// The bar that says how safe the campaign is, and the ways to make it safer.
import { commitsOf } from "./folder.js";
import { download, go } from "./frame.js";

const CAN_PICK = "showSaveFilePicker" in window;
const FILES = { id: "dantian", types: [{ description: "dantian campaign", accept: { "application/vnd.sqlite3": [".dantian"] } }] };
const element = (id) => document.getElementById(id);
let table;
let campaign;
let persisted = false;
let askedToPersist = false;

const OF_THE_FILE = {
  alike: (name) => `Saved in ${name}.`,
  behind: (name) => `Saving in ${name}…`,
  locked: (name) => `Stored in this browser only, until you allow it to use ${name} again.`,
  failing: (name) => `Stored in this browser only: ${name} cannot be written. It may have been moved, or its disk may be full.`,
  diverged: (name) => `Stored in this browser only: something else has changed ${name}, so it was left as it is. Open it to have both versions.`,
};

function ofTheCopy(copied) {
  const where = persisted ? "Stored in this browser." : "Stored in this browser, which may clear it.";
  if (!copied) return `${where} No copy saved yet.`;
  const when = new Date(copied.at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return `${where} Last copy: ${when}${copied.current ? "" : ", with changes since"}.`;
}

const isInFile = () => ["alike", "behind"].includes(campaign?.file?.state);

function draw() {
  const { file, copied } = campaign ?? {};
  let text = "";
  if (campaign) text = file ? OF_THE_FILE[file.state](file.handle.name) : ofTheCopy(copied);
  if (element("kept").textContent !== text) element("kept").textContent = text;
  element("kept").classList.toggle("at-risk", file ? !isInFile() : !copied);
  element("allow").hidden = file?.state !== "locked";
  element("keep-in-file").hidden = !CAN_PICK || !campaign || isInFile() || file?.state === "locked";
  element("open-file").hidden = !CAN_PICK || (Boolean(campaign) && file?.state !== "diverged");
  element("save-copy").hidden = !campaign;
  element("keeping").hidden = !campaign && !CAN_PICK;
}

/** Show the state of the campaign that is open, if one is. */
export function show(state) {
  campaign = state;
  draw();
  if (!campaign || askedToPersist) return;
  askedToPersist = true;
  navigator.storage?.persist?.().then((granted) => {
    persisted = granted;
    draw();
  });
}

export function trouble(text) {
  element("trouble").hidden = !text;
  element("trouble").firstElementChild.textContent = text;
}

export async function saveCopy() {
  const bytes = await table("copy");
  const now = new Date();
  const local = new Date(now - now.getTimezoneOffset() * 60_000).toISOString();
  download(bytes, campaign.name.replace(/\.dantian$/, `-${local.slice(0, 16).replace(/[T:]/g, "-")}$&`));
  await table("copied", commitsOf(bytes));
}

/** With each post, a campaign that has no file of its own is saved as one. */
export const posted = () => isInFile() || saveCopy();

async function keepInFile() {
  await table("keepIn", await showSaveFilePicker({ ...FILES, suggestedName: campaign.name }));
}

async function openFile() {
  const [handle] = await showOpenFilePicker(FILES);
  // If the browser does not ask now, the bar offers to.
  await handle.requestPermission({ mode: "readwrite" }).catch(() => {});
  go(await table("openFile", handle));
}

async function allow() {
  await campaign.file.handle.requestPermission({ mode: "readwrite" });
  await table("follow");
}

export function start(call) {
  table = call;
  const buttons = { "save-copy": saveCopy, "keep-in-file": keepInFile, "open-file": openFile, allow, dismiss: () => {} };
  for (const [id, act] of Object.entries(buttons)) {
    element(id).addEventListener("click", async () => {
      trouble("");
      try {
        await act();
      } catch (error) {
        if (error.name !== "AbortError") trouble(error.message);
      }
    });
  }
  addEventListener("beforeunload", (event) => campaign?.file?.state === "behind" && event.preventDefault());
}
