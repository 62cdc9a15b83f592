// Shows the markup that Python draws, and sends button presses back. It knows no cribbage.
//
//   data-action, data-value  what a button sends
//   data-repeats             a double tap on this button is two presses, and on any other is one
//   data-enter               what a text box sends on Enter
//   data-keep                what it sends after a change, when it or the page is left. A textarea
//                            or a sketch sends it at a pause too.
//   data-key                 an element is replaced, not patched, when this changes
//   data-roving              its children are one tab stop, moved among by the arrow keys
//   data-upload, data-limit  what a file chooser sends, and how many bytes are worth reading
//   data-lights, data-card   pointing at or focusing the first lights up the second
//   data-about               shown only while the text boxes with these names are as Python drew them
//   data-refuses             an error, hidden on typing in a box whose Enter sends this action
//   data-for                 the place for the errors of these actions
//   data-home                focus goes inside this if the focused element is removed
//   data-slide               what a slider sends as it moves
//   data-reply               scrolled into view, if a press changes it
//   data-moves               it slides from where the element with the same value was
//   data-sketch              its children are bars to draw, and are sent as a box of this name
//   data-heights             the heights of those bars, as Python drew them
//   data-auto, data-seconds  what is sent with no press, and after how long

import { autoMoves } from "./auto.js";
import { all, isBox, isEdited, targetOf } from "./dom.js";
import { download, upload } from "./files.js";
import { withMotion } from "./motion.js";
import { patch } from "./patch.js";
import { moveByArrow, setTabStops } from "./roving.js";
import { isRedrawn, listenForSketching, sketches } from "./sketch.js";

/** @typedef {import("./files.js").SentFile} SentFile */
/** @typedef {import("./files.js").Upload} Upload */

const FOCUSABLE = "button, input, textarea, summary, [tabindex]";
const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PX = 12;
const PATIENCE_MS = 2000;
const PAUSE_MS = 400;

/**
 * What a host provides: the part of anywidget's model that is used here.
 * It has `_markup`, and `_notices` for when Python is "slow" or "gone". It sends "msg:custom"
 * when it has dealt with a message, with any files to be saved.
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(message: object) => void} send
 * @property {(event: string, listener: (reply?: any) => void) => void} on
 * @property {(event: string, listener: (reply?: any) => void) => void} off
 */

/**
 * @param {HTMLElement} root
 * @param {HTMLElement} [source]
 */
function light(root, source) {
  const lit = source?.closest("[data-lights]")?.getAttribute("data-lights")?.split(" ");
  for (const card of all(root, "[data-card]")) {
    if (lit) card.dataset.lit = String(lit.includes(card.dataset.card ?? ""));
    else delete card.dataset.lit;
  }
}

/**
 * A verdict on one answer must not stand under another.
 * @param {HTMLElement} root
 */
function hideStaleRemarks(root) {
  const edited = all(root, "[name]").filter(isBox).filter(isEdited);
  for (const remark of all(root, "[data-about]")) {
    const names = JSON.parse(remark.dataset.about ?? "");
    remark.hidden = edited.some((box) => names.includes(box.name));
  }
}

/**
 * Moves an error from the end of the markup into the alert that names its action, or else into the
 * panel's first alert.
 * @param {HTMLElement} root
 */
function placeError(root) {
  const [error] = all(root, ":scope > [data-refuses]");
  if (!error) return;
  const alerts = all(root, "[data-for]");
  const action = error.dataset.refuses ?? "";
  (alerts.find((alert) => alert.dataset.for?.split(" ").includes(action)) ?? alerts[0])?.append(
    error,
  );
}

/**
 * @param {HTMLElement} root
 * @param {string} markup
 */
function draw(root, markup) {
  const hadFocus = root.contains(document.activeElement);
  const fresh = document.createElement("div");
  fresh.innerHTML = markup;
  placeError(fresh);
  const pressed = root.querySelector("[data-pending]");
  const before = all(root, "[data-reply]").map((reply) => reply.textContent);
  withMotion(root, () => patch(root, fresh));
  setTabStops(root);
  hideStaleRemarks(root);
  if (hadFocus && (document.activeElement === root || !root.contains(document.activeElement))) {
    const [home] = all(root, `[data-home] :is(${FOCUSABLE})`);
    (home ?? root).focus({ preventScroll: true });
  }
  const reply = all(root, "[data-reply]").find((each) => !before.includes(each.textContent));
  if (pressed && reply?.textContent) reply.scrollIntoView({ block: "nearest" });
}

/**
 * Gives a test of whether a click is the unmeant second of a pair. Not every touch screen counts
 * them, and an iPad's clicks may claim to be a mouse's, so the press before the click is asked.
 * @param {HTMLElement} root
 */
function doubleTaps(root) {
  let touched = false;
  root.addEventListener("pointerdown", (press) => {
    touched = press.pointerType !== "mouse";
  });
  root.addEventListener("keydown", () => {
    touched = false;
  });
  /** @type {MouseEvent | undefined} */
  let first;
  /** @type {Element | null} */
  let repeatable = null;
  return (/** @type {MouseEvent} */ click) => {
    const followsClosely =
      first !== undefined &&
      click.timeStamp - first.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(click.clientX - first.clientX, click.clientY - first.clientY) < DOUBLE_TAP_PX;
    // A button that the first tap has brought under the finger was not meant, even if it repeats.
    const button = targetOf(click).closest("[data-repeats]");
    const isMeant = button !== null && button === repeatable;
    if (!isMeant && (touched ? followsClosely : click.detail === 2)) return true;
    [first, repeatable] = [click, button];
    return false;
  };
}

/**
 * Keys with Ctrl or Cmd, such as Ctrl+S, are the host's. A text box keeps its editing keys.
 * @param {KeyboardEvent} event
 */
function isForHost(event) {
  const editing = targetOf(event).matches("input, textarea") && event.key.toLowerCase() !== "s";
  return (event.ctrlKey || event.metaKey) && !editing;
}

/**
 * Give the focus to what holds the panel. In a notebook, that is its cell.
 * @param {HTMLElement} root
 */
function leave(root) {
  const holder = root.closest(".jp-Cell") ?? root.parentElement?.closest("[tabindex]");
  if (holder instanceof HTMLElement) holder.focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} root
 * @param {(control: HTMLElement, action?: string, files?: Upload[]) => void} send
 * @param {Model} model
 */
function listen(root, send, model) {
  const isSecondTap = doubleTaps(root);
  root.addEventListener("click", (event) => {
    const second = isSecondTap(event);
    const button = targetOf(event).closest("[data-action]:not([aria-disabled])");
    if (second || !(button instanceof HTMLElement)) return;
    send(button, button.dataset.action);
  });
  root.addEventListener("input", (event) => {
    hideStaleRemarks(root);
    for (const error of all(root, "[data-refuses]")) {
      if (error.dataset.refuses === targetOf(event).dataset.enter) error.hidden = true;
    }
    if (targetOf(event).dataset.slide) send(targetOf(event), targetOf(event).dataset.slide);
  });
  listenForSketching(root);
  root.addEventListener("change", async (event) => {
    const chooser = event.target;
    if (targetOf(event).dataset.keep) send(targetOf(event), targetOf(event).dataset.keep);
    if (!(chooser instanceof HTMLInputElement && chooser.files?.length)) return;
    chooser.dataset.pending = "";
    const files = [];
    let room = Number(chooser.dataset.limit) + 1; // One byte over shows that there was more.
    for (const file of chooser.files) {
      files.push(await upload(file.name, file.slice(0, room), model));
      room = Math.max(room - file.size, 0);
    }
    chooser.value = ""; // So that choosing the same file again is a change too.
    send(chooser, chooser.dataset.upload, files);
  });
  root.addEventListener("keydown", (event) => {
    if (isForHost(event)) return;
    event.stopPropagation(); // Or JupyterLab's letter shortcuts would fire: `d d` deletes the cell.
    const { enter } = targetOf(event).dataset;
    // Out of habit, Shift+Enter means "next cell". Neither it nor a held key may press a button.
    const unmeant = event.shiftKey || (event.repeat && !targetOf(event).matches("textarea"));
    if (event.key === "Enter" && unmeant) event.preventDefault();
    else if (event.key === "Enter" && enter) send(targetOf(event), enter);
    else if (event.key === "Escape") leave(root);
    else if (["Enter", " "].includes(event.key) && targetOf(event).matches("[role=button]")) {
      event.preventDefault();
      targetOf(event).click();
    } else if (!event.defaultPrevented) moveByArrow(event);
  });
  root.addEventListener("focusin", (event) => {
    setTabStops(root);
    light(root, targetOf(event));
  });
  // JupyterLab cancels any drop that reaches it, and its right-click menu has no Paste.
  for (const name of ["dragenter", "dragover", "drop", "contextmenu"]) {
    root.addEventListener(name, (event) => {
      if (targetOf(event).matches("input, textarea")) event.stopPropagation();
    });
  }
  root.addEventListener("focusout", () => light(root));
  root.addEventListener("mouseover", (event) => light(root, targetOf(event)));
  root.addEventListener("mouseleave", () => light(root));
}

/** @param {{model: Model, el: HTMLElement}} host */
function render({ model, el }) {
  const notice = Object.assign(document.createElement("div"), { className: "cribedu-notice" });
  const root = Object.assign(document.createElement("div"), { className: "cribedu", tabIndex: -1 });
  notice.ariaLive = "polite";
  el.append(notice, root);
  /** @type {number | undefined} */
  let timer;

  /** @param {"live" | "slow" | "gone"} state */
  function become(state) {
    clearTimeout(timer);
    root.dataset.state = state;
    notice.innerHTML = model.get("_notices")[state] ?? "";
  }

  function complain() {
    if (root.dataset.state === "live") become("slow");
    if (notice.hasChildNodes()) notice.scrollIntoView({ block: "nearest" });
  }

  /** @type {(control: HTMLElement, action?: string, files?: Upload[]) => void} */
  const send = (control, action, files = []) => {
    const boxes = /** @type {HTMLInputElement[]} */ (all(root, "[name]"));
    const fields = Object.fromEntries([
      ...boxes.map((box) => [box.name, box.value]),
      ...sketches(root),
    ]);
    control.dataset.pending = "";
    clearTimeout(timer);
    timer = setTimeout(complain, root.dataset.state === "gone" ? 0 : PATIENCE_MS);
    model.send({ action, value: control.dataset.value ?? "", fields, files });
  };

  // Not every browser says that a box has been left when a button is tapped, or the page closed.
  function keepEdits() {
    for (const control of all(root, "[data-keep]")) {
      if (isBox(control) ? isEdited(control) : isRedrawn(control))
        send(control, control.dataset.keep);
    }
  }
  root.addEventListener("click", (event) => targetOf(event).closest("button") && keepEdits());
  document.addEventListener("visibilitychange", keepEdits);
  /** @type {number | undefined} */
  let pause;
  root.addEventListener("input", (event) => {
    clearTimeout(pause);
    if (targetOf(event).matches("textarea, [data-sketch] > *"))
      pause = setTimeout(keepEdits, PAUSE_MS);
  });
  listen(root, send, model);
  const awaitAutoMove = autoMoves(root, send);
  document.addEventListener("visibilitychange", awaitAutoMove);

  const listeners = Object.entries({
    "change:_markup": () => {
      draw(root, model.get("_markup"));
      awaitAutoMove();
      root.querySelector("[role=alert]:not(:empty)")?.scrollIntoView({ block: "nearest" });
    },
    "msg:custom": (/** @type {{files?: SentFile[], more?: boolean}} */ reply) => {
      if (reply.more) return;
      become("live");
      for (const control of all(root, "[data-pending]")) delete control.dataset.pending;
      // The same error twice is the same markup, so nothing else would show it again.
      for (const error of all(root, "[data-refuses]")) error.hidden = false;
      reply.files?.forEach(download);
      awaitAutoMove();
    },
    comm_live_update: () => become("gone"),
  });
  draw(root, model.get("_markup"));
  become("live");
  awaitAutoMove();
  for (const [event, listener] of listeners) model.on(event, listener);
  return () => {
    clearTimeout(timer);
    document.removeEventListener("visibilitychange", keepEdits);
    document.removeEventListener("visibilitychange", awaitAutoMove);
    for (const [event, listener] of listeners) model.off(event, listener);
  };
}

export default { render };
