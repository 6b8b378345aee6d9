// The JavaScript API, copies included, compared with NVIDIA's header compiled natively.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { maxOccupancyBlockSize, occupancy, occupancyBatch, occupancyGrid } from 'gpu-occupancy';
import { findCudaHeader } from './cuda-header.js';
import { createRandomColumn, formatDuration, measureNanoseconds, printTable } from './measure.js';

const resolvePath = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const PEER = resolvePath('../../build/peer');
const INPUT = resolvePath('../../build/peer-input');

// Below 48 KiB the header's branches are predictable, so these inputs are its fastest case.
const createRandomColumns = (length) => ({
  blockSize: createRandomColumn(length, 1, 1024),
  registers: createRandomColumn(length, 16, 215),
  dynamicShared: createRandomColumn(length, 0, 48_000),
});

const createAxes = () => ({
  blockSize: Int32Array.from({ length: 32 }, (_, i) => 32 * (i + 1)),
  registers: Int32Array.from({ length: 255 }, (_, i) => i + 1),
  dynamicShared: createRandomColumn(256, 0, 232_448).sort(),
});

const sumValues = (values) => values.reduce((total, value) => total + value, 0);

function runSingleCalls(device, { blockSize, registers, dynamicShared }) {
  // The results are retained, so that the engine cannot eliminate their allocation.
  const retained = Array(64);
  let total = 0;
  for (let i = 0; i < blockSize.length; i++) {
    const kernel = {
      blockSize: blockSize[i],
      registers: registers[i],
      dynamicShared: dynamicShared[i],
    };
    retained[i & 63] = occupancy(device, kernel);
    total += retained[i & 63].blocksPerSm;
  }
  return [total];
}

function runBestSizes(device, { registers, dynamicShared }) {
  let total = 0;
  for (let i = 0; i < registers.length; i++) {
    const kernel = { registers: registers[i], dynamicShared: dynamicShared[i] };
    total += maxOccupancyBlockSize(device, kernel).blockSize;
  }
  return [total];
}

const runBatch = (device, columns) => occupancyBatch(device, {}, columns).blocksPerSm;
const runGrid = (device, columns) => occupancyGrid(device, {}, columns).blocksPerSm;

const JOBS = [
  ['`occupancyBatch`, 1,000,000 random rows', 'rows', createRandomColumns(1e6), runBatch, 1e6],
  ['`occupancyGrid`, 32 x 255 x 256', 'grid', createAxes(), runGrid, 32 * 255 * 256],
  ['`occupancy`, one call', 'rows', createRandomColumns(2e5), runSingleCalls, 2e5],
  ['`maxOccupancyBlockSize`', 'best', createRandomColumns(5e4), runBestSizes, 5e4],
];

function compareJob([name, job, columns, runCore, count]) {
  const parts = Object.values(columns).flatMap((column) => [Int32Array.of(column.length), column]);
  writeFileSync(INPUT, Buffer.concat(parts.map((part) => new Uint8Array(part.buffer))));
  const devices = ['sm_90', 'gfx942', 'xe-hpc'];
  const times = [[], ...devices.map(() => [])];
  for (let round = 0; round < 7; round++) {
    const [time, total] = execFileSync(PEER, [job, INPUT], { encoding: 'utf8' }).split(' ');
    assert.equal(
      sumValues(runCore('sm_90', columns)),
      Number(total),
      `${name}: the sums of the results differ`,
    );
    times[0].push(Number(time));
    for (const [i, device] of devices.entries()) {
      times[i + 1].push(measureNanoseconds(() => runCore(device, columns), count, 5));
    }
  }
  const [header, nvidia, ...others] = times.map((list) => Math.min(...list));
  const ratio =
    nvidia < header
      ? `${(header / nvidia).toFixed(1)}x as fast`
      : `${(nvidia / header).toFixed(1)} header calls`;
  return [
    name,
    formatDuration(header),
    formatDuration(nvidia),
    ratio,
    ...others.map(formatDuration),
  ];
}

export async function run() {
  mkdirSync(resolvePath('../../build'), { recursive: true });
  const flags = ['-O3', '-march=native', '-isystem', findCudaHeader()];
  execFileSync(process.env.CXX ?? 'c++', [...flags, resolvePath('peer.cpp'), '-o', PEER]);
  const header = ['Time per result', 'Header', 'sm_90', 'Ratio', 'gfx942', 'xe-hpc'];
  printTable("Compared with NVIDIA's header", header, JOBS.map(compareJob));
}
