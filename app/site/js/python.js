// Starts Python in a worker, with dantian's packs. They are made by app/packs.py.
import { loadPyodide } from "../python/pyodide.mjs";

const AT_ONCE = ["libraries", "msgspec", "dantian"];
const WHEN_IMPORTED = ["numpy", "openpyxl", "chardet", "wcwidth"];
const NO_PACKAGES = { info: { abi_version: "2026_0", python: "3.14.2" }, packages: {} };

const INSTALLER = `
import os
import sys
from functools import cache
from zipfile import ZipFile
from zipimport import zipimporter

def install(name):
    path = f"/packs/{name}.zip"
    with ZipFile(path) as pack:
        # Compiled code cannot be imported from a zip file.
        if any(member.endswith(".so") for member in pack.namelist()):
            pack.extractall(f"/packs/{name}")
            os.remove(path)
            path = f"/packs/{name}"
    sys.path.append(path)

class FetchOnImport:
    def find_spec(self, name, *_):
        if name in later:
            fetch(name)
            later.remove(name)
            install(name)

@cache
def sources():
    fetch("source")
    return "/packs/source.zip"

# The help beside a sheet's fields is read from dantian's source.
def get_source(importer, name, own=zipimporter.get_source):
    if name.startswith("dantian."):
        importer = zipimporter(f"{sources()}/{importer.prefix}")
    return own(importer, name)

zipimporter.get_source = get_source
for name in at_once:
    install(name)
sys.meta_path.insert(0, FetchOnImport())
`;

const address = (name) => new URL(`../python/${name}`, import.meta.url).href;

/** An import cannot wait for a promise. */
export function fetchNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${url} could not be fetched.`);
  return request.response;
}

export async function startPython() {
  const [pyodide, ...packs] = await Promise.all([
    loadPyodide({ indexURL: address(""), lockFileContents: NO_PACKAGES }),
    ...AT_ONCE.map(async (name) => (await fetch(address(`${name}.zip`))).arrayBuffer()),
  ]);
  const put = (name, pack) => pyodide.FS.writeFile(`/packs/${name}.zip`, new Uint8Array(pack), { canOwn: true });
  pyodide.FS.mkdir("/packs");
  AT_ONCE.forEach((name, place) => put(name, packs[place]));
  const globals = { at_once: AT_ONCE, later: WHEN_IMPORTED, fetch: (name) => put(name, fetchNow(address(`${name}.zip`))) };
  pyodide.runPython(INSTALLER, { globals: pyodide.toPy(globals) });
  return pyodide;
}

/** A Python value as plain JavaScript. Python's own is let go. */
export function taken(proxy) {
  try {
    return proxy.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false });
  } finally {
    proxy.destroy();
  }
}
