// Python lives here, off the page's thread, so that no loop can freeze the page.
let python;

const actions = {
  async start({ address, files }) {
    // The page has downloaded all that Pyodide asks for.
    const blob = (name, type) => new Blob([files[name]], { type });
    const load = (name) => import(URL.createObjectURL(blob(name, "text/javascript")));
    self.fetch = async (file) => {
      const name = String(file).split("/").pop();
      if (!files[name]) throw new TypeError("The page fetches nothing for Python.");
      return new Response(blob(name, name.endsWith(".wasm") ? "application/wasm" : ""));
    };
    const { loadPyodide } = await load("pyodide.mjs");
    python = await loadPyodide({
      indexURL: address,
      createPyodideModule: (await load("pyodide.asm.mjs")).default,
      env: { MINI_ML_LAB_DATA: "/course/lab_data" },
    });
    python.setStdin({ error: true });
    python.unpackArchive(await files["wheels.zip"].arrayBuffer(), "zip", { extractDir: "/course" });
    python.unpackArchive(await files["course.zip"].arrayBuffer(), "zip", { extractDir: "/course" });
    python.runPython("import sys; sys.path.append('/course'); import mini_ml_book.browser.cells");
  },

  /** Call a function of mini_ml_book.browser. Its first argument sends an output to the page. */
  call({ name, values }, send) {
    const result = python.pyimport(`mini_ml_book.browser.${name}`)(send, ...values);
    if (!result?.toJs) return result;
    const copy = result.toJs({ dict_converter: Object.fromEntries });
    result.destroy();
    return copy;
  },
};

self.onmessage = async ({ data, ports: [port] }) => {
  try {
    const send = (output) => port.postMessage({ output: JSON.parse(output) });
    port.postMessage({ result: await actions[data.action](data, send) });
  } catch (error) {
    port.postMessage({ failure: String(error?.message ?? error) });
  }
};

// Pyodide does not fail when its WebAssembly cannot start: it warns, and waits for ever.
console.warn = (warning) => warning instanceof Error && self.reportError(warning);
