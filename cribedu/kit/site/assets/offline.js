// A service worker that keeps the whole site, so that it works with no network after one visit.

/** @type {{version: string, files: string[]}} The build sets this, in a line at the top. */
const SITE = Reflect.get(self, "SITE");
const PATIENCE_MS = 3000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = worker.registration.scope;
const PREFIX = `cribedu ${HOME} `;
const CACHE = PREFIX + SITE.version;

/**
 * Whether a file has its version in its name, so that a copy from any build is right.
 * @param {string} name
 */
const neverChanges = (name) => /^(assets|pyodide|prism-code-editor)-[^/]+\//.test(name);

async function keepEverything() {
  const cache = await caches.open(CACHE);
  const keep = async (/** @type {string} */ name) => {
    const kept = neverChanges(name) && (await caches.match(HOME + name));
    const response = kept || (await fetch(HOME + name, { cache: "no-cache" }));
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    // Some hosts redirect page.html to page, and a redirected response cannot be used for a page.
    await cache.put(HOME + name, new Response(await response.blob(), response));
  };
  await Promise.all(SITE.files.map(keep));
  await worker.skipWaiting();
}

async function forgetOlderBuilds() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * A page comes from the network if that is quick, so that a rebuilt site shows at once.
 * @param {Request} request
 * @param {string} name
 */
async function answer(request, name) {
  const cache = await caches.open(CACHE);
  const kept = (await cache.match(HOME + name)) ?? (await cache.match(`${HOME}${name}.html`));
  if (kept && neverChanges(name)) return kept;
  const fresh = fetch(request, { cache: "no-cache" });
  if (!kept) return fresh;
  const slow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  const unlessFailed = fresh.then((response) => (response.status < 400 ? response : kept));
  return Promise.race([unlessFailed.catch(() => kept), slow]);
}

worker.addEventListener("install", (event) => event.waitUntil(keepEverything()));
worker.addEventListener("activate", (event) => event.waitUntil(forgetOlderBuilds()));
worker.addEventListener("fetch", (event) => {
  const { url, method } = event.request;
  if (method !== "GET" || !url.startsWith(HOME)) return;
  event.respondWith(answer(event.request, url.slice(HOME.length).split(/[?#]/)[0] || "index.html"));
});
