// Runs before the page is drawn, and even where modules cannot: it sets the theme, and finds
// out why, if the page's other scripts fail.
{
  const page = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");

  /** @type {(theme?: string) => string | null} */
  const remembered = (theme) => {
    try {
      if (theme) localStorage.setItem("cribedu-theme", theme);
      return localStorage.getItem("cribedu-theme");
    } catch {
      return null; // Storage is blocked, so a choice lasts only for this page.
    }
  };

  const setTheme = () => {
    page.dataset.theme = remembered() ?? (prefersDark.matches ? "dark" : "light");
  };
  setTheme();
  prefersDark.addEventListener("change", setTheme);
  addEventListener("click", ({ target }) => {
    if (target !== document.getElementById("theme")) return;
    page.dataset.theme = page.dataset.theme === "dark" ? "light" : "dark";
    remembered(page.dataset.theme);
  });

  // The pages need these features, so a browser that lacks any of them is told that it is too old.
  const isNewEnough =
    window.CSS?.supports("selector(:has(a))") && // Firefox 121
    CSS.supports("width", "1cqw") &&
    "inert" in HTMLElement.prototype &&
    "OffscreenCanvas" in window; // We do not use this, but it marks out Safari 16.4.
  page.toggleAttribute("data-old-browser", !isNewEnough);

  // Paper has no buttons and is white, so what was folded is opened, apart from code and tools.
  addEventListener("beforeprint", () => {
    const folded = [...document.querySelectorAll("details.reveal:not([open])")];
    const theme = page.dataset.theme;
    page.dataset.theme = "light";
    for (const answer of folded) answer.toggleAttribute("open");
    const restore = () => {
      page.dataset.theme = theme;
      for (const answer of folded) answer.toggleAttribute("open");
    };
    addEventListener("afterprint", restore, { once: true });
  });

  /**
   * @param {string} file
   * @returns {Promise<string[] | undefined>} a cause and its details, if the server is at fault
   */
  const faultIn = async (file) => {
    const response = await fetch(file).catch(() => undefined);
    if (!response) return ["network", file];
    response.body?.cancel();
    if (!response.ok) return ["missing", `${file}: ${response.status}`];
    const type = response.headers.get("Content-Type") ?? "";
    const needed = { js: /(java|ecma)script/, wasm: /^application\/wasm$/ }[
      file.split(".").pop() ?? ""
    ];
    return needed && !needed.test(type) ? ["type", `${file}: ${type}`] : undefined;
  };

  /** @param {{name?: string, message?: string}} error */
  const causeOf = async ({ name = "", message = "" }) => {
    if (location.protocol === "file:") return ["file", ""];
    const fault = (await Promise.all((page.dataset.files ?? "").split(" ").map(faultIn))).find(
      Boolean,
    );
    const lastLine = message.trim().split("\n").pop() ?? "";
    if (fault) return fault;
    if (name === "RangeError" || /memory/i.test(lastLine)) return ["memory", lastLine];
    const tooOld = !window.WebAssembly || /CompileError|SyntaxError/.test(name + message);
    return [tooOld ? "browser" : "other", lastLine];
  };

  /** @param {{name?: string, message?: string}} error */
  const fail = async (error) => {
    if (page.dataset.python === "failed") return;
    page.dataset.python = "failed";
    const [cause, details] = await causeOf(error);
    const notice = document.querySelector(`[data-cause="${cause}"]`);
    notice?.querySelector("code")?.append(details);
    notice?.removeAttribute("hidden");
  };

  addEventListener("python-failed", (event) => fail(/** @type {CustomEvent} */ (event).detail));
  const onError = (/** @type {ErrorEvent} */ event) => {
    if (event.target instanceof HTMLScriptElement || !page.dataset.python) fail(event.error ?? {});
  };
  addEventListener("error", onError, true);
}
