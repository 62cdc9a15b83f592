// A Python for the learner's own code. It lives in a frame that has no origin, so it can reach
// none of the site's storage, and whose policy lets it ask no host for anything.

import { best } from "./snapshots.js";

const RELEASE = document.documentElement.dataset.pyodide ?? "";
const PYODIDE = new URL(`../${RELEASE}/`, import.meta.url).href;
const OURS = ["runner.js", "loading.js", "cribedu.zip", "markupsafe.zip"];
const THEIRS = [
  "pyodide.module.js",
  "pyodide.asm.module.js",
  "pyodide.asm.wasm",
  "python_stdlib.zip",
  "pyodide-lock.json",
];
const FRAME = `<meta http-equiv="Content-Security-Policy" content="default-src 'none';
  script-src 'unsafe-inline' 'unsafe-eval' blob: data:">
<script>onmessage = ({ data, ports, source }) => {
  if (source !== parent) return;
  const script = encodeURIComponent(new TextDecoder().decode(data.files["runner.js"]));
  const worker = new Worker("data:text/javascript," + script, { type: "module" });
  worker.postMessage(data, [...ports, ...Object.values(data.files), ...[data.snapshot ?? []].flat()]);
}</script>`;

/** @typedef {{result?: string, failed?: string}} Ending */

/** @type {(name: string, base: string) => Promise<[string, ArrayBuffer]>} */
const download = async (name, base) => {
  const response = await fetch(new URL(name, base));
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return [name, await response.arrayBuffer()];
};

export class Sandbox {
  #frame = Object.assign(document.createElement("iframe"), { hidden: true, srcdoc: FRAME });
  #channel = new MessageChannel();
  /** @type {(ending: Ending) => void} */
  #end = () => {};

  /** @param {boolean} cold whether to do without a snapshot */
  constructor(cold) {
    this.#frame.sandbox.add("allow-scripts");
    this.#start(cold).catch(() => this.#end({ failed: "unstarted" }));
  }

  /** @param {boolean} cold */
  async #start(cold) {
    const loaded = new Promise((done) => this.#frame.addEventListener("load", done));
    document.body.append(this.#frame);
    const [snapshot, ...found] = await Promise.all([
      cold ? undefined : best(RELEASE).then((kept) => kept?.arrayBuffer()),
      ...OURS.map((name) => download(name, import.meta.url)),
      ...THEIRS.map((name) => download(name, PYODIDE)),
    ]);
    await loaded;
    const files = Object.fromEntries(found);
    const moved = [this.#channel.port2, ...Object.values(files), ...(snapshot ? [snapshot] : [])];
    this.#frame.contentWindow?.postMessage({ files, snapshot, indexURL: PYODIDE }, "*", moved);
  }

  /**
   * Nothing that comes back is to be trusted.
   * @param {object} request
   * @param {(output: string) => void} show
   * @returns {Promise<Ending>}
   */
  run(request, show) {
    return new Promise((resolve) => {
      this.#end = resolve;
      const port = this.#channel.port1;
      port.onmessage = ({ data }) => (data.output ? show(String(data.output)) : resolve(data));
      port.postMessage(JSON.stringify(request));
    });
  }

  /** End this Python, which cannot then be used again. */
  stop() {
    this.#channel.port1.close();
    this.#frame.remove();
    this.#end({ failed: "stopped" });
  }
}
