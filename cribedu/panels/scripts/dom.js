// Small helpers that the other scripts share.

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */

/** @type {(root: Element, selector: string) => HTMLElement[]} */
export const all = (root, selector) =>
  /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(event: Event) => HTMLElement} */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/** @type {(element: Element | null) => element is Box} */
export const isBox = (element) => Boolean(element?.matches("input[type=text], textarea"));

/** @param {Box} box */
export const isEdited = (box) => box.value.trim() !== box.defaultValue.trim();
