// A box to edit Python in. The editor is fetched on first use, and without it the box is plain.

/** @typedef {{box: HTMLElement, textarea: HTMLTextAreaElement, set: (text: string) => void}} Editor */

const FOLDER = document.documentElement.dataset.editor;
const PARTS = ["index", "extensions/commands/index", "prism/languages/python", "languages/python"];
/** @type {Promise<any[]> | undefined} */
let fetched;

function fetchEditor() {
  const home = new URL(`../${FOLDER}/dist/`, import.meta.url);
  const look = { rel: "stylesheet", href: `${home}layout.css` };
  const link = document.head.appendChild(Object.assign(document.createElement("link"), look));
  const styled = new Promise((onload, onerror) => Object.assign(link, { onload, onerror }));
  return Promise.all([...PARTS.map((part) => import(`${home}${part}.js`)), styled]);
}

/**
 * @param {string} value
 * @returns {Editor}
 */
function plain(value) {
  const textarea = Object.assign(document.createElement("textarea"), { spellcheck: false });
  textarea.setAttribute("autocapitalize", "off");
  textarea.setAttribute("autocorrect", "off");
  const fit = () => Object.assign(textarea, { rows: textarea.value.split("\n").length + 1 });
  const set = (/** @type {string} */ text) => Object.assign(textarea, { value: text }) && fit();
  textarea.addEventListener("input", fit);
  set(value);
  return { box: textarea, textarea, set };
}

/**
 * @param {string} value
 * @returns {Promise<Editor>}
 */
export async function makeEditor(value) {
  fetched ??= FOLDER ? fetchEditor().catch(() => []) : Promise.resolve([]);
  const [core, commands] = await fetched;
  if (!core) return plain(value);
  const options = { language: "python", value, tabSize: 4, wordWrap: true };
  const extras = [commands.editorCommands(commands.defaultKeymap, []), commands.editHistory()];
  const editor = core.createEditor(null, options, ...extras);
  const set = (/** @type {string} */ text) => editor.setOptions({ value: text });
  return { box: editor.container, textarea: editor.textarea, set };
}
