// Links: a state round-trips, and released links keep their meaning.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { getDevice } from 'gpu-occupancy';
import { evaluateState } from '../../web/elements/state/calculation.js';
import { toDeviceState } from '../../web/elements/state/device.js';
import { formatFragment, parseFragment, STATE_KEYS } from '../../web/elements/state/links.js';

const FUZZ_OPTIONS = { seed: 20270102, numRuns: 500 };
const roundTripState = (state) =>
  parseFragment(new URL(`https://example.com/#${formatFragment(state)}`).hash);

test('any state round-trips through a link', () => {
  const states = fc.dictionary(fc.constantFrom(...STATE_KEYS), fc.string({ unit: 'binary' }), {
    noNullPrototype: true,
  });
  fc.assert(
    fc.property(states, (state) =>
      assert.deepEqual(roundTripState(state), { state, invalidEntries: [] }),
    ),
    FUZZ_OPTIONS,
  );
});

test('a custom device round-trips through a link', () => {
  const overrides = fc.record(
    {
      arch: fc.constantFrom('sm_90', 'gfx1100', 'xe-hpc'),
      multiProcessorCount: fc.integer({ min: 1, max: 999 }),
      barriersPerSm: fc.option(fc.integer({ min: 1, max: 99 })),
      maxGridDim: fc.array(fc.integer({ min: 1, max: 999 }), { minLength: 3, maxLength: 3 }),
    },
    { requiredKeys: ['arch'] },
  );
  const property = fc.property(overrides, (device) => {
    const { state } = roundTripState({ ...toDeviceState(device), blockSize: '1' });
    assert.deepEqual(evaluateState(state).properties, getDevice(device));
  });
  fc.assert(property, FUZZ_OPTIONS);
});

test('no text in any field makes evaluateState throw', () => {
  const text = fc.oneof(
    fc.string(),
    fc.bigInt(0n, 2n ** 60n).map(String),
    fc.constantFrom('__proto__:1', 'id:1', 'warp-size:0'),
  );
  const property = fc.property(fc.dictionary(fc.constantFrom(...STATE_KEYS), text), (state) => {
    const { calculation, errors } = evaluateState({ device: 'h200', ...state });
    assert.equal(Boolean(calculation), !Object.keys(errors).length);
  });
  fc.assert(property, FUZZ_OPTIONS);
});

// Links are format 1. Never change this one: add a migration if any entry stops parsing.
const RELEASED_LINK =
  '#device=h200-sxm&block-size=16x8&registers=168&static-shared=1k&dynamic-shared=48+KiB' +
  '&dynamic-shared-per-thread=0&barriers=2&max-threads=256&required-block-size=16x8&opt-in=true' +
  '&carveout=100&cluster-size=2&accumulation-registers=8&scalar-registers=32&wave-size=64' +
  '&cu-mode=true&grf-mode=256&sub-group-size=16&limits=max-warps-per-sm:48;cluster-groups:66+66' +
  '&view=launch&name=gemm&unknown=barriers&compare=a100,instinct-mi300x@96&items=1920x1080' +
  '&cooperative=true&non-portable-cluster=true&memory=8+GiB&floor=2&depth=3&work-groups=4' +
  '&segments=1000&format=ellpack&operation=reduce&mapping=uniform&order=row-major' +
  '&threads-per-segment=4&elements=5000';

test('every entry of a released link parses', () => {
  const { state, invalidEntries } = parseFragment(RELEASED_LINK);
  assert.deepEqual(invalidEntries, []);
  assert.equal(`#${formatFragment(state)}`, RELEASED_LINK);
  const { verdict, properties } = evaluateState(state).calculation;
  assert.deepEqual(
    [verdict.result.blocksPerSm, verdict.result.occupancy, properties.clusterGroups],
    [3, 0.25, [66, 66]],
  );
  // Its 16,200 blocks cannot all be resident on 132 SMs.
  assert.ok(verdict.problems.some(({ code }) => code === 'cooperative-grid'));
});
