// The parsers of typed values, and the CSV writer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csvParseRows } from 'd3-dsv';
import fc from 'fast-check';
import { DEVICE_LIMITS, KERNEL_KEYS, occupancy } from 'gpu-occupancy';
import { KEY_DESCRIPTIONS, parseKernelValue } from '../../../web/lib/messages/keys.js';
import { formatCsv } from '../../../web/util/csv.js';
import {
  formatValue,
  parseBytes,
  parseCount,
  parseExtent,
  parseLimit,
} from '../../../web/util/parse.js';
import { assertProperty } from '../support/arbitraries.js';
import { assertThrowsCode } from '../support/assertions.js';

test('byte counts are parsed in every common notation', () => {
  for (const text of [
    ...['49152', ' 49152\n', '49,152', '49 152', '49\u202f152', '49_152', "49'152", '４９１５２'],
    ...[
      '0xC000',
      '0XC000',
      '48k',
      '48 KB',
      '48KiB',
      '49152 B',
      '49152 bytes',
      '4.9152e4',
      '49152.0',
    ],
  ]) {
    assert.equal(parseBytes(text), 49152, text);
  }
  for (const [text, value] of Object.entries({
    0: 0,
    '010': 10,
    '0x1b': 27,
    '1e6': 1e6,
    '2^20': 2 ** 20,
    '2^53': 2 ** 53,
    '1.5 MiB': 1572864,
    '1.125 KiB': 1152,
    '80 GB': 80 * 2 ** 30,
    '1,000,000': 1e6,
  })) {
    assert.equal(parseBytes(text), value, text);
  }
});

test('ambiguous or malformed text is rejected', () => {
  for (const text of [
    ...['', ' ', '-1', '1.5', '1.024', '1,5', '1,5k', '12,34', '1 2', '1e999', '2^54', '2²', '10³'],
    ...['9007199254740993', '0b11', 'NaN', '48 kg', '0.1k', '1234,567', '0,512'],
  ]) {
    assertThrowsCode(() => parseBytes(text), 'unreadable-value');
  }
});

test('extents are parsed with any common separator', () => {
  for (const text of [
    '16x8',
    '16 X 8',
    '16 × 8',
    '16*8',
    '16,8',
    '(16, 8)',
    'dim3(16,8)',
    '[16,8]',
  ]) {
    assert.deepEqual(parseExtent(text), [16, 8], text);
  }
  for (const [text, value] of Object.entries({
    '1,024': 1024,
    '0x100': 256,
    '(256)': 256,
    '(1,128)': [1, 128],
    '10x10': [10, 10],
    '1,920 x 1,080': [1920, 1080],
    '0x10 x 0x10': [16, 16],
    '1,128,1': [1, 128, 1],
    '256,128,1': [256, 128, 1],
    '2,2,128': [2, 2, 128],
  })) {
    assert.deepEqual(parseExtent(text), value, text);
  }
  for (const text of ['', 'x', '16x', '()', '16,,8', '16x1.5']) {
    assertThrowsCode(() => parseExtent(text), 'unreadable-value');
  }
});

test('each kernel key is parsed by its type', () => {
  for (const text of ['', 'TRUE', 'yes', 'on', '1'])
    assert.equal(parseKernelValue('optIn', text), true);
  for (const text of ['False', 'no', 'off', '0'])
    assert.equal(parseKernelValue('cuMode', text), false);
  assert.equal(parseKernelValue('carveout', '50 %'), 50);
  assertThrowsCode(() => parseKernelValue('optIn', 'maybe'), 'unreadable-value');
  assertThrowsCode(() => parseKernelValue('registers', '4x4'), 'unreadable-value');
});

test('a formatted value parses back to itself', () => {
  const size = fc.maxSafeNat().filter(Boolean);
  const pairs = fc.oneof(
    fc.tuple(fc.constant('registers'), fc.maxSafeNat()),
    fc.tuple(fc.constant('optIn'), fc.boolean()),
    fc.tuple(fc.constant('blockSize'), fc.oneof(size, fc.array(size, { minLength: 2 }))),
  );
  assertProperty(1000, [pairs], ([key, value]) => {
    assert.deepEqual(parseKernelValue(key, formatValue(value)), value);
  });
});

test('CSV keeps numbers as numbers and formulas as text', () => {
  assert.equal(formatCsv([[1, -2, null, 'a,b', 'say "hi"'], []]), '1,-2,,"a,b","say ""hi"""\n\n');
  for (const text of ['=1+1', '+1', '-1', '@SUM(A1)', ' =1', '\tx', '\r=1']) {
    assert.deepEqual(csvParseRows(formatCsv([[text]])), [[`'${text}`]]);
  }
});

test('any text round-trips through CSV', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a,"\r\n é') }).map((rest) => `k${rest}`);
  const rows = fc.array(fc.array(text, { minLength: 1 }));
  assertProperty(300, [rows], (table) => assert.deepEqual(csvParseRows(formatCsv(table)), table));
});

test('an override has one grammar, in which a list is never one number', () => {
  for (const [name, text, value] of [
    ['clusterGroups', '100,132', [100, 132]],
    ['cluster-groups', '18 18, 16', [18, 18, 16]],
    ['clusterGroups', '132', [132]],
    ['sharedStepsBytes', '16,384 32 KiB', [16384, 32768]],
    ['maxGridDim', '2147483647, 65,535, 65,535', [2147483647, 65535, 65535]],
    ['registersPerSm', '65,536', 65536],
    ['maxBlocksPerSm', 'none', null],
  ]) {
    assert.deepEqual(parseLimit(name, text, DEVICE_LIMITS)[1], value, text);
  }
});

test('a count has no unit, so 1B is not one item', () => {
  assert.throws(() => parseCount('1B'), /is in bytes/);
  assert.deepEqual([parseBytes('1B'), parseCount('0x1B')], [1, 27]);
});

test('every key has a description, and parses to the type that the core accepts', () => {
  assert.deepEqual(Object.keys(KEY_DESCRIPTIONS), KERNEL_KEYS);
  for (const key of KERNEL_KEYS) {
    const text = { flag: 'yes', extent: '2x2' }[KEY_DESCRIPTIONS[key].type] ?? '32';
    assert.ok(occupancy('H100', { blockSize: 4, [key]: parseKernelValue(key, text) }), key);
  }
});
