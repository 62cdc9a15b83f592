// Shows what a learner's code gives. Their HTML is rebuilt from parts that can do nothing.

import { download } from "./files.js";

const ELEMENTS = new Set(
  "b br code details div em h2 h3 h4 i li ol p pre small span strong sub summary sup table tbody td th thead tr ul".split(
    " ",
  ),
);
const ATTRIBUTES = new Set(["colspan", "rowspan", "scope", "style", "title"]);

/**
 * @param {Node} node
 * @returns {Node[]}
 */
function harmless(node) {
  if (node instanceof Text) return [document.createTextNode(node.data)];
  if (!(node instanceof Element) || node.matches("script, style")) return [];
  const inside = [...node.childNodes].flatMap(harmless);
  if (!ELEMENTS.has(node.localName)) return inside;
  const copy = document.createElement(node.localName);
  for (const { name, value } of node.attributes) {
    if (ATTRIBUTES.has(name)) copy.setAttribute(name, value);
  }
  copy.classList.add(...[...node.classList].filter((name) => name.startsWith("cribedu-")));
  copy.append(...inside);
  return [copy];
}

/**
 * @param {Element} place
 * @param {{text?: string, html?: string, file?: string, data?: string}} output one of the three kinds
 * @param {string} save the word for a file's button
 */
export function addOutput(place, { text, html, file, data }, save) {
  if (html) {
    const parsed = Object.assign(document.createElement("template"), { innerHTML: html });
    const result = Object.assign(document.createElement("div"), { className: "drawn" });
    result.append(...[...parsed.content.childNodes].flatMap(harmless));
    place.append(result);
  } else if (file) {
    const look = { type: "button", className: "save", textContent: `${save} ${file}` };
    const button = place.appendChild(Object.assign(document.createElement("button"), look));
    button.addEventListener("click", () => download({ name: String(file), data: String(data) }));
  } else {
    const last = place.lastElementChild;
    (last?.matches("pre") ? last : place.appendChild(document.createElement("pre"))).append(
      `${text}`,
    );
  }
}
