// The worker that runs a learner's code. `sandbox.js` starts it where it can fetch nothing, so it
// imports nothing either, and is handed every file that it needs.

const MOST_MEMORY = 768 * 2 ** 20;
const WASM_PAGE = 2 ** 16;

// Past this, Python gets a MemoryError. Left alone, it could take the whole tab down with it.
const grow = WebAssembly.Memory.prototype.grow;
WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
  if (this.buffer.byteLength + pages * WASM_PAGE > MOST_MEMORY) throw new RangeError("Memory");
  return grow.call(this, pages);
};

/** @param {{files: Record<string, ArrayBuffer>, indexURL: string, snapshot?: ArrayBuffer}} given */
async function start({ files, indexURL, snapshot }) {
  // In Safari's engine, a worker with no origin can import a data: address, but not a blob: one.
  const script = (/** @type {string} */ name) =>
    import(`data:text/javascript,${encodeURIComponent(new TextDecoder().decode(files[name]))}`);
  const realFetch = fetch;
  self.fetch = async (url) =>
    new Response(files[String(url).slice(indexURL.length)], {
      headers: { "Content-Type": "application/wasm" },
    });
  const { loadPyodide } = await script("loading.js");
  const python = await loadPyodide(script, { indexURL, _loadSnapshot: snapshot });
  self.fetch = realFetch;
  // Safari's engine ends a worker only when it next runs JavaScript. Nothing is ever put in this
  // buffer, but Python keeps calling JavaScript to look at it, even in an endless loop.
  python.setInterruptBuffer(new Uint8Array(1));
  const zips = ["cribedu.zip", "markupsafe.zip"];
  for (const name of zips) python.FS.writeFile(`/${name}`, new Uint8Array(files[name]));
  return python.runPython(`
import sys
sys.path[:] = [place for place in sys.path if place.startswith("/lib/")]
sys.path += ${JSON.stringify(zips.map((name) => `/${name}`))}
from cribedu.kit.site.running import run
run`);
}

self.onmessage = ({ data, ports: [page] }) => {
  const started = start(data);
  page.onmessage = async ({ data: request }) => {
    const run = await started.catch(() => page.postMessage({ failed: "unstarted" }));
    const show = (/** @type {string} */ output) => page.postMessage({ output });
    try {
      if (run) page.postMessage({ result: run(request, show) });
    } catch {
      page.postMessage({ failed: "crashed" });
    }
  };
};
