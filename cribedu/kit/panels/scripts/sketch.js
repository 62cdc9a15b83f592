// Bars that are drawn by a finger, a mouse or the arrow keys. Each is a slider to a screen reader.

import { all, targetOf } from "./dom.js";

/** @type {Record<string, number | undefined>} */
const KEYS = { ArrowUp: 1, ArrowDown: -1, PageUp: 5, PageDown: -5 };

/** @param {HTMLElement} slider */
const heightOf = (slider) => Number(slider.getAttribute("aria-valuenow"));

/** @param {HTMLElement} slider */
const tallest = (slider) => Number(slider.getAttribute("aria-valuemax"));

/** @param {HTMLElement} slider */
const roomIn = (slider) => /** @type {HTMLElement} */ (slider.firstElementChild);

/**
 * @param {HTMLElement} slider
 * @param {number} wanted
 */
function setHeight(slider, wanted) {
  const height = Math.max(0, Math.min(Math.round(wanted), tallest(slider)));
  slider.setAttribute("aria-valuenow", String(height));
  const [bar] = all(slider, ".cribedu-bar");
  const ems = roomIn(slider).clientHeight / Number.parseFloat(getComputedStyle(bar).fontSize);
  bar.style.height = `${(ems * height) / tallest(slider)}em`;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * A quick stroke skips columns, so every column between its ends is drawn.
 * @param {HTMLElement} pad
 * @param {PointerEvent} from
 * @param {PointerEvent} to
 */
function stroke(pad, from, to) {
  for (const slider of all(pad, "[role=slider]")) {
    const { left, right, bottom, height } = roomIn(slider).getBoundingClientRect();
    if (right <= Math.min(from.x, to.x) || left > Math.max(from.x, to.x)) continue;
    const along = from.x === to.x ? 1 : ((left + right) / 2 - from.x) / (to.x - from.x);
    const y = from.y + (to.y - from.y) * Math.max(0, Math.min(along, 1));
    setHeight(slider, ((bottom - y) / height) * tallest(slider));
  }
}

/** @param {HTMLElement} root */
export function listenForSketching(root) {
  /** @type {PointerEvent | undefined} */
  let last;
  root.addEventListener("pointerdown", (press) => {
    const pad = targetOf(press).closest("[data-sketch]");
    if (!(pad instanceof HTMLElement) || press.button) return;
    pad.setPointerCapture(press.pointerId);
    last = press;
    stroke(pad, press, press);
  });
  root.addEventListener("pointermove", (move) => {
    const pad = targetOf(move);
    if (!last || !pad.dataset.sketch || !pad.hasPointerCapture(move.pointerId)) return;
    stroke(pad, last, move);
    last = move;
  });
  root.addEventListener("keydown", (event) => {
    const [slider, step] = [targetOf(event), KEYS[event.key]];
    if (!step || !slider.matches("[data-sketch] > *")) return;
    event.preventDefault();
    setHeight(slider, heightOf(slider) + step);
  });
}

/** @param {Element} pad */
const heightsIn = (pad) => all(pad, "[role=slider]").map(heightOf).join(" ");

/**
 * Whether this is a sketch with strokes that Python has not yet drawn.
 * @param {Element} element
 */
export const isRedrawn = (element) =>
  element.matches("[data-sketch]") && heightsIn(element) !== element.getAttribute("data-heights");

/** @param {HTMLElement} root */
export const sketches = (root) =>
  all(root, "[data-sketch]").map((pad) => [pad.dataset.sketch, heightsIn(pad)]);
