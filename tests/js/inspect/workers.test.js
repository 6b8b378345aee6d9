// A large binary, read by worker threads or Web Workers.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { helpInspect, inspect } from '../../../web/inspect/index.js';
import { inspectPaths } from '../../../web/inspect/node.js';
import { createArchive, createCompressedBundle } from './containers.js';
import { getWarningCodes, LOGS_AND_BINARIES, readCorpusBytes } from './corpus.js';

const directory = mkdtempSync(join(tmpdir(), 'gpu-occupancy-'));
after(() => rmSync(directory, { recursive: true }));

const createZlibBundle = (bytes) =>
  createCompressedBundle({ version: 2, method: 0, expandedSize: bytes.length }, deflateSync(bytes));

/** Large enough to start workers, with one corrupt member. */
function writeLargeArchive(name, ...extra) {
  const members = LOGS_AND_BINARIES.filter((file) => /^(nvidia|amd)\/binary/.test(file)).map(
    readCorpusBytes,
  );
  const padded = createZlibBundle(
    Buffer.concat([readCorpusBytes('cases/generic.hipfb'), Buffer.alloc(4e6)]),
  );
  const archive = createArchive(
    ...members.flatMap((member) => [member, padded, padded]),
    readCorpusBytes('nvidia/binary/cuda13-zstd.fatbin').fill(0, 200, 400),
    ...extra,
  );
  const path = join(directory, name);
  writeFileSync(path, archive);
  return { path, file: new File([archive], path) };
}

/** Each worker runs in this thread, at the other end of a MessageChannel. */
function mockWorkers(serveRequests) {
  const workers = [];
  const startWorker = () => {
    const { port1, port2 } = new MessageChannel();
    const worker = Object.assign(port1, { messageCount: 0, terminate: () => port1.close() });
    port1.addEventListener('message', () => worker.messageCount++);
    serveRequests(port2);
    workers.push(worker);
    return worker;
  };
  return { workers, startWorker };
}

const { path, file } = writeLargeArchive('large.a');

for (const options of [{}, { device: ['RTX 4090', 'gfx1151', 'gfx90a'] }]) {
  test(`workers change no record, warning or order, with ${JSON.stringify(options)}`, async () => {
    const expected = await inspect(file, options);
    assert.ok(getWarningCodes(expected).includes('damaged'));
    assert.deepEqual(await inspectPaths(path, options), expected);
    const { workers, startWorker } = mockWorkers(helpInspect);
    assert.deepEqual(await inspect(file, { ...options, startWorker }), expected);
    assert.ok(workers.every(({ messageCount }) => messageCount > 1));
  });
}

test('the batches of a worker that fails, hangs or never starts are read without it', async () => {
  const failRequests = (port) => {
    port.addEventListener('message', () => port.postMessage({}));
    port.postMessage({ isReady: true });
  };
  const expected = await inspect(file);
  for (const serveRequests of [
    failRequests,
    (port) => port.postMessage({ isReady: true }),
    () => {},
  ]) {
    assert.deepEqual(
      await inspect(file, { startWorker: mockWorkers(serveRequests).startWorker }),
      expected,
    );
  }
});

test('a limit error on any thread rejects with its code', async () => {
  const nestedBundle = createZlibBundle(readCorpusBytes('amd/binary/clang22-compressed-v3.hipfb'));
  await assert.rejects(inspectPaths(writeLargeArchive('twice.a', nestedBundle).path), {
    name: 'OccupancyError',
    code: 'nested-too-deeply',
    message: /twice\.a: /,
  });
});
