// Small helpers that the other scripts share.

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */

/** @type {(root: Element, selector: string) => HTMLElement[]} */
export const all = (root, selector) =>
  /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(event: Event) => HTMLElement} */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/** @type {(element: Element | null) => element is Box} */
export const isBox = (element) => Boolean(element?.matches("input[type=text], textarea"));

/**
 * Python drops spare spaces from what it is sent, so they are no edit.
 * @param {string} text
 */
const tidy = (text) => text.trim().replace(/ +/g, " ");

/** @param {Box} box */
export const isEdited = (box) => tidy(box.value) !== tidy(box.defaultValue);
