// Lets a page's code be edited and run. The panel in `panels/code.py` keeps the edits.

import { all } from "./dom.js";
import { makeEditor } from "./editor.js";
import { download } from "./files.js";
import { addOutput } from "./outputs.js";
import { Sandbox } from "./sandbox.js";

const PAUSE_MS = 1500;

/** @typedef {{id: string, label: string, source: string, tags: string[]}} Original */
/** @type {{pieces: Original[], modules: object, words: Record<string, string>}} */
const { pieces, modules, words } = JSON.parse(
  document.getElementById("page-code")?.dataset.all ?? "",
);
/** @type {Map<string, Piece>} */
const shown = new Map();
/** @type {Sandbox | undefined} */
let sandbox;
let cold = false;
/** @type {Piece | undefined} */
let running;
/**
 * The request that made each output, if a run made it. Any other output is the lesson's.
 * @type {WeakMap<Element, string>}
 */
const madeBy = new WeakMap();

/**
 * The code from the top of the page down to one piece, as it reads now.
 * @param {string | undefined} last that piece's id
 */
function codeDownTo(last) {
  return pieces
    .slice(0, pieces.findIndex(({ id }) => id === last) + 1)
    .map(({ id, label, source, tags }) => [label, shown.get(id)?.source ?? source, source, tags]);
}

/** Put a note over each output that was not made by the code as it reads now. */
function markOldOutputs() {
  for (const output of all(document.body, ".output[data-cell]")) {
    const cells = codeDownTo(output.dataset.cell);
    const request = madeBy.get(output);
    const isOld = request
      ? request !== JSON.stringify(cells)
      : cells.some(([, source, original]) => source !== original);
    output.querySelector(":scope > .old-result")?.remove();
    if (!isOld || !output.hasChildNodes()) continue;
    const note = { className: "old-result", textContent: request ? words.outdated : words.example };
    output.prepend(Object.assign(document.createElement("p"), note));
  }
}

class Piece {
  /** @type {Promise<import("./editor.js").Editor> | undefined} */
  editor;
  /** @type {number | undefined} */
  pause;
  /** How many versions Python has yet to answer for. Until it has, its answers are stale. */
  sending = 0;
  refused = false;

  /**
   * @param {HTMLElement} root
   * @param {Original} original
   * @param {(message: object) => Promise<string>} send gives any refusal
   */
  constructor(root, original, send) {
    this.root = root;
    this.original = original;
    this.send = send;
    this.source = this.kept = original.source;
    this.output = /** @type {HTMLElement} */ (root.nextElementSibling);
    this.saved = [...this.output.childNodes];
  }

  /** @param {string} action */
  button = (action) => all(this.root, `[data-do="${action}"]`)[0];

  /** @param {string} text */
  say(text) {
    all(this.root, "[role=status]")[0].textContent = text;
  }

  open() {
    this.editor ??= makeEditor(this.source).then((editor) => {
      const { box, textarea } = editor;
      textarea.ariaLabel = this.original.label;
      const read = () => textarea.value === this.source || this.typed(textarea.value);
      for (const name of ["input", "keyup"]) textarea.addEventListener(name, read);
      textarea.addEventListener("focus", () => this === running || this.say(words.editing));
      textarea.addEventListener("blur", () => this.keep());
      const holder = Object.assign(document.createElement("div"), { className: "editor" });
      holder.addEventListener("keydown", (event) => this.onKey(event), true);
      holder.append(box);
      this.root.querySelector("pre")?.replaceWith(holder);
      return editor;
    });
    return this.editor;
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const runs = event.key === "Enter" && (event.ctrlKey || event.metaKey || event.shiftKey);
    if (!runs && event.key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    if (runs) this.run();
    else this.button(this === running ? "stop" : "run").focus();
  }

  /** @param {string} source */
  typed(source) {
    this.source = source;
    this.root.classList.toggle("edited", source !== this.original.source);
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.keep(), PAUSE_MS);
    markOldOutputs();
  }

  /** Show the lesson's result if this is the lesson's code, and otherwise no result. */
  forgetRun() {
    madeBy.delete(this.output);
    this.output.replaceChildren(...(this.source === this.original.source ? this.saved : []));
    markOldOutputs();
  }

  /** @param {string} [result] of running the source as it now is */
  async keep(result) {
    if (this.source === this.kept && result === undefined) return;
    this.kept = this.source;
    const source = this.source === this.original.source ? "" : this.source || " ";
    const message = { action: "keep", value: this.original.id, fields: { source, result } };
    this.sending += 1;
    const refusal = await this.send(message);
    this.sending -= 1;
    this.refused = Boolean(refusal);
    if (refusal) this.say(refusal);
  }

  /**
   * Show another version of the code, and no result that this version did not make.
   * @param {string} source
   */
  async become(source) {
    this.typed(source);
    this.forgetRun();
    this.say(source === this.original.source ? "" : words.restored);
    (await this.open()).set(this.source);
  }

  /** @param {boolean} on */
  showRunning(on) {
    const [from, to] = (on ? ["run", "stop"] : ["stop", "run"]).map(this.button);
    const hadFocus = document.activeElement === from;
    this.root.classList.toggle("running", on);
    if (hadFocus) to.focus({ preventScroll: true });
  }

  async run() {
    if (running) await stop();
    running = this;
    this.keep();
    this.showRunning(true);
    this.say(words.running);
    this.output.replaceChildren();
    const cells = codeDownTo(this.original.id);
    madeBy.set(this.output, JSON.stringify(cells));
    const ran = this.source;
    sandbox ??= new Sandbox(cold);
    const show = (/** @type {string} */ message) => {
      const { state, ...output } = JSON.parse(message);
      if (state) this.say(state === "above" ? words.above : words.running);
      else addOutput(this.output, output, words.save);
    };
    const { result, failed } = await sandbox.run({ cells, modules }, show);
    running = undefined;
    this.showRunning(false);
    markOldOutputs();
    this.say(words[failed ?? "finished"] ?? "");
    cold ||= failed === "unstarted"; // The snapshot may be at fault.
    if (failed || `${result}`.endsWith('"spent": true}')) await stop();
    if (result && ran === this.source) this.keep(`${result}`);
  }
}

/** Stop the current run, and wait until that run has tidied up. */
async function stop() {
  sandbox?.stop();
  sandbox = undefined;
  await new Promise((done) => setTimeout(done));
}

/** @type {Record<string, (piece: Piece) => unknown>} */
const ACTIONS = {
  run: (piece) => piece.run(),
  stop,
  edit: async (piece) => (await piece.open()).textarea.focus(),
  reset: async (piece) => {
    if (piece === running) await stop(); // Or its output would be added to the lesson's.
    // Typed over, so that Ctrl+Z in the editor brings the learner's version back.
    const { textarea } = await piece.open();
    textarea.select();
    textarea.focus();
    // With no such event, the editor would undo it along with the last word that was typed.
    textarea.dispatchEvent(new InputEvent("beforeinput", { inputType: "insertReplacementText" }));
    textarea.value = piece.original.source;
    textarea.dispatchEvent(new InputEvent("input", { inputType: "insertReplacementText" }));
    piece.typed(piece.original.source);
    piece.forgetRun();
    piece.button("run").focus();
    piece.say(words.reset);
  },
};

/**
 * @param {import("./panel.js").Model} model
 * @param {Promise<unknown>} started when the kept edits have been shown
 */
export function liveCode(model, started) {
  const drawn = () => new DOMParser().parseFromString(model.get("_markup"), "text/html");
  const send = async (/** @type {object} */ message) => {
    await model.send(message);
    return drawn().querySelector("[data-refuses]")?.textContent ?? "";
  };
  for (const root of all(document.body, ".runnable")) {
    const original = /** @type {Original} */ (pieces.find(({ id }) => id === root.dataset.code));
    const piece = new Piece(root, original, send);
    shown.set(original.id, piece);
    root.addEventListener("click", async ({ target }) => {
      if (!(target instanceof HTMLElement)) return;
      const selecting = !getSelection()?.isCollapsed;
      const action = target.dataset.do ?? (target.closest("pre") && !selecting ? "edit" : "");
      if (action === "run") piece.say(words.running);
      await started;
      ACTIONS[action]?.(piece);
    });
  }
  model.on("change:_markup", () => {
    const edits = JSON.parse(
      drawn().querySelector("[data-edits]")?.getAttribute("data-edits") ?? "",
    );
    for (const [id, piece] of shown) {
      const source = edits[id] ?? piece.original.source;
      const isNewer = piece.source !== piece.kept || piece.sending || piece.refused;
      if (isNewer || source.trim() === piece.kept.trim()) continue;
      piece.kept = source;
      piece.become(source);
    }
  });
  model.on("msg:custom", (reply) => reply.files?.forEach(download));
  const keepAll = () => Promise.all([...shown.values()].map((piece) => piece.keep()));
  document.addEventListener("visibilitychange", keepAll);
  addEventListener("pagehide", keepAll);
  for (const link of all(document.body, "a[download][href$='.ipynb']")) {
    link.addEventListener("click", async (event) => {
      if (!document.querySelector(".runnable.edited")) return;
      event.preventDefault();
      const [response] = await Promise.all([fetch(link.getAttribute("href") ?? ""), keepAll()]);
      send({ action: "notebook", value: "", fields: { notebook: await response.text() } });
    });
  }
}
