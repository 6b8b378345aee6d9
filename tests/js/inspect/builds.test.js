// What a build's log or directory reports beyond each kernel's own resource usage.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from '../../../web/inspect/index.js';
import { createArchive } from './containers.js';
import {
  createFile,
  getWarningCodes,
  readCorpusBytes,
  readCorpusText,
  readExpectedRecords,
  serializeKernels,
} from './corpus.js';

const inspectCase = (name, options) => inspect(readCorpusBytes(`cases/${name}`), options);
const mapByName = ({ kernels }, getValue) =>
  Object.fromEntries(kernels.map((record) => [record.displayName.split('(')[0], getValue(record)]));
const getSpills = ({ reported }) => reported.spillStores;
const isUnlinked = ({ reported }) => reported.unlinked;
const readWithoutTimes = (name) =>
  readCorpusText(`cases/${name}`).replace(/.*Compile time.*\n/g, '');
const REPORT = "Compiling entry function 'k' for 'sm_90'\nUsed 32 registers, used 1 barriers";

test("a function's spills count for the kernel that it was compiled with, and no other", async () => {
  for (const log of [readCorpusText('cases/calls.log'), readWithoutTimes('calls.log')]) {
    const result = await inspect(log);
    assert.deepEqual(mapByName(result, getSpills), {
      pr: 0,
      rec: 20,
      alone: 0,
      second: 0,
      top: 748,
    });
    const { reported, kernel } = result.kernels.at(-1);
    assert.deepEqual(
      [reported.spillLoads, reported.calleeSpills, kernel.hasSpills],
      [952, 748, true],
    );
    assert.deepEqual(result.warnings, []);
  }
});

test('separately compiled functions are matched to their callers by stack size', async () => {
  for (const log of [readCorpusText('cases/rdc-spill.log'), readWithoutTimes('rdc-spill.log')]) {
    const linked = await inspect(log);
    assert.deepEqual([mapByName(linked, getSpills), linked.warnings], [{ top: 780 }, []]);
  }
  const debug = await inspectCase('calls-debug.log');
  assert.deepEqual(mapByName(debug, getSpills), { top: 4, second: 4, alone: 0, rec: 0, pr: 0 });
  assert.ok(!debug.kernels.some(isUnlinked));
});

test('in AMD assembly, a kernel has the spills of the function that it calls', async () => {
  const text = readCorpusText('cases/amd-callee.s.gz');
  const bytes = [...text.matchAll(/(\d+)-byte Folded Spill/g)].reduce((sum, [, n]) => sum + +n, 0);
  const [{ reported, kernel }] = (await inspect(text)).kernels;
  assert.deepEqual([reported.vgprSpills, kernel.hasSpills], [bytes / 4, true]);
  const [other] = (await inspect(text.replaceAll('_Z5heavyPf@', 'light@'))).kernels;
  assert.equal(other.reported.vgprSpills, 0);
});

test('values from before the device link are marked, until the link is read too', async () => {
  const logs = ['rdc.log', 'calls-rdc.log'].flatMap((name) => [
    readCorpusText(`cases/${name}`),
    readWithoutTimes(name),
  ]);
  for (const log of logs) {
    const result = await inspect(log);
    assert.ok(result.kernels.length && result.kernels.every(isUnlinked));
    assert.deepEqual(getWarningCodes(result), ['unlinked']);
  }
  const [compileLog] = readCorpusText('nvidia/text/ptxas-nvlink-cuda13-sm90.log').split('nvlink');
  const program = 'nvidia/binary/cuda13-rdc-app';
  const both = await inspect([compileLog, readCorpusBytes(program)]);
  assert.deepEqual(
    [serializeKernels(both.kernels), both.warnings],
    [readExpectedRecords(program), []],
  );
});

test('a log that ends where shared memory could follow gets a warning', async () => {
  for (const [ending, codes] of [
    ['', ['cut-off']],
    [', 8 bytes cumulative stack size', ['cut-off']],
    ['\n', []],
    [', 45000 bytes smem', []],
    [', 372 bytes cmem[0]', []],
  ]) {
    const result = await inspect(REPORT + ending);
    assert.deepEqual([result.kernels.length, getWarningCodes(result)], [1, codes], ending);
  }
});

test('a failed build is distinguished from one that only mentions errors', async () => {
  const getCodesAfterLine = async (line) => getWarningCodes(await inspect(`${REPORT}\n${line}\n`));
  for (const line of [
    'a.cu(3): error: identifier "x" is undefined',
    'C:\\src\\a.cu(3): error : identifier "x" is undefined [C:\\a.vcxproj]',
    "a.cpp(7,1): error C2065: 'x': undeclared identifier",
    'a.hip:1:10: fatal error: x.h: No such file or directory',
    "nvcc fatal   : Unsupported gpu architecture 'compute_20'",
    'ptxas /tmp/a.ptx, line 5; error   : Unknown symbol',
    "nvlink error   : Undefined reference to '_Z1fv' in 'a.o'",
    '2 errors detected in the compilation of "a.cu".',
    'collect2: error: ld returned 1 exit status',
    'gmake[2]: *** [CMakeFiles/a.dir/build.make:76: a.o] Killed',
    '#8 3.141 ninja: build stopped: subcommand failed.',
  ]) {
    assert.deepEqual(await getCodesAfterLine(line), ['build-failed'], line);
  }
  for (const line of [
    '   12 |   printf("CUDA: error: %s", message);',
    'make: [Makefile:9: clean] Error 1 (ignored)',
    'max error: 0.0001',
    '0 errors generated, 3 errors expected',
    'build.rs: error: ptxas info    : 0 bytes gmem',
    'nvcc -Werror all-warnings error.cu',
  ]) {
    assert.deepEqual(await getCodesAfterLine(line), [], line);
  }
});

test('an error that reports a size yields a record', async () => {
  for (const [line, name, reported] of [
    [
      "ptxas error   : Entry function 'k' uses too much shared data (0xd200 bytes, 0xc000 max)",
      'k',
      { staticShared: 53760, exceededLimit: 49152 },
    ],
    [
      "ptxas error   : Entry function 'k' uses too much shared data (0x4000 bytes + 0x10 bytes system, 0x4000 max)",
      'k',
      { staticShared: 16400, exceededLimit: 16384 },
    ],
    [
      "lld: error: local memory (73728) exceeds limit (65536) in function 'k'",
      'k',
      { staticShared: 73728, exceededLimit: 65536 },
    ],
    [
      'OutOfResources: out of resource: shared memory, Required: 122880, Hardware limit: 101376. ',
      null,
      { dynamicShared: 122880, exceededLimit: 101376 },
    ],
  ]) {
    const { kernels } = await inspect(`${line}\n${line}\n`);
    assert.equal(kernels[0].kernel.isTriton, name ? undefined : true);
    assert.deepEqual(
      kernels.map((record) => [record.name, record.reported]),
      [[name, reported]],
    );
  }
});

test('a size error and the report after it merge into one record', async () => {
  const getExceededLimit = ({ reported }) => reported.exceededLimit;
  const [nvidia, amd] = [
    await inspectCase('too-large.log'),
    await inspectCase('too-large-amd.log'),
  ];
  assert.deepEqual(mapByName(nvidia, getExceededLimit), { ok: undefined, big: 49152 });
  assert.deepEqual(mapByName(amd, getExceededLimit), { k1: undefined, big: 65536 });
  for (const result of [nvidia, amd]) {
    assert.deepEqual([result.kernels.length, getWarningCodes(result)], [2, ['build-failed']]);
  }
});

test("both formats of IGC's spill warning yield a record", async () => {
  const usage = 'compiled SIMD16 allocated 128 regs and spilled around 42';
  const { kernels } = await inspect(
    `warning: kernel _ZTS4Blur  ${usage}\n[bmg-g21] warning: in kernel 'ns::Sum<int, 4>': ${usage}\n`,
  );
  assert.deepEqual(
    kernels.map(({ displayName }) => displayName),
    ['Blur', 'ns::Sum<int, 4>'],
  );
  assert.deepEqual(kernels[0].reported, { grfMode: 128, subGroupSize: 16, grfSpills: 42 });
  assert.deepEqual(kernels[0].kernel, { grfMode: 128, subGroupSize: 16, hasSpills: true });
});

test('kernels with the same name and resource usage are counted in copies', async () => {
  const { kernels } = await inspect(`${REPORT}\n${REPORT}\n${REPORT.replace('32', '40')}\n`);
  assert.deepEqual(
    kernels.map(({ copies }) => copies),
    [2, undefined],
  );
});

test('a kernel in an object and in its archive counts once, and two objects stay separate', async () => {
  const name = 'nvidia/binary/cuda13-host.o';
  const [object, count] = [readCorpusBytes(name), readExpectedRecords(name).length];
  const result = await inspect([
    createFile('a.o', object),
    createFile('liba.a', createArchive(object)),
  ]);
  assert.deepEqual(
    result.kernels.map(({ file }) => file),
    Array(count).fill('liba.a'),
  );
  assert.deepEqual(result.warnings, []);
  assert.equal((await inspect([object, object])).kernels.length, 2 * count);
});
