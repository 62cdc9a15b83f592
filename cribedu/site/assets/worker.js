// Runs the cribedu package in Pyodide, and passes the page's requests to it in order.

const QUERY = new URLSearchParams(location.search);
const PYODIDE = new URL(`../${QUERY.get("pyodide")}/`, import.meta.url).href;
// The package, and only those libraries that this page's panels need.
const ZIPS = QUERY.getAll("zip").map((name) => `${name}.zip`);

/** @param {string} name */
async function download(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return { name, data: new Uint8Array(await response.arrayBuffer()) };
}

async function loadPython() {
  // Left alone, the loader would ask for its other half by a name that ends in .mjs.
  const [loader, runtime] = await Promise.all([
    import(`${PYODIDE}pyodide.module.js`),
    import(`${PYODIDE}pyodide.asm.module.js`),
  ]);
  return loader.loadPyodide({ indexURL: PYODIDE, createPyodideModule: runtime.default });
}

/** @returns {Promise<(request: string) => string>} */
async function start() {
  const [python, zips] = await Promise.all([loadPython(), Promise.all(ZIPS.map(download))]);
  for (const { name, data } of zips) python.FS.writeFile(`/${name}`, data);
  return python.runPython(`
import sys
sys.path += ${JSON.stringify(ZIPS.map((name) => `/${name}`))}
from cribedu.site.in_page import Page
Page().handle`);
}

// Pyodide only warns if its WebAssembly cannot be had or run, and would then be awaited for ever.
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = (/** @type {Parameters<typeof instantiate>} */ ...given) =>
  instantiate(...given).catch((error) => {
    reportError(error);
    throw error;
  });

const started = start();
started.catch(reportError);

self.onmessage = ({ data }) => {
  started
    .then((handle) => postMessage(JSON.parse(handle(JSON.stringify(data)))))
    .catch(reportError);
};
