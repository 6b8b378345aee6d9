import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { csvParse } from 'd3-dsv';
import {
  AMD_BINARY,
  AMD_REMARKS,
  COMMAND,
  createPtxasLog,
  createTempFile,
  createTrace,
  getCorpusPath,
  PTXAS_LOG,
  ROOT,
  runCommand,
  runCommandAsJson,
  TRACE,
} from './command.js';

const readRepositoryFile = (path) => readFileSync(join(ROOT, path));
const createLargeLog = (count) =>
  createPtxasLog(
    ...Array.from({ length: count }, (_, i) => ({ name: `k${i}`, registers: 1 + (i % 255) })),
  );

/** Mocks a terminal, with a clock that advances a second on each call. */
const mockTerminal = (columns) => [
  '--import',
  `data:text/javascript,process.env.TERM='xterm';let t=0;performance.now=()=>t+=1000;
   for (const s of [process.stdout,process.stderr]) Object.assign(s,{isTTY:true,columns:${columns}})`,
];

describe('reports', { concurrency: 4 }, () => {
  test("JSON has the compiler's values, and marks those that it omits", async () => {
    const { json, stderr } = await runCommandAsJson([PTXAS_LOG]);
    const expected = JSON.parse(readRepositoryFile(`${PTXAS_LOG}.expected.json`));
    assert.deepEqual(
      json.kernels.map((k) => [k.symbol, k.target, k.registers, k.staticShared, k.spills]).sort(),
      expected.map((k) => [k.name, k.arch, k.registers, k.static_shared, k.spill_stores]).sort(),
    );
    for (const kernel of json.kernels) {
      assert.deepEqual(
        [kernel.blockSize, kernel.dynamicShared, kernel.isBestCase],
        [null, null, true],
      );
    }
    assert.equal(json.kernels[0].name, 'many_registers(float*, int)');
    assert.deepEqual([json.gate, json.warnings, json.count, stderr], [null, [], 12, '']);
  });

  test("a Triton directory gives the driver's blocks per SM", async () => {
    const { json } = await runCommandAsJson([getCorpusPath('profiles/triton')]);
    assert.equal(json.count, 2);
    for (const { file, blocksPerSm, isBestCase } of json.kernels) {
      const expected = JSON.parse(readRepositoryFile(join(file, '../expected.json')));
      assert.deepEqual([blocksPerSm, isBestCase], [expected.blocks_per_sm, false]);
    }
  });

  test('standard input is read by default, or with - beside paths', async () => {
    assert.equal(
      (await runCommand([], readRepositoryFile(PTXAS_LOG))).stdout,
      (await runCommand([PTXAS_LOG])).stdout,
    );
    assert.equal(
      (await runCommandAsJson(['-', PTXAS_LOG], readRepositoryFile(AMD_BINARY))).json.count,
      21,
    );
  });

  test('--device keeps its target, and names it where the input does not', async () => {
    const multi = await runCommandAsJson([
      getCorpusPath('nvidia/text/ptxas-cuda13-multi.log'),
      '-d',
      'H100',
    ]);
    assert.ok(
      multi.json.count && multi.json.kernels.every(({ target }) => /^sm_90a?$/.test(target)),
    );
    assert.match(
      (await runCommand([AMD_REMARKS])).stdout,
      /does not name the target; give --device/,
    );
    const { json } = await runCommandAsJson([
      AMD_REMARKS,
      '-d',
      'MI250',
      '--filter',
      'many_registers',
    ]);
    // LLVM's 2 waves of 8.
    assert.deepEqual(
      json.kernels.map((k) => [k.target, k.occupancy]),
      [['gfx90a', 0.25]],
    );
  });

  test('default values are listed as assumed', async () => {
    const { stdout } = await runCommand([PTXAS_LOG, '-b', '16x16', '--dynamic-shared', '1k']);
    assert.match(stdout, /Assumed .*: a block size of 16x16 and 1,024 B of dynamic shared memory/);
    assert.doesNotMatch(stdout, /≤|best/);
  });

  test('--filter, --sort and --limit choose the rows', async () => {
    const { stdout } = await runCommand(
      `${PTXAS_LOG} --filter shared>1k --filter -clustered --sort -shared --limit 1 -f csv`,
    );
    assert.deepEqual(
      csvParse(stdout).map((row) => row.staticShared),
      ['33280'],
    );
    const none = await runCommand(`${PTXAS_LOG} --filter nothing`);
    assert.deepEqual([none.status, none.stderr], [0, 'The filter keeps none of 12 kernels.\n']);
  });

  test('a truncated log gives a warning, and the rest is reported', async () => {
    const { status, json, stderr } = await runCommandAsJson([
      getCorpusPath('derived/cut-mid-number.log'),
    ]);
    assert.deepEqual([status, json.count, json.warnings[0].code], [0, 2, 'cut-off']);
    assert.match(stderr, /^warning: .*cut-mid-number.log: .* incomplete/);
  });

  for (const width of [80, 120, 200]) {
    test(`a table fits a terminal of ${width} columns`, async () => {
      for (const input of [
        TRACE,
        getCorpusPath('amd/binary'),
        getCorpusPath('nvidia/text/ptxas-cuda13-multi.log'),
      ]) {
        const { stdout } = await runCommand([input], '', mockTerminal(width));
        assert.deepEqual(
          stdout.split('\n').filter((line) => line.length > width),
          [],
        );
        assert.match(stdout, /Occupancy.*→/s);
      }
    });
  }

  test('a shortened table keeps the target unless every kernel has the same', async () => {
    const log = createPtxasLog({ arch: 'sm_80', registers: 128 }, { arch: 'sm_90' });
    assert.match((await runCommand('--width 80 --limit 1', log)).stdout, /sm_80 +128/);
  });

  test('only a terminal gets progress and a limit on rows', async () => {
    const path = createTempFile(createLargeLog(60));
    const [piped, onTerminal] = [
      await runCommand([path]),
      await runCommand([path], '', mockTerminal(120)),
    ];
    assert.deepEqual([piped.stderr, piped.stdout.match(/ k\d+$/gm).length], ['', 60]);
    assert.equal(onTerminal.stdout.match(/ k\d+$/gm).length, 50);
    assert.match(onTerminal.stdout, /60 kernels.*\nThe table has the first 50/);
    assert.ok(onTerminal.stderr.includes('Reading') && onTerminal.stderr.endsWith('\r\x1b[K'));
  });

  test('a terminal gets the templates first when the rows do not fit', async () => {
    const log = createPtxasLog(
      ...Array.from({ length: 60 }, (_, i) => ({ name: `_Z4tileILi${i}EEvPf` })),
    );
    assert.match(
      (await runCommand([], log, mockTerminal(120))).stdout,
      /^By template and target\n.*\nsm_80 +60 .* tile\n/,
    );
    assert.equal((await runCommandAsJson('--summary', log)).json.summary[0].count, 60);
  });

  test('a row gives its risk and its code snippet', async () => {
    const { stdout } = await runCommand('-b 256 --details', createPtxasLog({ registers: 72 }));
    assert.match(stdout, /64 registers → 50% \(low spill risk\).*__launch_bounds__\(256, 4\)/s);
  });

  test("a compiler's error is a row with its fix", async () => {
    const { stdout } = await runCommand([getCorpusPath('cases/too-large.log'), '-d', 'H100']);
    assert.match(
      stdout,
      /Does not compile: .* over the limit of 49,152 B\. Fix: .*dynamic shared memory/,
    );
  });

  test("Triton's error is explained as a tile's", async () => {
    const error =
      'triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 122880, Hardware limit: 101376.\n';
    assert.match((await runCommand([], error)).stdout, /21,504 B.*num_stages/s);
  });

  test('a listing of GPUs selects them, unless a build printed it', async () => {
    const listing =
      'GPU 0: NVIDIA GeForce RTX 4090 (UUID: GPU-00000000-0000-0000-0000-000000000000)\n';
    assert.match((await runCommand([], listing)).stdout, /sm_89, 128 SMs.*--device/);
    const getReportedDevice = async (...texts) =>
      (await runCommandAsJson(texts.map((text) => createTempFile(text)))).json.kernels[0].device;
    assert.match(await getReportedDevice(listing, createPtxasLog({})), /RTX 4090/);
    assert.doesNotMatch(await getReportedDevice(listing + createPtxasLog({})), /RTX 4090/);
  });

  test('a profile of another GPU still supplies its launches to a build', async () => {
    const inputs = [
      createTempFile(createPtxasLog({})),
      createTempFile(createTrace({ name: 'step', block: 64 })),
    ];
    const { json, status } = await runCommandAsJson([
      ...inputs,
      '-d',
      'RTX 4090',
      '--min-occupancy',
      '100',
    ]);
    // 24 block slots of two warps each fill the 48 warps.
    assert.deepEqual(
      json.kernels.map((k) => [k.target, k.blockSize, k.blocksPerSm]),
      [['sm_80', 64, 24]],
    );
    assert.equal(status, 0);
  });

  test('a long report is written completely', async () => {
    const { json } = await runCommandAsJson('--sort name', createLargeLog(5000));
    assert.deepEqual(
      json.kernels.map(({ name }) => name),
      Array.from({ length: 5000 }, (_, i) => `k${i}`).sort(),
    );
  });

  test("a closed pipe is no crash, and keeps the gate's exit code", async () => {
    const path = createTempFile(createLargeLog(20000));
    for (const [flags, code, expectedStderr] of [
      [[], 0, /^$/],
      [['--min-occupancy', '50'], 1, /^Gate failed/],
    ]) {
      const child = spawn(process.execPath, [COMMAND, path, ...flags]);
      child.stdout.once('data', () => child.stdout.destroy());
      const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
      assert.match(stderr, expectedStderr);
      assert.equal(status, code);
    }
  });
});

describe('names stay text', { concurrency: 4 }, () => {
  const NAMES = ['=HYPERLINK("x")', '<img src=x>|`*b*`\\|', 'a\x1b[2J\x9b1m\u202eb\n::error::c'];
  const fileName = process.platform === 'win32' ? 'trace' : '\x1b[31m<b>|trace';
  const inputs = [
    createTempFile(createTrace(...NAMES), fileName),
    createTempFile(createTrace('plain').slice(0, -2), fileName),
  ];

  for (const format of ['table', 'markdown', 'csv', 'json']) {
    test(`no control character reaches ${format}, warnings or the gate`, async () => {
      const { stdout, stderr, status } = await runCommand([
        ...inputs,
        '-f',
        format,
        '--min-occupancy',
        '50',
      ]);
      assert.equal(status, 1);
      for (const output of [stdout, stderr]) {
        assert.doesNotMatch(output.replaceAll('\n', ''), /[\p{Cc}\u202e]/u);
        assert.match(output, /a\\u001b\[2J/);
        assert.doesNotMatch(output, /^\s*::/m);
      }
    });
  }

  test('JSON gives them back unchanged', async () => {
    assert.deepEqual(
      (await runCommandAsJson([inputs[0]])).json.kernels.map(({ name }) => name),
      NAMES,
    );
  });

  test('a spreadsheet sees no formula', async () => {
    const [{ name, symbol }] = csvParse((await runCommand([inputs[0], '-f', 'csv'])).stdout);
    assert.deepEqual([name, symbol], [`'${NAMES[0]}`, `'${NAMES[0]}`]);
  });

  test('Markdown has no markup outside code spans, and complete rows', async () => {
    const { stdout } = await runCommand([...inputs, '-f', 'markdown', '--min-occupancy', '50']);
    const rows = stdout.split('\n').filter((line) => line.startsWith('|'));
    assert.equal(rows.length, 6);
    assert.equal(new Set(rows.map((row) => row.split(/(?<!\\)\|/).length)).size, 1);
    assert.doesNotMatch(stdout.replace(/`[^`\n]*`|\\./g, ''), /<[a-z]|`|\*b/);
  });
});

test('--details omits the notes that the footnotes cover', async () => {
  for (const format of ['table', 'markdown']) {
    const { stdout } = await runCommand([PTXAS_LOG, '--details', '--format', format]);
    assert.doesNotMatch(stdout, /is unknown, (so|and)/);
    assert.match(stdout, /marks a best case/);
    assert.match(stdout, /Nearest gain: /);
  }
});

test('an input that cannot be read gets its reason and no more', async () => {
  const { status, stderr } = await runCommand('-', 'a.cu(3): error: identifier "x" is undefined\n');
  assert.equal(status, 2);
  assert.match(stderr, /^gpu-occupancy: the build failed[^\n]*\n$/);
});
