// A small file of each profile format, for the mutation tests to corrupt.
import { csvParse } from 'd3-dsv';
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
} from './builders.js';

const NSYS_CSV = `${NSYS_HEADER}\n${formatNsysRow({ dynamicSize: '0.033' })}\n`;
const SAMPLES = [
  'ncu-summary.txt',
  'ncu-notebook.ipynb',
  'nsys-trace.txt',
  'nvprof-trace.txt',
  'rocm-ext-grid.json',
  'rocm-partition.json',
  'rocprof-csv.csv',
];

export const PROFILE_TEXTS = {
  ...Object.fromEntries(SAMPLES.map((name) => [name, String(readSample(name))])),
  "Nsight Systems' CSV": NSYS_CSV,
  "Nsight Systems' JSON": JSON.stringify(csvParse(NSYS_CSV)),
  "rocprofv3's JSON": formatRocprofJson(createRocprofProcess(1, { arch: 'gfx950', agprs: 0 })),
};

/** With 512-byte pages, most mutations hit data and not padding. */
const SMALL_PAGES_SQL = 'PRAGMA page_size = 512; VACUUM';

export const PROFILE_BINARIES = {
  'an .ncu-rep': createNcuReport([
    { sources: 1, launches: [{ name: 'k', metrics: H100_METRICS }] },
    { ranges: 1 },
  ]),
  "Nsight Systems' export": createNsysExport(40, { extraSql: SMALL_PAGES_SQL }),
  rocpd: createDatabase(formatRocpdSql('_a', 40) + SMALL_PAGES_SQL),
};
