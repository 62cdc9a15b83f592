// Enlarges one widget or figure to fill the screen. It is moved and not copied, so it stays live.

// The widget is laid out at whichever of these widths lets it be enlarged most.
const WIDTHS = [1172, 960, 728, 560];
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("projector"));
const room = /** @type {HTMLElement} */ (dialog.lastElementChild);

/**
 * @param {HTMLElement} stage
 * @param {number} width
 */
function zoomAt(stage, width) {
  stage.style.cssText = `width:${width}px`;
  return Math.min(room.clientWidth / width, room.clientHeight / stage.offsetHeight);
}

/**
 * What is too tall even at its own size is scrolled, and not shrunk.
 * @param {HTMLElement} stage
 * @param {number} width
 */
function fit(stage, width) {
  stage.style.zoom = String(Math.max(0.98 * zoomAt(stage, width), 1));
}

/** @param {HTMLElement} stage */
function project(stage) {
  const gap = Object.assign(document.createElement("div"), { className: "stand-in" });
  gap.style.height = `${stage.offsetHeight}px`;
  stage.replaceWith(gap);
  room.append(stage);
  dialog.showModal();
  let width = 0;
  const layOut = () => {
    const widths = WIDTHS.map((each) => Math.min(each, room.clientWidth));
    width = widths.reduce((best, each) =>
      zoomAt(stage, each) > zoomAt(stage, best) ? each : best,
    );
    fit(stage, width);
  };
  const onResize = new ResizeObserver(() => requestAnimationFrame(() => dialog.open && layOut()));
  onResize.observe(dialog);
  // As a widget grows it is fitted again. It is never enlarged again, which would be restless.
  const onChange = new MutationObserver(() => {
    if (room.scrollHeight > room.clientHeight) fit(stage, width);
  });
  onChange.observe(stage, { childList: true, subtree: true });
  dialog.onclose = () => {
    if (document.fullscreenElement) document.exitFullscreen();
    onResize.disconnect();
    onChange.disconnect();
    stage.removeAttribute("style");
    gap.replaceWith(stage);
    /** @type {HTMLElement} */ (stage.querySelector(".enlarge")).focus();
  };
}

addEventListener("click", async ({ target }) => {
  const stage = target instanceof HTMLElement && target.closest(".enlarge")?.parentElement;
  if (!stage) return;
  // Where the whole screen is refused, it fills the window.
  await document.documentElement.requestFullscreen?.().catch(() => {});
  if (!dialog.open) project(stage);
});
addEventListener("fullscreenchange", () => document.fullscreenElement || dialog.close());
dialog.querySelector("button")?.addEventListener("click", () => dialog.close());
