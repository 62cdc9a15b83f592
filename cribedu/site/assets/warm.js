// A worker that keeps a snapshot with every panel loaded, if there is none, and then ends.

import { keep, kept, startPython } from "./python.js";

async function warmUp() {
  if (!(await kept("basic")) || (await kept("warm"))) return;
  const python = await startPython();
  python.runPython("in_page.warm_up()");
  await keep(python, "warm");
}

// If it fails, pages only start more slowly.
warmUp()
  .catch(() => {})
  .then(() => close());
