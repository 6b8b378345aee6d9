import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseTiles, pruneTiles, readTiles, sweepTiles } from 'gpu-occupancy/tiles';
import { isTileText } from '../../../web/tiles/detect.js';
import { assertIncludes, assertThrowsCode } from '../support/assertions.js';
import { AUTOTUNE_LIST, COMPREHENSION, INDUCTOR_LOG, LARGE_MATMUL, MOE_JSON } from './samples.js';

const parseSizeRows = (text, options) =>
  parseTiles(text, options).map((item) =>
    [item.blockM, item.blockN, item.blockK ?? item.headDim, item.numWarps, item.numStages]
      .join(' ')
      .trim(),
  );
const pruneForDevice = (text, device, options) => pruneTiles(readTiles(text, options), [device]);

test('every syntax of one config is parsed', () => {
  const forms = [
    "triton.Config({'BLOCK_SIZE_M': 128, 'BLOCK_SIZE_N': 256, 'BLOCK_SIZE_K': 64, 'GROUP_SIZE_M': 8}, num_stages=3, num_warps=8)",
    'Config({"BLOCK_K": 64, "BLOCK_N": 256, "BLOCK_M": 128, "SPLIT_K": 1}, num_warps=8)',
    "triton.Config({'BM': 128, 'BN': 256, 'BK': 64}, 8, 3)",
    'triton.Config(dict(blk_m=128, blk_n=256, blk_k=64), num_warps=8, num_stages=3, pre_hook=zero("c"))',
    'triton.Config(\r\n  kwargs={\r\n    "TILE_M": 128,  # rows\r\n    "TILE_N": 256,\r\n    "TILE_K": 64,\r\n  },\r\n  num_warps=8,\r\n)',
    '{"BLOCK_M":128,"BLOCK_N":256,"BLOCK_K":64,"num_warps":8,"num_stages":3}',
    '{"BLOCK_M": 128.0, "BLOCK_N": "256", "BLOCK_K": 64, "num_warps": 8, "num_stages": 3}',
    '{"kwargs": {"BLOCK_M": 128, "BLOCK_N": 256, "BLOCK_K": 64}, "num_warps": 8, "num_stages": 3}',
    'best config selected: BLOCK_M: 128, BLOCK_N: 256, BLOCK_K: 64, num_warps: 8, num_ctas: 1, num_stages: 3, maxnreg: None;',
    'Autotuning kernel mm with config BLOCK_M: 128, BLOCK_N: 256,\nBLOCK_K: 64, num_warps: 8, num_stages: 3',
    '#12 4.2 \x1b[1mBLOCK_M=128 BLOCK_N=256 BLOCK_K=64 num_warps=8 num_stages=3\x1b[0m',
    'Trying BLOCK_M=128, BLOCK_N=256, BLOCK_K=64, num_warps=8, num_stages=3 ... failed (too big)',
    'BLOCK_M : tl.constexpr = 128\nBLOCK_N : tl.constexpr = 256\nBLOCK_K = 64\nnum_warps = 8\nnum_stages = 3\n',
    'kernel[grid](a, b, c,\n  BLOCK_M=128, BLOCK_N=256, BLOCK_K=64,\n  num_warps=8, num_stages=3)',
    "WARPS = 8\ntriton.Config({'BLOCK_M': 128, 'BLOCK_N': 256, 'BLOCK_K': 64}, num_warps=WARPS)",
  ];
  for (const text of forms) {
    assert.deepEqual(parseTiles(text), [LARGE_MATMUL], text);
    assert.ok(isTileText(text), text);
  }
});

test('comments, signatures and other keys are not configs', () => {
  assert.deepEqual(parseSizeRows(AUTOTUNE_LIST), [
    '128 256 64 8 3',
    '64 64 32 4 3',
    '128 128 64 4 5',
  ]);
  assert.deepEqual(
    parseTiles('GROUP_M=8, GROUP_SIZE_M=8, SPLIT_K=2, EVEN_K=True, num_warps=4'),
    [],
  );
  assert.deepEqual(readTiles(AUTOTUNE_LIST).unread, []);
});

test("a compiler's log is not detected as Triton input", () => {
  assert.ok(!isTileText('nvcc -DBLOCK_M=128 a.cu\nptxas info    : Used 32 registers'));
  assert.ok(!isTileText('{"name": "mm", "num_warps": 4, "shared": 0}'));
});

test('loops and lists are expanded', () => {
  assert.deepEqual(parseSizeRows(COMPREHENSION), [
    '64 256 64 8 2',
    '64 256 64 8 3',
    '128 256 64 8 2',
    '128 256 64 8 3',
  ]);
  const call = "triton.Config({'BM': m, 'BN': n, 'BK': 32}, num_stages=s)";
  const loops = [
    `[${call} for m, n in [(64, 32), (16, 16)] for s in range(2, 3)]`,
    `[(${call}) for m, n in [(64, 32)] + [(16, 16)] for s in [2]]`,
    `[${call} for (m, n, s) in [(64, 32, 2), (16, 16, 2)]]`,
    `for m, n in ((64, 32), (16, 16)):\n  for s in [2]:\n    configs.append(${call})`,
  ];
  for (const text of loops)
    assert.deepEqual(parseSizeRows(text), ['64 32 32 4 2', '16 16 32 4 2'], text);
  assert.equal(
    parseTiles(`[${call} for m, n, s in itertools.product([16, 32], [16], (2, 3, 4))]`).length,
    6,
  );
  assert.equal(
    parseTiles(
      `m = n = 16\n[${call} for m in [16] for n in [16] for s in ([1] if hip() else [3, 4])]`,
    ).length,
    3,
  );
  assert.equal(parseTiles('BLOCK_M = [64, 128]\nBLOCK_N = [64, 128]\nBLOCK_K = [32]').length, 4);
});

test('a config that cannot be evaluated is reported, never guessed', () => {
  const cases = [
    ["triton.Config({'BM': 2 * base, 'BN': 64, 'BK': 32})", 'unknown-value'],
    ["triton.Config({'BM': 64 * 2, 'BN': 64, 'BK': 32})", 'unknown-value'],
    ["triton.Config({'BM': -64, 'BN': 64, 'BK': 32})", 'unknown-value'],
    ["triton.Config({'BM': 'ieee', 'BN': 64, 'BK': 32})", 'unknown-value'],
    ["[triton.Config({'BM': m, 'BN': 64, 'BK': 32}) for m in sizes()]", 'unknown-value'],
    ["[triton.Config({'BM': m, 'BN': 64, 'BK': 32}) for m in [16] * [2]]", 'unknown-value'],
    ["triton.Config({'BM': 64, 'BN': 64, 'BK': 32}, **options)", 'unknown-value'],
    ["triton.Config({'BM': 64, 'BN': 64, 'BK': 32}, num_sta", 'cut-off'],
    ['{"1": {"BLOCK_M": 64, "BLOCK_N": 64, "BLOCK_K": 3', 'cut-off'],
    ['triton.Config(sizes)', 'no-tile'],
    ['{"1": {"BLOCK_M": null, "BLOCK_N": 64}}', 'no-tile'],
    ['{"1": {"BLOCK_M": NaN, "BLOCK_N": 64}}', 'unknown-value'],
  ];
  for (const [text, code] of cases) {
    const { entries, unread } = readTiles(text);
    assert.deepEqual([entries, unread.map((item) => item.code)], [[], [code]], text);
  }
});

test("vLLM's type comes from the file's name", () => {
  const parseFirstConfig = (dtype) =>
    parseTiles(MOE_JSON, { name: `E=8,N=3584,device_name=NVIDIA_H200${dtype}.json` })[0];
  assertIncludes(parseFirstConfig(',dtype=fp8_w8a8'), { type: 'fp8', scaled: undefined });
  assertIncludes(parseFirstConfig(',dtype=int8_w8a8,block_shape=[128, 128]'), {
    type: 'int8',
    scaled: true,
  });
  assertIncludes(parseFirstConfig(',dtype=int4_w4a16'), { type: 'fp16', mixedTypes: true });
  assert.equal(
    parseTiles(`E=8,N=3584,device_name=NVIDIA_H200,dtype=fp8_w8a8.json\n${MOE_JSON}`)[0].type,
    'fp8',
  );
  assert.deepEqual(
    readTiles(MOE_JSON).entries.map(({ label }) => label),
    ['1', '512', '4096'],
  );
  assert.deepEqual(
    readTiles(MOE_JSON).notes.map(({ code }) => code),
    ['assumed-type'],
  );
  assert.deepEqual(readTiles(MOE_JSON, { type: 'bf16' }).notes, []);
});

test("Inductor's type comes from the dtypes of each ranking", () => {
  const [first, , second, attention, backward] = readTiles(INDUCTOR_LOG).entries;
  assertIncludes(first, { label: 'triton_mm_7', line: 4, hasRun: true });
  assertIncludes(first.config, { type: 'bf16', ieee: undefined, blockM: 128, numStages: 4 });
  assertIncludes(second.config, { type: 'fp32', ieee: true });
  assertIncludes(attention.config, { operation: 'attention', type: 'fp16', headDim: 128 });
  assert.equal(backward.config.operation, 'attention-backward');
});

test('a head dimension may be specified outside the configs', () => {
  const call = "triton.Config({'BLOCK_M': 128, 'BLOCK_N': 64}, num_warps=8)";
  assert.deepEqual(parseSizeRows(`HEAD_DIM = 128\n${call}`), ['128 64 128 8 3']);
  assert.deepEqual(parseSizeRows(call, { headDim: 64 }), ['128 64 64 8 3']);
  assert.equal(parseTiles(AUTOTUNE_LIST, { headDim: 64 })[0].headDim, undefined);
});

test('a pruned Python list loses entire lines and nothing else', () => {
  for (const lineEnd of ['\n', '\r\n']) {
    const lines = AUTOTUNE_LIST.split('\n');
    const expected = lines.filter((line) => !/: 256, 'BLOCK_SIZE_K': 64|num_stages=5/.test(line));
    assert.deepEqual(pruneForDevice(lines.join(lineEnd), 'MI300X'), {
      text: expected.join(lineEnd),
      removed: 2,
      stuckLines: [],
    });
  }
  assert.equal(pruneForDevice(AUTOTUNE_LIST, 'H100').text, AUTOTUNE_LIST);
});

test('pruned JSON is valid, whichever entries are removed', () => {
  for (const text of [
    MOE_JSON,
    JSON.stringify(JSON.parse(MOE_JSON)),
    JSON.stringify(Object.values(JSON.parse(MOE_JSON))),
  ]) {
    for (let keepMask = 0; keepMask < 8; keepMask++) {
      const isKept = (_, index) => keepMask & (1 << index);
      const remaining = JSON.parse(readTiles(text).prune(isKept).text);
      assert.deepEqual(Object.values(remaining), Object.values(JSON.parse(text)).filter(isKept));
    }
  }
});

test('a pruned comprehension gains a condition, which is read back', () => {
  const { text } = pruneForDevice(COMPREHENSION, 'MI300X');
  assert.equal(
    text,
    COMPREHENSION.replace('STAGES\n]', 'STAGES\n    if (m, s) not in [(64, 3), (128, 3)]\n]'),
  );
  assert.deepEqual(parseSizeRows(text), ['64 256 64 8 2', '128 256 64 8 2']);
});

test('a pruned log loses lines, and configs with no rule stay', () => {
  const { text } = pruneForDevice(INDUCTOR_LOG, 'RTX 4090');
  assert.ok(
    !text.includes('triton_mm_7 ') && text.includes('triton_mm_3 ') && text.includes('backward'),
  );
});

test('a config whose removal would break the program stays, and its line is reported', () => {
  const call = "triton.Config({'BM': 256, 'BN': 256, 'BK': 256})";
  for (const text of [
    `register(${call})`,
    `if big: configs.append(${call})`,
    `best = ${call}`,
    `[${call} if big else other]`,
    'mm[grid](\nBM=256, BN=256, BK=256\n)',
  ]) {
    assertIncludes(pruneForDevice(text, 'H100'), { text, removed: 0 });
    assert.equal(pruneForDevice(text, 'H100').stuckLines.length, 1);
  }
});

test('a config that a loop appends is guarded by a condition, which is read back', () => {
  const lines = [
    'for s in [2, 3, 4]:',
    '    configs.append(',
    "        triton.Config({'BM': 128, 'BN': 256, 'BK': 64}, num_warps=8, num_stages=s)",
    '    )',
    'done()',
  ];
  for (const lineEnd of ['\n', '\r\n']) {
    const { text } = pruneForDevice(lines.join(lineEnd), 'L4');
    const guarded = ['    if s not in [4]:', ...lines.slice(1, 4).map((line) => `    ${line}`)];
    assert.equal(text, [lines[0], ...guarded, lines[4]].join(lineEnd));
    assert.deepEqual(parseSizeRows(pruneForDevice(text, 'MI300X').text), ['128 256 64 8 2']);
  }
});

test('an appended config is removed with its statement, and no block is left empty', () => {
  const append = "configs.append(triton.Config({'BM': 256, 'BN': 256, 'BK': 256}))\n";
  assert.equal(pruneForDevice(`configs = []\n${append}use()`, 'H100').text, 'configs = []\nuse()');
  assert.equal(
    pruneForDevice(`if big:  # why\n\t${append}`, 'H100').text,
    'if big:  # why\n\tpass\n',
  );
});

test('a pruned sweep is a list of calls', () => {
  const list = sweepTiles({ blockM: 128, blockN: 256, blockK: 64, numWarps: 8, numStages: [2, 3] });
  assert.equal(
    pruneTiles(list, ['H100', 'MI300X']).text,
    "triton.Config({'BLOCK_M': 128, 'BLOCK_N': 256, 'BLOCK_K': 64}, num_warps=8, num_stages=2),\n",
  );
});

test('invalid arguments and oversized input are rejected', () => {
  assertThrowsCode(() => parseTiles(null), 'invalid-value');
  assertThrowsCode(() => parseTiles('', { typ: 'fp8' }), 'unknown-key');
  assertThrowsCode(() => parseTiles(' '.repeat(2 ** 24 + 1)), 'too-large');
  assertThrowsCode(
    () => parseTiles("[triton.Config({'BM': m, 'BN': m}) for m in range(99999999)]"),
    'too-large',
  );
  const sizes = Array.from({ length: 100 }, (_, i) => i);
  assertThrowsCode(() => sweepTiles({ blockM: sizes, blockN: sizes, blockK: sizes }), 'too-large');
});
