// Wraps the built Worker to report its WebAssembly memory, which local workerd
// does not limit. A response's header Wasm-Bytes is the size that its program's
// memory reached, and Wasm-Programs the most programs that have run at once.

// @ts-expect-error: the Worker is beside this file only in workerd's configuration.
import worker from "./worker.mjs";

/** @typedef {{ memory?: WebAssembly.Memory }} Flight */

/** @type {Set<Flight>} */
const running = new Set();
let most = 0;

// Each request's env carries its Flight to the point where its program starts.
const { prototype } = Reflect.get(globalThis, "Go");
const run = prototype.run;
/**
 * @param {WebAssembly.Instance} instance
 * @param {{ env: { flight: Flight } }} context
 */
prototype.run = function (instance, context) {
  context.env.flight.memory = /** @type {WebAssembly.Memory} */ (instance.exports.mem);
  most = Math.max(most, running.add(context.env.flight).size);
  return run.call(this, instance, context);
};

export default {
  /**
   * @param {Request} request
   * @param {object} env
   * @param {object} context
   */
  async fetch(request, env, context) {
    /** @type {Flight} */
    const flight = {};
    const response = await worker.fetch(request, { ...env, flight }, context);
    running.delete(flight);
    response.headers.set("Wasm-Bytes", String(flight.memory?.buffer.byteLength));
    response.headers.set("Wasm-Programs", String(most));
    return response;
  },
};
