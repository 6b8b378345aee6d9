import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diagnoseErrors, readTiles } from 'gpu-occupancy/tiles';
import { isTileText } from '../../../web/tiles/detect.js';
import { assertIncludes } from '../support/assertions.js';
import { AUTOTUNE_LIST, formatTritonError, INDUCTOR_LOG } from './samples.js';

const TRITON = formatTritonError(147456, 101376);
const INDUCTOR =
  'No valid triton configs. OutOfMemoryError: out of resource: triton_mm Required: 147456 Hardware limit:101376 Reducing block sizes or `num_stages` may help.';
const EXPECTED_FIELDS = { resource: 'sharedMemory', required: 147_456, limit: 101_376 };
const diagnoseText = (text, devices) => diagnoseErrors(readTiles(text), devices);
const listArchs = (groups) => groups.flatMap(({ archs }) => archs).sort();
const formatConfigCall = (stages, warps = 8) =>
  `triton.Config({'BLOCK_M': 128, 'BLOCK_N': 256, 'BLOCK_K': 64}, num_stages=${stages}, num_warps=${warps})`;

test('every message format of the error is parsed', () => {
  const cases = [
    [TRITON, {}],
    [
      'out of resource: shared memory, Required: 147456, Hardware limit: 101376\n2024-01-01 done',
      {},
    ],
    [
      'triton.code_gen.OutOfResources: out of resource: shared memoryRequired: 147456Hardware limit: 101376',
      {},
    ],
    [`No valid triton configs. ${TRITON.replaceAll('`', '')}`, {}],
    ['Required: 147456, Hardware limit: 101376', {}],
    [`Autotuning failed with ${TRITON}`, { isHarmless: true }],
    [INDUCTOR, { kernelName: 'triton_mm' }],
    [
      `E01 [7/0] Runtime error during autotuning: \nE01 [7/0] ${TRITON}. \nE01 [7/0] Ignoring this choice.`,
      { isHarmless: true },
    ],
    [
      `Exception ${INDUCTOR} for benchmark choice TritonTemplateCaller(a.py)`,
      { kernelName: 'triton_mm', isHarmless: true },
    ],
  ];
  for (const [text, expected] of cases) {
    const { errors } = readTiles(text);
    assert.equal(errors.length, 1, text);
    assertIncludes(
      errors[0],
      { ...EXPECTED_FIELDS, kernelName: null, isHarmless: false, ...expected },
      text,
    );
    assert.ok(isTileText(text), text);
  }
});

test('the error may wrap at any column', () => {
  for (const message of [TRITON, INDUCTOR]) {
    for (let width = 7; width < message.length; width++) {
      const text = message.match(new RegExp(`.{1,${width}}`, 'g')).join('\r\n');
      assertIncludes(readTiles(text).errors[0], EXPECTED_FIELDS, text);
      assert.ok(isTileText(text), text);
    }
  }
});

test('a diagnosis lists the GPUs with the limit, and those with a sufficient limit', () => {
  const [diagnosis] = diagnoseText(TRITON);
  assertIncludes(diagnosis, { over: 46_080, suspect: null });
  assert.deepEqual(listArchs(diagnosis.gpusWithLimit), [
    'sm_120',
    'sm_121',
    'sm_86',
    'sm_88',
    'sm_89',
  ]);
  const sufficientArchs = listArchs(diagnosis.gpusWithRoom);
  assert.ok(
    ['sm_80', 'sm_90', 'gfx950'].every((arch) => sufficientArchs.includes(arch)) &&
      !sufficientArchs.includes('gfx942'),
  );
  assert.deepEqual(listArchs(diagnoseText(formatTritonError(200000, 163840))[0].gpusWithLimit), [
    'gfx950',
  ]);
  assert.deepEqual(diagnoseText(formatTritonError(999999, 12345))[0].gpusWithLimit, []);
});

test('tensor memory and thread errors are diagnosed too', () => {
  const [columns] = diagnoseText(formatTritonError(1024, 512, 'tensor memory'));
  assertIncludes(columns, { resource: 'tensorMemory', over: 512, gpusWithRoom: [] });
  assert.ok(listArchs(columns.gpusWithLimit).includes('sm_100'));
  const [{ resource, suspect }] = diagnoseText(
    `${formatTritonError(2048, 1024, 'threads')}\n${formatConfigCall(2, 32)}`,
  );
  assert.equal(resource, 'threads');
  assert.equal(suspect.alternatives[0].numWarps, 16);
});

test('the matching config gets the nearest alternatives that fit', () => {
  const [{ suspect }] = diagnoseText(`${formatConfigCall(4)}\n${TRITON}`);
  assertIncludes(suspect, { matches: true, isGuess: false, line: 1 });
  assertIncludes(suspect.alternatives[0], { numStages: 3, blockK: 64 });
});

test('the config whose prediction equals the required bytes is found in a list', () => {
  assertIncludes(diagnoseText(`${AUTOTUNE_LIST}${formatTritonError(131072, 101376)}`)[0].suspect, {
    line: 6,
    isGuess: false,
  });
});

test('a match with another input type or variant is marked as a guess', () => {
  assertIncludes(
    diagnoseText(`${formatConfigCall(3)}\n${formatTritonError(106496, 101376)}`, ['L4'])[0].suspect,
    {
      isGuess: true,
      archs: ['sm_89'],
    },
  );
  const skippedCandidate = `Exception ${formatTritonError(294912, 232448)} for benchmark choice TritonTemplateCaller(/tmp/a.py, ALLOW_TF32=False, BLOCK_K=128, BLOCK_M=64, BLOCK_N=128, num_stages=4, num_warps=4)`;
  assertIncludes(diagnoseText(skippedCandidate)[0].suspect.config, { type: 'fp32', ieee: true });
});

test('a required size that no prediction equals does not match', () => {
  assertIncludes(
    diagnoseText(`${formatConfigCall(4, 4)}\n${formatTritonError(196608, 166912)}`)[0].suspect,
    {
      matches: false,
      predicted: 147_456,
      alternatives: [],
    },
  );
});

test('a repeated error is diagnosed once, and a timed config is never its match', () => {
  const diagnoses = diagnoseText(`${TRITON}\n${TRITON}\n${INDUCTOR_LOG}`);
  assert.deepEqual(
    diagnoses.map(({ suspect }) => suspect),
    [null],
  );
});
