// Under the "external-core" condition a bundle leaves the module out, and its user calls useWasmModule.
export const getWasmBytes = () => new Uint8Array();
