// The progress log's place in the browser, for the worker. Python decides what goes in it.

/**
 * See `RowsRead` and `RowsToWrite` in in_page.py.
 * @typedef {{rows: string[], afresh: boolean, notes: Record<string, string>}} Contents
 */

// Two sites on one host, such as two classes', keep their progress apart.
const NAME = `cribedu:${new URL("..", import.meta.url).pathname}`;
const STORES = ["rows", "notes"];
// This note changes whenever rows are removed, which tells other tabs to read them all again.
const EDITION = "edition";

/** @type {Promise<IDBDatabase> | undefined} */
let connection;
/** @type {{edition: string | undefined, row: IDBValidKey} | undefined} how far the log has been read */
let seen;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function connect() {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("rows", { autoIncrement: true });
    request.result.createObjectStore("notes");
  };
  const database = await result(request);
  database.onversionchange = () => database.close();
  return database;
}

/** @param {IDBTransactionMode} mode */
async function begin(mode) {
  try {
    connection ??= connect();
    return (await connection).transaction(STORES, mode);
  } catch {
    // A browser may close the connection, as when it clears the site's storage.
    connection = connect();
    return (await connection).transaction(STORES, mode);
  }
}

/**
 * What has been stored since the last reading, or else everything.
 * @param {boolean} everything
 * @returns {Promise<Contents>}
 */
export async function read(everything) {
  const before = everything ? undefined : seen;
  seen = undefined; // If this reading fails, the next starts from the beginning.
  const transaction = await begin("readonly");
  const [rows, notes] = STORES.map((name) => transaction.objectStore(name));
  const [names, texts] = await Promise.all([result(notes.getAllKeys()), result(notes.getAll())]);
  const noted = Object.fromEntries(names.map((name, place) => [name, texts[place]]));
  const after = before?.edition === noted[EDITION] ? before?.row : undefined;
  const range = IDBKeyRange.lowerBound(after ?? 0, true);
  const [added, last] = await Promise.all([
    result(rows.getAll(range)),
    result(rows.openKeyCursor(null, "prev")),
  ]);
  seen = { edition: noted[EDITION], row: last?.key ?? after ?? 0 };
  return { rows: added, afresh: after === undefined, notes: noted };
}

/** @param {Contents} changes */
export async function write(changes) {
  const transaction = await begin("readwrite");
  const [rows, notes] = STORES.map((name) => transaction.objectStore(name));
  if (changes.afresh) {
    rows.delete(IDBKeyRange.upperBound(seen?.row ?? 0));
    notes.put(String(Math.random()), EDITION);
  }
  for (const row of changes.rows) rows.add(row);
  for (const [name, text] of Object.entries(changes.notes)) notes.put(text, name);
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}
