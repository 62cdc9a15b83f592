// Loads Pyodide, for the panels' worker and for the learner's own. It imports nothing, because the
// learner's worker is handed this script as text.

// Safari's engine, on iOS 18.3 and later 18s, can crash in CPython's call trampoline (WebKit bug
// 293113). If that small module fails to compile, Pyodide makes the same calls through JavaScript.
// A worker cannot tell an iPad from a Mac, so every browser with Safari's engine does without it.
if (/AppleWebKit/.test(navigator.userAgent) && !/Chrome\//.test(navigator.userAgent)) {
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct(Module, [bytes]) {
      const module = new Module(bytes);
      const isTrampoline = Module.exports(module).some(({ name }) => name === "trampoline_call");
      if (isTrampoline) throw new Error("The trampoline is not safe in this browser.");
      return module;
    },
  });
}

/**
 * @param {(name: string) => Promise<any>} script imports one of Pyodide's scripts
 * @param {object} options for `loadPyodide`
 */
export async function loadPyodide(script, options) {
  // Left alone, the loader would ask for its other half by a name that ends in .mjs.
  const [loader, runtime] = await Promise.all(
    ["pyodide.module.js", "pyodide.asm.module.js"].map(script),
  );
  return loader.loadPyodide({
    ...options,
    // The loader asks for as much memory as a snapshot had, but its runtime pays no heed.
    createPyodideModule: async (/** @type {{INITIAL_MEMORY?: number}} */ settings) => {
      const module = await runtime.default(settings);
      if (settings.INITIAL_MEMORY) module.growMemory(settings.INITIAL_MEMORY);
      return module;
    },
  });
}
