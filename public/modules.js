// Downloads and compiles the WebAssembly modules, and starts the workers that run them.

const assets = /** @type {Record<ModuleName | "worker", string>} */ (document.currentScript?.dataset);

/**
 * The order of wasm/pack's stream: a module needs the packs of those before it.
 * @type {ModuleName[]}
 */
const order = ["page", "engine", "methods"];

/** The offline page holds the script as data, but a module can only be sent to a worker of the same origin. */
const workerURL = assets.worker.startsWith("data:")
  ? URL.createObjectURL(new Blob([atob(assets.worker.split(",")[1])], { type: "text/javascript" }))
  : assets.worker;

/** The share of each pack that has arrived. */
const arrived = { page: 0, engine: 0, methods: 0 };

/**
 * Remembers a module's promise, unless that fails.
 * @template T
 * @param {(name: ModuleName) => Promise<T>} work
 */
function once(work) {
  /** @type {Map<ModuleName, Promise<T>>} */
  const started = new Map();
  return (/** @type {ModuleName} */ name) => {
    const promise = started.get(name) ?? work(name);
    started.set(name, promise);
    promise.catch(() => started.delete(name));
    return promise;
  };
}

/** A pack's address changes with its content, so any cached copy will do. */
const download = once(async (name) => {
  const url = assets[name];
  let response = await fetch(url, { cache: "force-cache" });
  if (!response.ok) response = await fetch(url, { cache: "reload" }); // the cache keeps failures too
  if (!response.ok || !response.body) throw new Error(`status ${response.status} for ${url}`);
  const size = Number(response.headers.get("Content-Length")) || Number.POSITIVE_INFINITY;
  arrived[name] = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      arrived[name] += chunk.length / size;
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
});

/** Compiled modules are kept, so that a new worker starts at once. */
export const compile = once(async (name) => {
  /** @type {WorkerJob} */
  const job = { packs: await Promise.all(order.slice(0, order.indexOf(name) + 1).map(download)) };
  const worker = new Worker(workerURL);
  const unpacked = new Promise((resolve, reject) => {
    worker.onmessage = (event) => resolve(event.data);
    worker.onerror = () => reject(new Error("its download could not be unpacked"));
    worker.postMessage(job);
  });
  return WebAssembly.compile(await unpacked.finally(() => worker.terminate()));
});

/**
 * Compiles a module, and meanwhile shows how much of it has arrived.
 * @param {ModuleName} name
 * @param {(share: number) => void} show
 */
export function compileWithProgress(name, show) {
  const timer = setInterval(() => show(arrived[name]), 150);
  return compile(name).finally(() => clearInterval(timer));
}

/** @type {typeof planfront.spawnEngine} */
export function spawnEngine(name, receive) {
  /** @type {(kind: string, text: string) => void} */
  const tell = (kind, text) => receive({ kind, body: new TextEncoder().encode(text) });
  const worker = new Worker(workerURL);
  worker.onmessage = (event) => receive(event.data);
  worker.onerror = (event) => tell("crashed", event.message ?? "its script did not load");
  compileWithProgress(name, (share) => tell("loading", String(share)))
    .then((module) => worker.postMessage({ module }))
    .catch((error) => tell("crashed", error.message));
  return worker;
}
