// A Web Worker that does one job: it runs an engine's module, or unpacks a module.
// scripts/site.sh puts Go's wasm_exec.js in front of this file.

import { decompress } from "fzstd";

/** @param {WebAssembly.Module} module */
async function run(module) {
  const go = new Go();
  await go.run(await WebAssembly.instantiate(module, go.importObject));
  throw new Error("it exited");
}

/**
 * Answers with the last of the modules that wasm/pack has packed in this order.
 * @param {ArrayBuffer[]} packs
 */
async function unpack(packs) {
  const sizes = packs.map((pack) => new DataView(pack).getUint32(0, true));
  const lastBlock = Uint8Array.of(1, 0, 0); // an empty one, which ends the stream
  const stream = await new Blob([...packs.map((pack) => pack.slice(4)), lastBlock]).arrayBuffer();
  const modules = new Uint8Array(sizes.reduce((sum, size) => sum + size));
  decompress(new Uint8Array(stream), modules);
  const module = modules.slice(-sizes[sizes.length - 1]);
  postMessage(module, { transfer: [module.buffer] });
}

/** @param {MessageEvent<WorkerJob>} event */
function start({ data }) {
  // reportError reaches the page as the worker's error event; a rejection would not.
  ("packs" in data ? unpack(data.packs) : run(data.module)).catch(reportError);
}
addEventListener("message", start, { once: true });
