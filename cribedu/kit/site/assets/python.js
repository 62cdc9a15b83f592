// Starts Python in a worker. That takes seconds, so a snapshot of its memory is kept for later pages.
// What does this is private to Pyodide, and holds only for the pinned version.

import { loadPyodide } from "./loading.js";
import { best, CACHE, nameOf } from "./snapshots.js";

const QUERY = new URLSearchParams(location.search);
export const RELEASE = QUERY.get("pyodide") ?? "";
const PYODIDE = new URL(`../${RELEASE}/`, import.meta.url).href;
// The package, and only those libraries that this page's panels need.
const ZIPS = QUERY.getAll("zip").map((name) => `${name}.zip`);

/**
 * Save a snapshot of this Python, and remove every other snapshot but this build's warm one.
 * @param {any} python
 * @param {import("./snapshots.js").Kind} kind
 */
export async function keep(python, kind) {
  const snapshot = new Response(python.makeMemorySnapshot());
  const cache = await caches.open(CACHE);
  await cache.put(nameOf(kind, RELEASE), snapshot);
  const wanted = [nameOf(kind, RELEASE), nameOf("warm", RELEASE)];
  const others = (await cache.keys()).filter(({ url }) => !wanted.includes(url));
  await Promise.all(others.map((other) => cache.delete(other)));
}

/** @param {string} name */
async function download(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return { name, data: new Uint8Array(await response.arrayBuffer()) };
}

/** @param {Response} [snapshot] */
async function load(snapshot) {
  const files = Promise.all(ZIPS.map(download));
  files.catch(() => {}); // It is awaited below.
  const python = await loadPyodide((name) => import(PYODIDE + name), {
    indexURL: PYODIDE,
    _makeSnapshot: true,
    _loadSnapshot: snapshot?.arrayBuffer(),
  });
  for (const { name, data } of await files) python.FS.writeFile(`/${name}`, data);
  // A snapshot has another page's path, and the very state of its random numbers.
  python.runPython(`
import random, sys
random.seed()
sys.path[:] = [place for place in sys.path if place.startswith("/lib/")]
sys.path += ${JSON.stringify(ZIPS.map((name) => `/${name}`))}
from cribedu.kit.site import in_page`);
  return python;
}

/** Start Python. A snapshot is taken before any of a learner's work is read, so it holds none. */
export async function startPython() {
  const snapshot = await best(RELEASE);
  const restored = snapshot && (await load(snapshot).catch(() => undefined));
  if (restored) return restored;
  if (snapshot) await caches.delete(CACHE);
  const python = await load();
  await keep(python, "basic").catch(() => {}); // Then the next page starts from cold too.
  return python;
}
