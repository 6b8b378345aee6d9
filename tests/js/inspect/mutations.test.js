// What libFuzzer does not reach: the JavaScript parsers, and the entire path from bytes to records.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { inspect } from '../../../web/inspect/index.js';
import { PROFILE_BINARIES, PROFILE_TEXTS } from '../profiles/mutation-samples.js';
import { readCorpusBytes, readCorpusText } from './corpus.js';

const RUNS = Number(process.env.MUTATION_RUNS ?? 200);
const readHead = (name, lines) =>
  readCorpusText(`profiles/transformer.${name}.gz`).split('\n').slice(0, lines).join('\n');

const { deviceProperties, traceEvents } = JSON.parse(
  readCorpusText('profiles/transformer.pt.trace.json.gz'),
);
const trace = {
  deviceProperties,
  traceEvents: traceEvents.filter(({ cat }) => cat === 'kernel').slice(1, 2),
};

const TEXTS = {
  ...PROFILE_TEXTS,
  'Nsight text': readHead('ncu.txt', 90),
  'Nsight CSV': readHead('ncu.csv', 32).replace(/"void native.*T3\)"/g, '"k"'),
  'Nsight raw CSV': readHead('ncu-raw.csv', 4),
  'a trace': JSON.stringify(trace),
  "Triton's metadata": readCorpusText('profiles/triton/m64-n64-k32-w4-s2/matmul.json'),
};
const INVALID_TOKENS = [
  '',
  '0',
  '-1',
  '0.5',
  '1e999',
  '99999999999',
  'null',
  '{}',
  '[]',
  '"',
  '"x"',
  '\n',
  ',',
  '__proto__',
  '4294967295',
  '{"toString":0}',
];

/** Nothing is thrown, and every value is one that `occupancy` accepts. */
async function assertValidResult(input) {
  const { kernels, warnings } = await inspect(input);
  assert.ok(kernels.length || warnings.length);
  for (const value of kernels.flatMap(({ kernel }) => Object.values(kernel).flat())) {
    assert.ok(
      typeof value === 'boolean' || (Number.isInteger(value) && value >= 0 && value < 2 ** 32),
      String(value),
    );
  }
}

const generateMutations = (valueArbitrary) =>
  fc.array(fc.tuple(fc.noBias(fc.nat()), valueArbitrary), { minLength: 1, maxLength: 8 });

for (const [format, text] of Object.entries(TEXTS)) {
  test(`${format} with tokens replaced yields a valid result`, () => {
    const cubin = readCorpusBytes('profiles/triton/m64-n64-k32-w4-s2/matmul.cubin');
    const property = fc.asyncProperty(
      generateMutations(fc.constantFrom(...INVALID_TOKENS)),
      (replacements) => {
        const tokens = text.split(/([\w.]+)/);
        for (const [index, token] of replacements) tokens[index % tokens.length] = token;
        return assertValidResult([tokens.join(''), cubin]);
      },
    );
    return fc.assert(property, { seed: 1, numRuns: RUNS });
  });
}

const BINARIES = {
  ...PROFILE_BINARIES,
  'a fatbin': readCorpusBytes('nvidia/binary/cuda13-zstd.fatbin'),
  'an offload bundle': readCorpusBytes('amd/binary/clang22-compressed-v3.hipfb'),
};

for (const [format, original] of Object.entries(BINARIES)) {
  test(`${format} with bytes replaced yields a valid result`, () => {
    const property = fc.asyncProperty(generateMutations(fc.nat(255)), (replacements) => {
      const bytes = Buffer.from(original);
      for (const [index, byte] of replacements) bytes[index % bytes.length] = byte;
      return assertValidResult(new Blob([bytes]));
    });
    return fc.assert(property, { seed: 1, numRuns: RUNS });
  });
}
