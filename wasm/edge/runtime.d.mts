// The runtime of syumai/workers, which the build puts beside worker.mjs.

export function loadModule(): Promise<WebAssembly.Module>;
export function createRuntimeContext(parts: { env: object; ctx: object; binding: object }): object;
