// Sends a move that needs no press, once there has been time to read the screen.

/**
 * Gives a function to call after any change. Nothing is sent while the page is out of sight.
 * @param {HTMLElement} root
 * @param {(control: HTMLElement, action?: string) => void} send
 */
export function autoMoves(root, send) {
  /** @type {number | undefined} */
  let timer;
  /** @type {string | undefined} */
  let waitingFor;
  return () => {
    const next = document.hidden ? null : root.querySelector("[data-auto]");
    const move = next instanceof HTMLElement ? next : undefined;
    if (move?.dataset.value === waitingFor) return;
    clearTimeout(timer);
    waitingFor = move?.dataset.value;
    if (!move) return;
    timer = setTimeout(() => {
      waitingFor = undefined;
      const [current] = root.querySelectorAll("[data-auto]");
      if (root.isConnected && current instanceof HTMLElement) send(current, current.dataset.auto);
    }, 1000 * Number(move.dataset.seconds));
  };
}
