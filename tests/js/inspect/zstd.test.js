import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decompressZstd } from '../../../web/inspect/archives/zstd.js';
import { createZstdZeros } from './containers.js';

// Made by `printf 'hello, hello, hello' | zstd`, so it has a checksum and no content size.
const HELLO = Buffer.from('28b52ffd04586d00003868656c6c6f2c200100e28a1175f3988e', 'hex');

async function decompressBytes(bytes, chunkSize = bytes.length) {
  async function* splitChunks() {
    for (let offset = 0; offset < bytes.length; offset += chunkSize)
      yield bytes.subarray(offset, offset + chunkSize);
  }
  let isCorrupt = false;
  const output = [];
  for await (const chunk of decompressZstd(splitChunks(), () => (isCorrupt = true)))
    output.push(chunk);
  return { bytes: Buffer.concat(output), isCorrupt };
}

test('a zstd stream yields all of its frames, for any chunk size', async () => {
  const zeros = 2 << 20;
  const frames = Buffer.concat([HELLO, createZstdZeros(zeros), HELLO]);
  const hello = Buffer.from('hello, hello, hello');
  for (const chunkSize of [1, 7, frames.length]) {
    const { bytes, isCorrupt } = await decompressBytes(frames, chunkSize);
    assert.ok(bytes.equals(Buffer.concat([hello, Buffer.alloc(zeros), hello])));
    assert.equal(isCorrupt, false);
  }
  assert.equal((await decompressBytes(createZstdZeros(zeros))).isCorrupt, false);
});

test('a truncated or corrupt zstd stream yields the preceding data, and calls onCorrupt', async () => {
  for (const rest of [HELLO.subarray(0, 8), Buffer.from('not a frame')]) {
    const { bytes, isCorrupt } = await decompressBytes(Buffer.concat([HELLO, rest]));
    assert.deepEqual([String(bytes), isCorrupt], ['hello, hello, hello', true]);
  }
});
