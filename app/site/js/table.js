// The table of dantian.web.in_browser, as JavaScript sees it.
import { fetchNow, taken } from "./python.js";

const SETUP = `
import os
from dantian.web.in_browser import Table, adapt

os.mkdir("/campaigns")
os.chdir("/campaigns")
adapt("/packs/dantian.zip/templates")

lambda url, fetch, known: Table(url, lambda name: (data := fetch(name)) and data.to_bytes(), known)
`;

/** One of the edition's files as the host has it, which is not as it is kept for use. */
function asHosted(name) {
  try {
    return new Uint8Array(fetchNow(new URL(`../${name}?as-hosted`, import.meta.url)));
  } catch {
    return undefined;
  }
}

export class Table {
  #pyodide;
  #table;

  constructor(pyodide, root, known = "") {
    this.#pyodide = pyodide;
    this.#table = pyodide.runPython(SETUP)(root, asHosted, known);
  }

  startPage() {
    return this.#table.start_page();
  }

  pageOf(name) {
    return taken(this.#table.page_of(name));
  }

  /** The reply to a request. `attempt` tries it once, and `page` is asked each question that it raises. */
  async respond({ method, address, headers, body }, page, attempt) {
    const inPython = this.#lent(new Uint8Array(body), (bytes) => this.#table.exchange(method, address, headers, bytes));
    const exchange = {
      attempt: async () => taken(await inPython.attempt()),
      refuse: async (cause) => taken(await inPython.refuse(cause)),
    };
    try {
      for (;;) {
        const reply = await attempt(exchange);
        if (!reply.question) return reply;
        try {
          this.#lent(await page("answer", reply.question), (bytes) => inPython.learn(bytes));
        } catch (error) {
          return await exchange.refuse(error.message);
        }
      }
    } finally {
      inPython.destroy();
    }
  }

  /** Use an array of bytes as Python's. */
  #lent(array, use) {
    const bytes = this.#pyodide.toPy(array);
    try {
      return use(bytes);
    } finally {
      bytes.destroy();
    }
  }
}
