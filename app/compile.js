// Runs packs.py inside Pyodide, so that the bytecode is for the browser's own Python.
// Arguments: the clone, the folder to work in, and what to pack.
import { fileURLToPath } from "node:url";
import { loadPyodide } from "pyodide";

const RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"];
const [clone, work, what] = Deno.args;

for (const name of what === "libraries" ? RUNTIME : []) {
  Deno.copyFileSync(fileURLToPath(new URL(name, import.meta.resolve("pyodide"))), `${work}/python/${name}`);
}
// The same bytes on every build, without the columns that a traceback underlines.
const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1", PYTHONDONTWRITEBYTECODE: "1" };
const pyodide = await loadPyodide({ env });
pyodide.mountNodeFS("/clone", clone);
pyodide.mountNodeFS("/build", work);
pyodide.runPython(`import runpy; runpy.run_path("/clone/app/packs.py")["pack_${what}"]()`);
