// Plays in the browser edition's frame for browser.py, and reports to it.
const RUNS = 11;
const report = (what, value) => fetch("/report", { method: "POST", body: JSON.stringify({ what, value }) });
const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
const page = () => document.querySelector("iframe:not([hidden])")?.contentDocument;
const find = (selector) => page()?.querySelector(selector);

async function until(look) {
  for (const start = Date.now(); Date.now() - start < 300_000; await pause(5)) {
    if (document.querySelector("#way-in:not([hidden])")) break;
    const found = page()?.readyState === "complete" && look();
    if (found) return found;
  }
  throw new Error(`Never came: ${look}\n${document.body.innerText}\n${page()?.body.innerText.slice(0, 600)}`);
}

const nameOf = (each) => (each.getAttribute("aria-label") ?? each.textContent).replace(/\s+/g, " ").trim();
const named = (name) => until(() => [...page().querySelectorAll("a, button, summary")].findLast((each) => nameOf(each) === name && !each.disabled));
const tap = async (name) => (await named(name)).click();

async function leave(name) {
  const left = page();
  await tap(name);
  await until(() => page() !== left);
}

function fill(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

async function timed(work) {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

async function opening() {
  await until(() => true);
  await report(find("[data-home]") ? "to the table, ms" : "to the start page, ms", Math.round(performance.now()));
}

async function atTheTable(restore) {
  await until(() => true);
  if (find("[data-home]")) return;
  // A browser that is killed young may not yet have noted which campaign was open.
  const [stored] = page().querySelectorAll("button[name=name]");
  if (stored) return leave(nameOf(stored));
  if (restore) {
    const files = new DataTransfer();
    files.items.add(new File([await (await fetch(restore)).blob()], "long.dantian"));
    find("[type=file]").files = files.files;
  }
  await leave(restore ? "Read it" : "Starter sheets for The Path Unending");
}

/** Resolves once the roll is in the page's log. */
async function roll(dice) {
  const field = await until(() => find("[name=expression]"));
  field.form.ariaBusy = "false"; // This is no double tap.
  field.value = dice;
  field.form.requestSubmit();
  await until(() => find("#latest .entry")?.textContent.includes(dice));
}

async function openForm() {
  await tap("Cycle: Cold Kiln");
  await until(() => find("dialog[open] form"));
}

const hasOdds = () => find("dialog .preview .odds");

async function repeat(what, work, after = () => {}) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    times.push(await timed(() => work(run)));
    await after();
  }
  await report(what, times);
}

const TASKS = {
  opening,

  async taps({ restore }) {
    await opening();
    await report("a new campaign, ms", await timed(() => atTheTable(restore)));
    await report("the first odds, ms", await timed(() => openForm().then(() => until(hasOdds))));
    const close = () => until(hasOdds).then(() => find("dialog").close()).then(() => until(() => !find("dialog form")));
    await close();
    await repeat("a form", openForm, close);
    await repeat("a roll, stored and redrawn", (run) => roll(`1d6+${Date.now() % 1000}+${run}`));
    await repeat("another page", (run) => leave(run % 2 ? "Table" : "Sheets"));
    await leave("Table");
  },

  async rolls({ first }) {
    await atTheTable();
    const backup = await page().defaultView.fetch(`${page().body.dataset.home}backup.dantian`);
    await report("file", [...new Uint8Array(await backup.arrayBuffer())]);
    for (let next = first; ; next++) {
      await roll(`1d6+${next}`);
      await report("shown", `1d6+${next}`);
    }
  },

  async week() {
    await opening();
    await atTheTable();
    await report("odds of a move, ms", await timed(() => openForm().then(() => until(hasOdds))));
    await leave("Post");
    fill(find("[name=chapter]"), "Rain fell.\n{{update}}");
    await leave("The vote");
    for (const name of ["nothing", "+ Option with a move", "Cycle: Cold Kiln", "Add this move"]) {
      await (name === "nothing" ? leave : tap)(name);
    }
    await until(() => !find("dialog[open]") && [...page().querySelectorAll("input, textarea")].some((each) => each.value.includes("Cold Kiln")));
    await pause(2000); // The form takes no second tap at once.
    await until(() => !find("[aria-busy=true]"));
    await leave("Open the vote");
    await leave("The vote");
    const tally = [...page().querySelectorAll("label")].find((each) => each.textContent.includes("The whole tally")).control;
    fill(tally, "[X] Lan Yue: Cycle at Cold Kiln\n3 votes");
    await tap("Play it");
    await until(() => find("#toast").textContent.includes("Cold Kiln"));
    await leave("Post");
    await until(() => /^Rain fell.*cycles at Cold Kiln/s.test(find("#post-1")?.value));
    await leave("Mark as posted");
    await until(() => document.body.dataset.offline);
    await report("a vote was played and posted", document.getElementById("kept").textContent);
  },

  async return() {
    await opening();
    await until(() => find("#latest")?.textContent.includes("Cold Kiln"));
    await report("after a kill, the week", "is there");
  },
};

try {
  const given = await (await report("task")).json();
  await TASKS[given.task](given);
  await report("done");
} catch (error) {
  await report("fault", `${error.message}\n${error.stack}`);
}
