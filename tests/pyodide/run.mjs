// Runs a Python program in Pyodide: node run.mjs PYODIDE PROGRAM FOLDER [IMPORTABLE_FOLDER ...]
// PYODIDE is the folder of the npm package. The program gets FOLDER as its argument.
import { basename, dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [home, program, folder, ...importable] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(resolve(home, "pyodide.mjs")).href);
const pyodide = await loadPyodide();

let mounts = 0;
function mount(path) {
  const inside = `/mnt/${mounts++}`;
  pyodide.mountNodeFS(inside, resolve(path));
  return inside;
}

const globals = pyodide.toPy({
  program: `${mount(dirname(program))}/${basename(program)}`,
  folder: mount(folder),
  importable: importable.map(mount),
});
try {
  pyodide.runPython(
    `import runpy, sys
sys.dont_write_bytecode = True
sys.path += importable
sys.argv = [program, folder]
runpy.run_path(program, run_name="__main__")`,
    { globals },
  );
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
