// Whole-process time and peak memory for each profile format, small and large, and compared with
// `ncu --import` on one of Nsight Compute's sample reports. NCU names the program if it is not
// on PATH.
import {
  existsSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import {
  createDatabase,
  createNcuReport,
  createNsysExport,
  createRocprofProcess,
  formatNsysRow,
  formatRocpdSql,
  formatRocprofJson,
  H100_METRICS,
  NSYS_HEADER,
  readSample,
} from '../js/profiles/builders.js';
import { createBlobCommand, createPathCommand, printRow } from './inspect.js';

const NCU =
  process.env.NCU ??
  process.env.PATH.split(delimiter)
    .map((directory) => join(directory, 'ncu'))
    .find(existsSync);
const LAUNCH = { name: 'k', metrics: H100_METRICS };

const repeatRow = (text, count) => text + `${text.trimEnd().split('\n').at(-1)}\n`.repeat(count);
const formatCounterCsv = (count) => {
  const [header, line] = String(readSample('rocprof-csv.csv')).split('\n');
  return [
    header,
    ...Array.from({ length: count }, (_, i) => line.replace(/^1,1/, `${i},${i}`)),
  ].join('\n');
};

/** Each format's label, its large launch count, and a function that creates `count` launches. */
const FORMATS = [
  [
    '`.ncu-rep`, few metrics',
    50_000,
    (count) => createNcuReport([{ launches: Array(count).fill(LAUNCH) }]),
  ],
  ['Nsight Systems, SQLite', 1_000_000, (count) => createNsysExport(count, { kernels: 500 })],
  [
    'Nsight Systems, CSV',
    1_000_000,
    (count) => `${NSYS_HEADER}\n${`${formatNsysRow()}\n`.repeat(count)}`,
  ],
  [
    'Nsight Systems, columns',
    200_000,
    (count) => repeatRow(String(readSample('nsys-trace.txt')), count - 1),
  ],
  [
    'nvprof, text',
    200_000,
    (count) => repeatRow(String(readSample('nvprof-trace.txt')), count - 2),
  ],
  ['rocprofv3, CSV', 1_000_000, formatCounterCsv],
  ['rocprofv3, JSON', 500_000, (count) => formatRocprofJson(createRocprofProcess(count))],
  ['rocpd', 1_000_000, (count) => createDatabase(formatRocpdSql('_a', count))],
];

const formatFileSize = (path) => `${Number((statSync(path).size / 1e6).toPrecision(2))} MB`;

/** Repeats the report's blocks `count` times; `ncu` reads each repetition as a launch. */
function repeatBlocks(report, count) {
  const start = 8 + report.readUInt32LE(4);
  return Buffer.concat([report.subarray(0, start), ...Array(count).fill(report.subarray(start))]);
}

function compareWithNcu(path) {
  const samples = NCU && join(dirname(realpathSync(NCU)), 'extras/samples');
  if (!samples || !existsSync(samples))
    return console.log("| Nsight Compute's sample | needs ncu | | |");
  const report = readFileSync(join(samples, 'uncoalescedGlobalAccesses/addConstDouble.ncu-rep'));
  for (const count of [1, 200]) {
    writeFileSync(path, repeatBlocks(report, count));
    const input = `Nsight Compute's sample, repeated ${count} times, ${formatFileSize(path)}`;
    printRow(input, '`inspectPaths`', createPathCommand(path));
    printRow(input, '`ncu --import`', [
      NCU,
      '--import',
      path,
      '--csv',
      '--page',
      'raw',
      '--section',
      'LaunchStats',
      '--section',
      'Occupancy',
    ]);
  }
}

export function run() {
  console.log('| Input | Reader | Time | Peak memory |\n|---|---|---|---|');
  const directory = mkdtempSync(join(tmpdir(), 'gpu-occupancy-'));
  const path = join(directory, 'input.ncu-rep');
  try {
    compareWithNcu(path);
    for (const [format, largeCount, createProfile] of FORMATS) {
      for (const count of [10, largeCount]) {
        writeFileSync(path, createProfile(count));
        const input = `${format}, ${count.toLocaleString('en')} launches, ${formatFileSize(path)}`;
        printRow(input, '`inspectPaths`', createPathCommand(path));
        if (count === largeCount && format.endsWith('SQLite'))
          printRow(input, '`inspect`, a Blob', createBlobCommand(path));
      }
    }
  } finally {
    rmSync(directory, { recursive: true });
  }
}
