// A worker that keeps a snapshot with every panel loaded, if there is none, and then ends.

import { keep, RELEASE, startPython } from "./python.js";
import { kept } from "./snapshots.js";

async function warmUp() {
  if (!(await kept("basic", RELEASE)) || (await kept("warm", RELEASE))) return;
  const python = await startPython();
  python.runPython("in_page.warm_up()");
  await keep(python, "warm");
}

// If it fails, pages only start more slowly.
warmUp()
  .catch(() => {})
  .then(() => close());
