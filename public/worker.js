// Runs a Go module in a Web Worker: the engine or, to unpack that, the page's.
// scripts/site.sh puts Go's wasm_exec.js in front of this file.

/** @param {MessageEvent<WorkerStart>} event */
async function runModule({ data }) {
  globalThis.unpackJob = data.unpackJob;
  const go = new Go();
  await go.run(await WebAssembly.instantiate(data.module, go.importObject));
  throw new Error("it exited");
}

// reportError reaches the page as the worker's error event; a rejection would not.
addEventListener("message", (event) => runModule(event).catch(reportError), { once: true });
