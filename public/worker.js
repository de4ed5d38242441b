// Runs the engine in a Web Worker. The first message is its compiled module.
// scripts/site.sh puts Go's wasm_exec.js in front of this file.

/** @param {MessageEvent<WebAssembly.Module>} event */
async function runEngine({ data: module }) {
  const go = new Go();
  await go.run(await WebAssembly.instantiate(module, go.importObject));
  throw new Error("it exited");
}

// reportError reaches the page as the worker's error event; a rejection would not.
addEventListener("message", (event) => runEngine(event).catch(reportError), { once: true });
