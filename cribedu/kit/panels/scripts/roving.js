// A group of controls is one tab stop, and the arrow keys move within it.

import { all, targetOf } from "./dom.js";

/** @param {HTMLElement} root */
export function setTabStops(root) {
  for (const group of all(root, "[data-roving]")) {
    const items = all(group, ":scope > *");
    const stop =
      items.find((item) => item === document.activeElement) ??
      items.find((item) => item.getAttribute("tabindex") === "0") ??
      items[0];
    for (const item of items) item.tabIndex = item === stop ? 0 : -1;
  }
}

/**
 * The nearest item in the row above or below, as they are laid out on this screen.
 * @param {HTMLElement[]} items
 * @param {number} here
 * @param {1 | -1} way
 */
function inNextRow(items, here, way) {
  const boxes = items.map((item) => item.getBoundingClientRect());
  const distances = boxes.map(({ x, y }) => {
    const down = (y - boxes[here].y) * way;
    return down > boxes[here].height / 2 ? down * 100 + Math.abs(x - boxes[here].x) : Infinity;
  });
  const least = Math.min(...distances);
  return least === Infinity ? here : distances.indexOf(least);
}

/** @param {KeyboardEvent} event */
export function moveByArrow(event) {
  const group = targetOf(event).parentElement;
  if (group?.dataset.roving === undefined) return;
  const items = all(group, ":scope > *");
  const here = items.indexOf(targetOf(event));
  const to = {
    ArrowLeft: here - 1,
    ArrowRight: here + 1,
    ArrowUp: inNextRow(items, here, -1),
    ArrowDown: inNextRow(items, here, 1),
    Home: 0,
    End: items.length - 1,
  }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  items[to]?.focus();
}
