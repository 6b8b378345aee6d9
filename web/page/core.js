// As a separate file the core is smaller, is fetched once for all threads, and compiles asynchronously.

/** @type {WebAssembly.Module} For `useWasmModule`, once `fetchCore` has finished. */
export let coreModule;

export async function fetchCore() {
  const response = await fetch(new URL('core.wasm', import.meta.url));
  if (!response.ok) throw new Error(`core.wasm: the server returned status ${response.status}`);
  coreModule = await WebAssembly.compile(await response.arrayBuffer());
}
