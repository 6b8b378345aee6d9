// The page's worker and the command give equal results for the same files and options.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { csvParse } from 'd3-dsv';
import fc from 'fast-check';
import { Session } from '../../../web/page/kernels/worker/session.js';
import {
  createPtxasLog,
  createTempDirectory,
  createTrace,
  runCommandIn,
} from '../command/command.js';

const LISTING = 'GPU 0: NVIDIA GeForce RTX 4090 (UUID: GPU-00000000-0000-0000-0000-000000000000)\n';
const NAMES = ['gemm', 'scan', 'fill', '_Z4tileILi64EEvPf'];

const makeOptional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const chooseOptional = (...values) => makeOptional(fc.constantFrom(...values));

const BUILD = fc.uniqueArray(
  fc.record({
    name: fc.constantFrom(...NAMES),
    arch: fc.constantFrom('sm_80', 'sm_90'),
    registers: fc.constantFrom(32, 40, 64, 128, 255),
    shared: fc.constantFrom(0, 4096, 48000),
    spills: fc.constantFrom(0, 0, 16),
  }),
  { minLength: 2, selector: ({ name, arch }) => name + arch },
);

const CONFIG = fc.record({
  devices: chooseOptional(['A100'], ['H100', 'RTX 4090']),
  blockSize: chooseOptional(128, 1024),
  minOccupancy: chooseOptional(10, 50),
  kernels: fc.array(
    fc.record({
      match: fc.constantFrom('gemm', 'sm_90', 'absent'),
      dynamicShared: chooseOptional(0, '20k'),
      maxSpills: chooseOptional(0, 16),
      ignore: chooseOptional(false, true),
    }),
    { maxLength: 2 },
  ),
});

const OTHER_FILES = fc.subarray([
  ['trace.json', createTrace({ name: 'gemm', block: 256, registers: 64 }, 'library')],
  ['gpus.txt', LISTING],
  ['unrelated.md', 'This file has no kernels.\n'],
  ['truncated.out', createPtxasLog({ name: 'late' }).slice(0, -40)],
]);

const FIELDS = fc.record({
  device: chooseOptional('A100', 'H100'),
  blockSize: chooseOptional('256', '16x32'),
  dynamicShared: chooseOptional('0', '8k'),
  query: chooseOptional('registers>32', '-scan', 'occupancy<60'),
});
const FLAGS = {
  device: '-d',
  blockSize: '-b',
  dynamicShared: '--dynamic-shared',
  query: '--filter',
};

const toFlags = (fields) =>
  Object.entries(fields).flatMap(([key, value]) => (value ? [FLAGS[key], value] : []));

/** Drops the files on the page, and returns what a tab shows and exports. */
async function openInPage(directory, names) {
  const session = new Session(() => {});
  await session.readItems(
    names.map((name, lastModified) => {
      const file = new File([readFileSync(join(directory, name))], name, { lastModified });
      return { name, content: [file], isDirectory: false };
    }),
  );
  return async (view) => ({
    ...(await session.buildTable(view)),
    csv: await session.exportCsv().text(),
  });
}

/** The page's warnings and gate, as the command prints them. */
const formatAsStderr = ({ warnings, gate }) => [
  ...warnings.map((text) => `warning: ${text}`),
  ...(gate?.lines.map((line, i) => (i ? `  - ${line}` : line)) ?? []),
];

const splitStderr = ({ stderr }) =>
  stderr.split('\n').filter((line) => line && !/^The filter keeps/.test(line));

/** The page shortens names, so they are compared only in the table of kernels. */
const parseChanges = (csv) => csvParse(csv).map(({ Kernel, ...cells }) => cells);

test('rows, diagnostics, diff and gate are equal, with and without a baseline', async () => {
  const outcomes = new Set();
  const scenario = fc.record({
    build: BUILD,
    earlier: makeOptional(BUILD),
    config: makeOptional(CONFIG),
    others: OTHER_FILES,
    fields: FIELDS,
    sortKey: chooseOptional('registers', 'name'),
  });
  const property = fc.asyncProperty(
    scenario,
    async ({ build, earlier, config, others, fields, sortKey }) => {
      const files = { 'build.log': createPtxasLog(...build), ...Object.fromEntries(others) };
      const configFile = config && {
        'gpu-occupancy.json': { comment: '', devices: [], ...JSON.parse(JSON.stringify(config)) },
      };
      const directory = createTempDirectory({ ...files, ...configFile });
      const paths = Object.keys(files);
      const flags = toFlags(fields);
      if (earlier) {
        const defaults = toFlags({ ...fields, device: undefined, query: undefined });
        const blockSize = config?.blockSize ? ['-b', `${config.blockSize}`] : [];
        const args = [
          '-',
          '--no-config',
          ...blockSize,
          ...defaults,
          '--save-baseline',
          'baseline.json',
        ];
        assert.equal((await runCommandIn(directory, args, createPtxasLog(...earlier))).status, 0);
      }

      const getTab = await openInPage(directory, [
        ...paths,
        ...Object.keys(configFile ?? {}),
        ...(earlier ? ['baseline.json'] : []),
      ]);
      const page = await getTab({
        fields,
        tab: 'kernels',
        order: sortKey && { key: sortKey, descending: true },
      });
      const command = await runCommandIn(directory, [
        ...paths,
        ...flags,
        ...(sortKey ? ['--sort', `-${sortKey}`] : []),
        ...(earlier ? ['--baseline', 'baseline.json'] : []),
        '--format=csv',
      ]);
      assert.equal(page.csv, command.stdout);
      assert.deepEqual(
        formatAsStderr(page),
        splitStderr(command).map((line) => line.replace(/^gpu-occupancy:/, 'warning:')),
      );
      assert.equal(page.gate?.passed === false, command.status === 1);
      outcomes.add(page.gate?.passed);

      if (!earlier || others.length || command.stdout.split('\n').length < 3) return;
      const diff = await runCommandIn(directory, [
        'diff',
        'baseline.json',
        'build.log',
        ...flags,
        '--format=csv',
      ]);
      const changes = await getTab({ fields, tab: 'changes' });
      assert.deepEqual(parseChanges(changes.csv), parseChanges(diff.stdout));
      outcomes.add('diff');
    },
  );
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 19),
    numRuns: 50,
    endOnFailure: true,
  });
  assert.deepEqual(outcomes, new Set([true, false, undefined, 'diff']));
});

test('the page fails the gate on a regression, even if the minimum holds', async () => {
  const directory = createTempDirectory({
    'build.log': createPtxasLog({ registers: 64 }),
    'gpu-occupancy.json': { minOccupancy: 25, blockSize: 256 },
  });
  await runCommandIn(
    directory,
    '- --save-baseline baseline.json',
    createPtxasLog({ registers: 32 }),
  );
  const getTab = await openInPage(directory, ['build.log', 'baseline.json', 'gpu-occupancy.json']);
  const { gate } = await getTab({ fields: {}, tab: 'changes' });
  assert.equal(gate.passed, false);
  assert.match(gate.lines[1], /occupancy is 50%, down from 100%/);
});
