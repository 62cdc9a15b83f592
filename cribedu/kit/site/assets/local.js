// What must be stored at once, as a page is left: half-typed text, and answers that Python has not
// yet had. Only local storage is quick enough. An earlier release kept the log itself here.

const SITE = new URL("..", import.meta.url).pathname;
const EARLIER_LOG = `cribedu:${SITE}:`;
const UNSENT = `cribedu-unsent:${SITE}:`;
const TYPED = `cribedu-typed:${SITE}:`;

/**
 * If storage is full or blocked, Python finds that out and says so.
 * @template T
 * @param {() => T} use
 */
function ifPossible(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {string} prefix */
const under = (prefix) =>
  ifPossible(() => Object.entries(localStorage).filter(([key]) => key.startsWith(prefix))) ?? [];

/** @param {string} key */
export const forget = (key) => ifPossible(() => localStorage.removeItem(key));

export const earlierLog = () => under(EARLIER_LOG);

/**
 * @param {object} request
 * @returns {string} the key to forget it by
 */
export function keepUnsent(request) {
  const key = `${UNSENT}${Date.now()}:${performance.now().toFixed(3).padStart(16, "0")}`;
  const sent = JSON.stringify({ ...request, at: new Date().toISOString() });
  ifPossible(() => localStorage.setItem(key, sent));
  return key;
}

/** Oldest first. */
export const unsent = () => under(UNSENT).sort();

export function forgetTheLearner() {
  for (const [key] of [EARLIER_LOG, UNSENT, TYPED].flatMap(under)) forget(key);
}

/**
 * A box is known by its place, its question and what Python last put in it.
 * @param {HTMLElement} panel
 * @returns {[string, HTMLInputElement][]}
 */
function boxesIn(panel) {
  const boxes = /** @type {HTMLInputElement[]} */ ([...panel.querySelectorAll("[data-enter]")]);
  return boxes
    .filter((box) => !box.dataset.keep)
    .map((box) => [JSON.stringify([box.name, box.dataset.key, box.defaultValue]), box]);
}

/** @param {number} number */
const typedKey = (number) => `${TYPED}${location.pathname}${location.search}:${number}`;

/**
 * @param {HTMLElement} panel
 * @param {number} number
 */
export function keepTyped(panel, number) {
  const changed = boxesIn(panel).filter(([, box]) => box.value !== box.defaultValue);
  const typed = JSON.stringify(Object.fromEntries(changed.map(([id, box]) => [id, box.value])));
  if (changed.length) ifPossible(() => localStorage.setItem(typedKey(number), typed));
  else forget(typedKey(number));
}

/**
 * @param {HTMLElement} panel
 * @param {number} number
 */
export function bringBackTyped(panel, number) {
  const typed = ifPossible(() => JSON.parse(localStorage.getItem(typedKey(number)) ?? "")) ?? {};
  for (const [id, box] of boxesIn(panel)) {
    if (!(id in typed) || box.value !== box.defaultValue) continue;
    box.value = typed[id];
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
