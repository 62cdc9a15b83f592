// A card or a peg that has moved slides from where it was, and a new one fades in.

import { all } from "./dom.js";

const TIMING = { duration: 260, easing: "ease-out" };

/**
 * Where each element is within the panel, so that scrolling does not count as moving.
 * @param {HTMLElement} root
 */
function places(root) {
  const origin = root.getBoundingClientRect();
  return all(root, "[data-moves]").map((element) => {
    const { x, y } = element.getBoundingClientRect();
    return { element, name: element.dataset.moves, x: x - origin.x, y: y - origin.y };
  });
}

/**
 * @param {HTMLElement} root
 * @param {() => void} change
 */
export function withMotion(root, change) {
  if (matchMedia("(prefers-reduced-motion)").matches || !root.hasChildNodes()) return change();
  for (const element of all(root, "[data-moves]")) {
    for (const animation of element.getAnimations()) animation.finish();
  }
  const before = new Map(places(root).map((place) => [place.name, place]));
  change();
  for (const { element, name, x, y } of places(root)) {
    const old = before.get(name);
    if (!old) element.animate({ opacity: [0, 1], translate: ["0 -1em", "0 0"] }, TIMING);
    else if (Math.hypot(old.x - x, old.y - y) > 1) {
      element.animate({ translate: [`${old.x - x}px ${old.y - y}px`, "0 0"] }, TIMING);
    }
  }
}
