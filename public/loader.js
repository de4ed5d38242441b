// Downloads the WebAssembly modules and starts the page. scripts/site.sh
// puts Go's wasm_exec.js and vugu's renderer in front of this file.

const assets = /** @type {Record<"page" | EngineName | "worker", string>} */ (document.currentScript?.dataset);
const embedded = location.search === "?embed" && parent !== window;

/** The offline page holds the script as data, but a module can only be sent to a worker of the same origin. */
const workerURL = assets.worker.startsWith("data:")
  ? URL.createObjectURL(new Blob([atob(assets.worker.split(",")[1])], { type: "text/javascript" }))
  : assets.worker;

/** The share of each module that has arrived. */
const arrived = { page: 0, engine: 0, methods: 0 };

/**
 * A module's address changes with its content, so any cached copy will do.
 * @param {"page" | EngineName} name
 */
async function fetchModule(name) {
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
  return response.body.pipeThrough(counter);
}

/** @param {ReadableStream} stream */
const readAll = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());

/**
 * Shows how much has arrived, until some work has ended.
 * @param {Promise<unknown>} work
 * @param {() => void} show
 */
function showProgress(work, show) {
  const timer = setInterval(show, 150);
  Promise.allSettled([work]).then(() => clearInterval(timer));
}

// Plain file servers do not compress wasm. So the page's module comes gzipped,
// the engine's as a difference from it, and that of the other methods as a
// difference from the engine's. The page's module can undo a difference.
const pageBytes = fetchModule("page").then((body) =>
  readAll(body.pipeThrough(new DecompressionStream("gzip"))),
);
const page = pageBytes.then((bytes) => WebAssembly.compile(bytes));

/**
 * @param {EngineName} name
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
async function unpack(name) {
  const [delta, base] = await Promise.all([
    fetchModule(name).then(readAll),
    name === "engine" ? pageBytes : unpack("engine"),
  ]);
  /** @type {WorkerStart} */
  const start = { module: await page, unpackJob: { delta, base } };
  const worker = new Worker(workerURL);
  const unpacked = new Promise((resolve, reject) => {
    worker.onmessage = (event) => resolve(event.data);
    worker.onerror = () => reject(new Error("its download could not be unpacked"));
    worker.postMessage(start);
  });
  return unpacked.finally(() => worker.terminate());
}

/** @param {EngineName} name */
const compile = async (name) => WebAssembly.compile(await unpack(name));

/**
 * The compiled modules, kept so that a new worker starts at once.
 * @type {{engine: Promise<WebAssembly.Module>, methods?: Promise<WebAssembly.Module>}}
 */
const compiled = { engine: compile("engine") };

/** @type {typeof planfront.spawnEngine} */
function spawnEngine(name, receive) {
  /** @type {(kind: string, text: string) => void} */
  const tell = (kind, text) => receive({ kind, body: new TextEncoder().encode(text) });
  const worker = new Worker(workerURL);
  worker.onmessage = (event) => receive(event.data);
  worker.onerror = (event) => tell("crashed", event.message ?? "its script did not load");
  const engine = compiled[name]?.catch(() => compile(name)) ?? compile(name);
  compiled[name] = engine;
  showProgress(engine, () => tell("loading", String(arrived[name])));
  engine.then((module) => worker.postMessage({ module })).catch((error) => tell("crashed", error.message));
  return worker;
}

/** @type {typeof planfront.download} */
function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Any page may embed this one, and nothing that it is told is secret from that page.
 * @param {FrameMessage} message
 */
const tellHost = (message) => parent.postMessage(message, "*");

/** @returns {Promise<Embed>} */
function meetHost() {
  const root = document.documentElement;
  root.classList.add("framed");
  new ResizeObserver(() =>
    tellHost({ type: "height", height: Math.ceil(root.getBoundingClientRect().height) }),
  ).observe(root);
  return new Promise((resolve) => {
    addEventListener("message", (/** @type {MessageEvent<HostMessage>} */ { source, data }) => {
      if (source !== parent) return;
      if (data.type === "theme") root.dataset.theme = data.dark ? "dark" : "light";
      if (data.type === "open") {
        resolve({ ...data, selected: (index, planJSON) => tellHost({ type: "selected", index, planJSON }) });
      }
    });
    tellHost({ type: "listening" });
  });
}

async function runPage() {
  const bar = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));
  showProgress(page, () => Object.assign(bar, { value: arrived.page }));
  Promise.allSettled([page, compiled.engine]).then(() => embedded && tellHost({ type: "downloaded" }));
  globalThis.planfront = { embed: embedded ? await meetHost() : undefined, spawnEngine, download };
  const go = new Go();
  await go.run(await WebAssembly.instantiate(await page, go.importObject));
  throw new Error("the page exited");
}

// The editors stay on the page, so that no text is lost.
runPage().catch((error) => {
  const alert = Object.assign(document.createElement("p"), { className: "alert fatal", role: "alert" });
  alert.textContent = `Planfront stopped: ${error.message}. Reload to try again.`;
  document.querySelector(".splash")?.remove();
  document.body.prepend(alert);
});
