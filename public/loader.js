// Downloads the two WebAssembly modules and starts the page. scripts/site.sh
// puts Go's wasm_exec.js and vugu's renderer in front of this file.

const assets = /** @type {Record<"page" | "engine" | "worker", string>} */ (document.currentScript?.dataset);
const embedded = location.search === "?embed" && parent !== window;

/**
 * Plain file servers do not compress wasm, so the modules come gzipped. Their
 * addresses change with their content, so any cached copy will do.
 * @param {string} url
 * @param {(share: number) => void} onProgress
 */
async function compile(url, onProgress) {
  let response = await fetch(url, { cache: "force-cache" });
  if (!response.ok) response = await fetch(url, { cache: "reload" }); // the cache keeps failures too
  if (!response.ok || !response.body) throw new Error(`status ${response.status} for ${url}`);
  const size = Number(response.headers.get("Content-Length")) || Number.POSITIVE_INFINITY;
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      received += chunk.length;
      onProgress(received / size);
      controller.enqueue(chunk);
    },
  });
  const wasm = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(
    new Response(wasm, { headers: { "Content-Type": "application/wasm" } }),
  );
}

let engineShare = 0;
const compileEngine = () => compile(assets.engine, (share) => (engineShare = share));
/** The compiled engine, kept so that a new worker starts at once. */
let engine = compileEngine();

/** The offline page holds the script as data, but a module can only be sent to a worker of the same origin. */
const workerURL = assets.worker.startsWith("data:")
  ? URL.createObjectURL(new Blob([atob(assets.worker.split(",")[1])], { type: "text/javascript" }))
  : assets.worker;

/** @type {typeof planfront.spawnEngine} */
function spawnEngine(receive) {
  /** @type {(kind: string, text: string) => void} */
  const tell = (kind, text) => receive({ kind, body: new TextEncoder().encode(text) });
  const worker = new Worker(workerURL);
  worker.onmessage = (event) => receive(event.data);
  worker.onerror = (event) => tell("crashed", event.message ?? "its script did not load");
  const reporting = setInterval(() => tell("loading", String(engineShare)), 150);
  engine = engine.catch(compileEngine);
  engine
    .finally(() => clearInterval(reporting))
    .then((module) => worker.postMessage(module))
    .catch((error) => tell("crashed", error.message));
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
  const page = compile(assets.page, (share) => Object.assign(bar, { value: share }));
  Promise.allSettled([page, engine]).then(() => embedded && tellHost({ type: "downloaded" }));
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
