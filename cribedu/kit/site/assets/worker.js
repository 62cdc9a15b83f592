// Runs the cribedu package in Pyodide, and passes the page's requests to it in order.

import { startPython } from "./python.js";
import * as storage from "./storage.js";

/** @param {Error} error */
const fail = (error) => postMessage({ failure: { name: error.name, message: error.message } });

// Pyodide only warns if its WebAssembly cannot be had or run, and would then be awaited for ever.
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = (/** @type {Parameters<typeof instantiate>} */ ...given) =>
  instantiate(...given).catch((error) => {
    fail(error);
    throw error;
  });

/** @type {Promise<(request: string) => string>} */
const started = startPython().then((python) => python.runPython("in_page.Page().handle"));
/** @type {string[]} What an earlier release stored, if there has been no room to move it. */
let unmoved = [];

/** Where storage is blocked there is nothing to read, and writing says why. */
async function stored(everything = false) {
  const found = await storage.read(everything).catch(() => ({ rows: [], afresh: true }));
  return found.afresh ? { ...found, rows: [...found.rows, ...unmoved] } : found;
}

/** @param {string[]} rows */
async function moveIn(rows) {
  try {
    await storage.write({ rows, afresh: false, notes: {} });
    return { moved: true };
  } catch {
    unmoved = rows;
    return { moved: false };
  }
}

/**
 * Nothing is shown before it is stored. If it cannot be, Python answers again, knowing that.
 * @param {object} request
 */
async function answer(request) {
  const [handle, news] = await Promise.all([started, stored()]);
  const ask = (/** @type {object} */ more) =>
    JSON.parse(handle(JSON.stringify({ ...request, ...more })));
  const { store, ...first } = ask({ stored: news });
  try {
    if (store) await storage.write(store);
    if (store?.afresh) unmoved = [];
    return { ...first, wrote: Boolean(store), removed: Boolean(store?.afresh) };
  } catch (error) {
    const refusal = error instanceof Error ? error.name : "UnknownError";
    return { ...ask({ stored: await stored(true), refusal }), refused: true };
  }
}

let queue = Promise.resolve();
self.onmessage = ({ data }) => {
  queue = queue
    .then(() => (data.earlier ? moveIn(data.earlier) : answer(data)))
    .then(postMessage)
    .catch(fail);
};
