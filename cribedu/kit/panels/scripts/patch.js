// Changes a page to match new markup.

import { isBox, isEdited } from "./dom.js";
import { isRedrawn } from "./sketch.js";

const SET_HERE = ["tabindex", "open"];

/**
 * Patching in place keeps the focus, half-typed text, new strokes and screen readers' live regions.
 * @param {Element} old
 * @param {Element} fresh
 */
export function patch(old, fresh) {
  const nodes = [...fresh.childNodes];
  while (old.childNodes.length > nodes.length) old.lastChild?.remove();
  nodes.forEach((node, index) => {
    const current = old.childNodes[index];
    if (!current) old.append(node);
    else if (identity(current) !== identity(node)) current.replaceWith(node);
    else if (current instanceof Element && node instanceof Element) {
      const untouched = isBox(current) && !isEdited(current) && current.defaultValue;
      const hasNewStrokes = isRedrawn(current);
      patchAttributes(current, node);
      if (!hasNewStrokes) patch(current, node);
      // Once it has been typed in, a box no longer follows its markup by itself.
      if (isBox(current) && untouched !== false && untouched !== current.defaultValue) {
        current.value = current.defaultValue;
      } else if (current instanceof HTMLInputElement && current.type === "range") {
        if (current !== document.activeElement) current.value = current.defaultValue;
      }
    } else if (current.nodeValue !== node.nodeValue) current.nodeValue = node.nodeValue;
  });
}

/** @param {Node} node */
function identity(node) {
  const { key, action, roving } = node instanceof HTMLElement ? node.dataset : {};
  return [node.nodeName, key, action, roving].join("|");
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function patchAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !SET_HERE.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}
