import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { inspect } from '../../../web/inspect/index.js';
import { inspectPaths } from '../../../web/inspect/node.js';
import {
  getCorpusPath,
  getWarningCodes,
  LOGS_AND_BINARIES,
  readCorpusBytes,
  readExpectedRecords,
  serializeKernels,
} from './corpus.js';

const WARNINGS = {
  'amd/text/remarks-clang22-symbolic.log': ['symbolic'],
  'intel/binary/patch-tokens.bin': ['unsupported', 'no-kernels'],
  'derived/cut-before-used.log': ['cut-off'],
  'derived/cut-mid-number.log': ['cut-off'],
};

for (const name of LOGS_AND_BINARIES.filter((name) => !name.startsWith('ambiguous/'))) {
  test(`${name} yields its records as bytes, as a Blob, gzipped and by path`, async () => {
    const [bytes, expected] = [readCorpusBytes(name), readExpectedRecords(name)];
    const results = [
      inspect(bytes),
      inspect(new Blob([bytes])),
      inspect(gzipSync(bytes)),
      inspectPaths(getCorpusPath(name)),
    ];
    for (const result of await Promise.all(results)) {
      assert.deepEqual(serializeKernels(result.kernels), expected);
      assert.deepEqual(
        getWarningCodes(result),
        WARNINGS[name] ?? (expected.length ? [] : ['no-kernels']),
      );
      assert.ok(result.kernels.every((record) => !('uncertain' in record)));
    }
  });
}

test('interleaved reports give a warning, and every record not marked uncertain is correct', async () => {
  const name = 'ambiguous/interleaved.log';
  const result = await inspect(readCorpusBytes(name));
  const certain = serializeKernels(result.kernels.filter((record) => !record.uncertain));
  assert.deepEqual(getWarningCodes(result), ['interleaved']);
  assert.ok(certain.length >= 4);
  assert.deepEqual(
    certain.filter((record) => !readExpectedRecords(name).includes(record)),
    [],
  );
});

for (const [name, advice] of Object.entries({
  'nvidia/binary/cuda13-ptx-only.fatbin': /only PTX.*-arch=sm_/,
  'nvidia/binary/cuda13-lto-only.o': /link-time optimisation.*-Xnvlink -v/,
  'nvidia/binary/cuda13-rdc-callee.o': /no __global__ function/,
  'nvidia/text/ptxas-cuda13-no-kernel.log': /no __global__ function/,
  'amd/binary/clang22-rdc-bitcode-only.o': /only bitcode.*-fgpu-rdc/,
  'src/kernels.cu': /-Xptxas -v.*-Rpass-analysis=kernel-resource-usage/,
})) {
  test(`${name} gets a warning that explains why it has no kernels`, async () => {
    assert.match((await inspect(readCorpusBytes(name))).warnings[0].message, advice);
  });
}
