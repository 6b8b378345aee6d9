// The installed package in runtimes without a DOM, or that forbid compiling WebAssembly.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CALL_SOURCE, projectDirectory, runScript } from './consumer.js';

test('gpu-occupancy/element is safe to import on a server', async () => {
  const stdout = await runScript(
    projectDirectory,
    `import { GpuOccupancy } from 'gpu-occupancy/element';
    console.log(typeof GpuOccupancy, typeof window, typeof document);`,
  );
  assert.equal(stdout, 'function undefined undefined');
});

test('gpu-occupancy/svg renders without a DOM', async () => {
  const stdout = await runScript(
    projectDirectory,
    `import { curveSvg } from 'gpu-occupancy/svg';
    console.log(curveSvg('H100', { blockSize: 128, registers: 168 }));`,
  );
  assert.match(stdout, /^<svg .*18\.75%.*<\/svg>$/s);
});

test('useWasmModule accepts core.wasm where compiling from bytes is forbidden', async () => {
  // V8 rejects compilation in this context, as it does in edge runtimes.
  const stdout = await runScript(
    projectDirectory,
    `import { readFileSync } from 'node:fs';
    import { runInNewContext } from 'node:vm';
    const core = new WebAssembly.Module(readFileSync(new URL(import.meta.resolve('gpu-occupancy/core.wasm'))));
    globalThis.WebAssembly = runInNewContext('WebAssembly', {}, { contextCodeGeneration: { wasm: false } });

    const { occupancy, useWasmModule } = await import('gpu-occupancy');
    try { ${CALL_SOURCE}; } catch ({ code }) { console.log(code); }
    useWasmModule(core);
    console.log(${CALL_SOURCE}.blocksPerSm);`,
  );
  assert.equal(stdout, 'wasm-blocked\n3');
});
