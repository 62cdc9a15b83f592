// Snapshots of Python's memory, kept in the browser's cache. None holds anything of a learner's.

export const CACHE = `cribedu-python ${new URL("..", import.meta.url)}`;

/**
 * The first page keeps a "basic" one at once, and `warm.js` then makes a "warm" one at leisure.
 * Their names are in this build's folder, so no other build can take them for its own.
 * @typedef {"basic" | "warm"} Kind
 * @type {(kind: Kind, pyodide: string) => string}
 */
export const nameOf = (kind, pyodide) =>
  new URL(`${kind}.snapshot?${pyodide}`, import.meta.url).href;

/**
 * A page that is not on https has no caches, and a browser may refuse them.
 * @type {(kind: Kind, pyodide: string) => Promise<Response | undefined>}
 */
export const kept = async (kind, pyodide) =>
  self.caches?.match(nameOf(kind, pyodide), { cacheName: CACHE }).catch(() => undefined);

/** @param {string} pyodide */
export const best = async (pyodide) => (await kept("warm", pyodide)) ?? kept("basic", pyodide);
