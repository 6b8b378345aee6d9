// The kernel in the same text as a list determines whether the predictions are exact.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fitTile, parseTiles, pruneTiles, readTiles } from 'gpu-occupancy/tiles';
import { runCommand } from '../command/command.js';
import { assertIncludes } from '../support/assertions.js';

const CONFIG = "triton.Config({'BM': 128, 'BN': 128, 'BK': 128}, num_warps=8, num_stages=3)";
const LOADS = ['a = tl.load(a_ptrs + k * BK, mask=ks < K)', 'b = tl.load(b_ptrs)'];
const ORDINARY = [...LOADS, 'acc += tl.dot(a, b)'];
const FUSED = [...ORDINARY, 'c = tl.load(c_ptrs)', 'up += tl.dot(a, c)'];

const createJitSource = (name, loop, steps = 'range(K)') => `@triton.jit
def ${name}(
    a_ptrs, b_ptrs, BM: tl.constexpr,
):
    """Its product is like
tl.dot(x, y)."""
    for k in ${steps}:
${loop.map((line) => `        ${line}\n`).join('')}
`;
const createAutotunedSource = (list, ...kernel) =>
  `@triton.autotune(configs=${list})\n${createJitSource(...kernel)}`;
const createKernelFile = (...loop) => createAutotunedSource(`[${CONFIG}]`, 'mm', ...loop);
const getCertainty = (text) => fitTile('H100', parseTiles(text)[0]).certainty;

test('an ordinary kernel stays exact, however it is written', () => {
  for (const loop of [
    ORDINARY,
    [...LOADS, 'acc = tl.dot(a.to(tl.bfloat16), tl.trans(b), acc)  # not tl.dot(b, a)'],
    [
      ...LOADS,
      'b = b.T',
      'if FAST:',
      '    acc = tl.dot(a, b, acc)',
      'else:',
      '    acc += tl.dot(a, b)',
    ],
    ['acc += tl.dot(tl.load(a_ptrs + k), tl.load(b_ptrs + k))'],
  ]) {
    assert.equal(getCertainty(createKernelFile(loop)), 'exact', loop.at(-1));
    assert.equal(getCertainty(createKernelFile(loop).replaceAll('\n', '\r\n')), 'exact');
  }
});

test('a truncated kernel does not affect the certainty', () => {
  assert.equal(getCertainty(createKernelFile(LOADS)), 'exact');
});

test('any other loop gives an estimate', () => {
  for (const loop of [
    FUSED,
    [...LOADS, 'tl.store(c_ptrs, a * b)'],
    [...LOADS, 'b = (b >> shift) & 15', 'acc += tl.dot(a, b)'],
    [...LOADS, 'b *= scale', 'acc += tl.dot(a, b)'],
    [...LOADS, 'acc += tl.dot(a, b.to(tl.int8) - 1)'],
    ['acc += tl.dot(tl.load(a_ptrs), tl.load(b_ptrs) * scale)'],
    [
      'acc += tl.dot(tl.load(a_ptrs), tl.load(b_ptrs))',
      'up += tl.dot(tl.load(a_ptrs), tl.load(c_ptrs))',
    ],
    [...LOADS, 'acc += tl.dot(a, unpack(b))'],
  ]) {
    assert.equal(parseTiles(createKernelFile(loop))[0].unusualLoop, true, loop.at(-1));
    assert.equal(getCertainty(createKernelFile(loop)), 'estimate');
  }
});

test('descriptors and a flattened loop are found in the kernel', () => {
  const descriptorLoop = [
    'a = a_desc.load([m, k])',
    'b = b_desc.load([n, k])',
    'acc += tl.dot(a, b.T)',
  ];
  assertIncludes(parseTiles(createKernelFile(descriptorLoop, 'tl.range(K, flatten=True)'))[0], {
    tensorDescriptors: true,
    persistent: true,
    unusualLoop: undefined,
  });
});

test('each list is matched to its own kernel, callees included', () => {
  const text = [
    `PLAIN = [${CONFIG}]`,
    `def fused_configs():\n    return [${CONFIG}]`,
    createJitSource('inner', FUSED),
    createAutotunedSource('fused_configs()', 'mlp', ['inner(a_ptrs, b_ptrs, BM)']),
    createAutotunedSource('PLAIN', 'mm', ORDINARY),
  ].join('\n');
  assert.deepEqual(
    readTiles(text).entries.map(({ label, config }) => [label, config.unusualLoop]),
    [
      ['mm', undefined],
      ['mlp', true],
    ],
  );
  assert.equal(getCertainty(`CONFIGS = [${CONFIG}]\n${createJitSource('mlp', FUSED)}`), 'estimate');
});

test("an unusual kernel's configs do not pass the gate, and are not pruned", async () => {
  // With this config, Triton 3.6 gives Liger's fused SwiGLU 294,968 B on sm_90, above the limit.
  const text = createKernelFile(FUSED);
  const { status, stderr } = await runCommand('tiles - -d H100 --check', text);
  assert.equal(status, 1);
  assert.match(stderr, /1 case not evaluated/);
  assert.equal(pruneTiles(readTiles(text), ['L4']).removed, 0);
  assert.equal(pruneTiles(readTiles(createKernelFile(ORDINARY)), ['L4']).removed, 1);
});
