// The Worker's entry, in place of the one that syumai/workers generates. The
// API is all in Go; this adds what a WebAssembly program cannot do for itself:
// share an isolate's 128 MB with other requests, and answer for its own crash.

import "./wasm_exec.js";
import { createRuntimeContext, loadModule } from "./runtime.mjs";

// As in httpapi.EdgeLimits.
const bodyBytes = 2 << 20;
const memoryBytes = 104 << 20;

/** @type {typeof import("./wasm_exec.js").Go} */
const Go = Reflect.get(globalThis, "Go");

class OutOfMemory extends Error {}

/** A Go program that is stopped when it outgrows its memory, and reports how it died. */
class Program extends Go {
  /** @param {(cause: unknown) => void} died */
  constructor(died) {
    super();
    this.died = died;
    this.exit = (/** @type {number} */ code) => died(new Error(`exit status ${code}`));
    // Go calls this each time its memory has grown, before it uses the new pages.
    const grown = this.importObject.gojs["runtime.resetMemoryDataView"];
    this.importObject.gojs["runtime.resetMemoryDataView"] = (stack) => {
      grown(stack);
      if (this.mem.byteLength > memoryBytes) throw new OutOfMemory();
    };
  }

  _resume() {
    try {
      super._resume();
    } catch (cause) {
      this.exited = true;
      this.died(cause);
      throw cause;
    }
  }
}

/**
 * Returns the request with its body in memory, cut off once it is past the limit.
 * @param {Request} request
 */
async function received(request) {
  if (!request.body) return request;
  /** @type {BlobPart[]} */
  const chunks = [];
  let size = 0;
  for await (const chunk of request.body.values({ preventCancel: true })) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > bodyBytes) break;
  }
  const bytes = await new Blob(chunks).bytes();
  // Unlike the runtime's own streams, this one is read without yielding to other requests.
  const body = new ReadableStream({
    start(stream) {
      if (size) stream.enqueue(bytes);
      stream.close();
    },
  });
  return new Request(request, { body });
}

/**
 * Runs a new program on a request. It waits for no network, so no other
 * request's program starts before this one has ended.
 * @param {Request} request
 * @param {{ env: object, ctx: object }} context
 * @param {(cause: unknown) => void} died
 */
async function answer(request, context, died) {
  const program = new Program(died);
  const binding = /** @type {{ handleRequest(request: Request): Promise<Response> }} */ ({});
  const module = await loadModule();
  await new Promise((ready) => {
    const instance = new WebAssembly.Instance(module, { ...program.importObject, workers: { ready } });
    program.run(instance, createRuntimeContext({ ...context, binding })).catch(died);
  });
  const response = await binding.handleRequest(request);
  return new Response(response.body && (await response.arrayBuffer()), response);
}

/**
 * @param {number} status
 * @param {string} code
 * @param {string} message
 */
function failure(status, code, message) {
  return Response.json(
    { error: { code, message } },
    { status, headers: { "Access-Control-Allow-Origin": "*" } },
  );
}

export default {
  /**
   * @param {Request} request
   * @param {object} env
   * @param {object} ctx
   */
  async fetch(request, env, ctx) {
    const whole = await received(request);
    try {
      return await new Promise((resolve, reject) =>
        answer(whole, { env, ctx }, reject).then(resolve, reject),
      );
    } catch (cause) {
      if (cause instanceof OutOfMemory) {
        const message = `the request needs more than the memory_bytes limit of ${memoryBytes}; use the command line`;
        return failure(422, "limit_exceeded", message);
      }
      console.error(cause);
      return failure(
        500,
        "internal",
        "a fault in Planfront stopped this request; the server's log has the cause",
      );
    }
  },
};
