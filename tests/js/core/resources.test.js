// Memory and start-up, each measured in a separate process.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { occupancyBatch, occupancyCurve, occupancyGrid } from 'gpu-occupancy';
import { assertThrowsCode } from '../support/assertions.js';
import { ROOT } from '../support/native.js';

const runProgram = (program) =>
  execFileSync(process.execPath, ['--expose-gc', '--input-type=module', '--eval', program], {
    cwd: ROOT,
    encoding: 'utf8',
  }).trim();

test('a million calls, and thousands of names and custom devices, do not grow memory', () => {
  const growth = runProgram(`
    import { advise, occupancy } from 'gpu-occupancy';
    function measureMemoryAfter(first, calls) {
      for (let i = first; i < first + calls; i++) {
        const kernel = { blockSize: 1 + (i % 1024), registers: i % 255, dynamicShared: i % 99991 };
        occupancy('H100', kernel);
        if (i % 100) continue;
        advise({ arch: 'gfx942', computeUnits: i + 1 }, kernel);
        occupancy('gfx942:' + i, kernel);
      }
      gc();
      gc(); // Buffers are released only by the second.
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    }
    const before = measureMemoryAfter(0, 102400);
    console.log(measureMemoryAfter(102400, 1024000) - before);`);
  assert.ok(Number(growth) < 2 ** 21, `grew by ${growth} bytes`);
});

test('too many points are rejected before anything is read or allocated', () => {
  const createUnreadableArray = (length) =>
    new Proxy([], { get: (_, key) => (key === 'length' ? length : assert.fail(`read ${key}`)) });
  const [side, column] = [createUnreadableArray(2 ** 15 + 1), createUnreadableArray(2 ** 30 + 1)];
  const limit = /1,073,741,824/;
  const axes = { blockSize: side, dynamicShared: side };
  assertThrowsCode(() => occupancyGrid('sm_90', {}, axes), 'too-large', limit);
  assertThrowsCode(() => occupancyBatch('sm_90', {}, { blockSize: column }), 'too-large', limit);
});

test('the curves of the finest custom device are not truncated', () => {
  const device = { arch: 'sm_80', maxThreadsPerBlock: 4096, sharedUnitBytes: 1, warpSize: 1 };
  assert.equal(occupancyCurve(device, {}, 'blockSize').length, 4096);
  assert.equal(occupancyCurve(device, { blockSize: 1 }, 'dynamicShared').at(-1).value, 166913);
});

test('importing compiles nothing, and a blocked compiler is a coded error with a remedy', () => {
  const printed = runProgram(`
    const { Module } = WebAssembly;
    let bytes;
    WebAssembly.Module = function (source) {
      bytes = source;
      throw new WebAssembly.CompileError('blocked');
    };
    const { occupancy, useWasmModule } = await import('gpu-occupancy');
    console.log(bytes === undefined);
    try {
      occupancy('sm_80', { blockSize: 256 });
    } catch (error) {
      console.log(error.code, error.message.includes('wasm-unsafe-eval'));
    }
    useWasmModule(new Module(bytes));
    console.log(occupancy('sm_80', { blockSize: 256 }).blocksPerSm);`);
  assert.equal(printed, 'true\nwasm-blocked true\n8');
});
