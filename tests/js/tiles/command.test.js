import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  createPtxasLog,
  createTempDirectory,
  createTempFile,
  runCommand,
  runCommandAsJson,
} from '../command/command.js';
import { assertIncludes } from '../support/assertions.js';
import { AUTOTUNE_LIST, formatTritonError, MOE_JSON } from './samples.js';

const LIST = createTempFile(AUTOTUNE_LIST, 'matmul.py');
const SWEEP = 'tiles --block-m 128 --block-n 256 --block-k 64 --num-warps 8 --num-stages 2,3';

test('the matrix has bytes, limits and blocks, and names the version', async () => {
  const { status, stdout } = await runCommand(`tiles ${LIST} -d L4 -d MI300X`);
  assert.equal(status, 0);
  assert.match(stdout, /Limit +101,376 +65,536\nfp16 +128×256×64 +8 +3 +✓ +98,304 ×1 +✗ +98,304\n/);
  assert.match(stdout, /under Triton 3\.6/);
  assert.match(stdout, /fp16 or bf16 is assumed/);
});

test('a sweep is written as JSON, CSV and Markdown', async () => {
  const { json } = await runCommandAsJson(`${SWEEP} -d MI300X`);
  assert.deepEqual(
    json.configs.map(({ results: [result] }) => [result.shared, result.fits]),
    [
      [49_152, true],
      [98_304, false],
    ],
  );
  assert.match(
    (await runCommand(`${SWEEP} -d MI300X -f csv`)).stdout,
    /,gfx942,false,98304,65536,0,0,exact,3\.6,\n$/,
  );
  assert.match((await runCommand(`${SWEEP} -d MI300X -f markdown`)).stdout, /\| 3 \| ✗ 98,304 \|/);
});

test('the input type comes from the vLLM file name, also for a UTF-16 file', async () => {
  const path = createTempFile(
    Buffer.from(`\ufeff${MOE_JSON}`, 'utf16le'),
    'E=8,device_name=H100,dtype=fp8_w8a8.json',
  );
  const { json } = await runCommandAsJson(['tiles', path, '-d', 'RTX 5090']);
  assertIncludes(json.configs[1].results[0], { shared: 147_456, fits: false });
});

test('the gate fails on a config that does not fit, with its line and alternatives', async () => {
  assertIncludes(await runCommand(`tiles ${LIST} -d H100 --check`), {
    status: 0,
    stderr: 'Gate passed: every config fits.\n',
  });
  const { status, stderr } = await runCommand(
    `tiles ${LIST} -d H100 -d L4 --check --allow-unknown`,
  );
  assert.equal(status, 1);
  assert.match(stderr, /matmul\.py:6: .* does not fit L4: .* It fits with num_stages=4/);
});

test('the gate fails on what it cannot evaluate, unless --allow-unknown is given', async () => {
  const withUnreadConfig = `${AUTOTUNE_LIST}\ntriton.Config(sizes)`;
  for (const [device, input] of [
    ['H100', withUnreadConfig],
    ['B300', AUTOTUNE_LIST],
    ['H100 -d B580', AUTOTUNE_LIST],
  ]) {
    assert.equal((await runCommand(`tiles - -d ${device} --check`, input)).status, 1, device);
    assert.equal(
      (await runCommand(`tiles - -d ${device} --check --allow-unknown`, input)).status,
      0,
      device,
    );
  }
  assert.equal(
    (await runCommand('tiles - -d H100 --check --allow-unknown', formatTritonError(9, 1))).status,
    1,
  );
});

test('the gate fails if no config has a prediction, even with --allow-unknown', async () => {
  const { status, stderr } = await runCommand(`tiles ${LIST} -d B580 --check --allow-unknown`);
  assert.equal(status, 1);
  assert.match(stderr, /^Gate failed: .*\n {2}- no kernel could be evaluated\n/);
});

test('the gate describes each finding that it lists, and counts the rest', async () => {
  // A stage of 256 x 256 x 128 in fp16 takes 131,072 B, above the 101,376 B of an L4.
  const config = "triton.Config({'BLOCK_M': 256, 'BLOCK_N': 256, 'BLOCK_K': 128}),\n";
  const { stderr } = await runCommand('tiles - -d L4 --check', config.repeat(150));
  const [summary, ...details] = stderr.trimEnd().split('\n');
  assert.equal(summary, 'Gate failed: 150 problems.');
  assert.equal(details.pop(), `  - and ${150 - details.length} more like these`);
  for (const detail of details) assert.match(detail, /does not fit L4: .* It fits with/);
});

test('a gate that allows unknowns does not claim that every config fits', async () => {
  const { stderr } = await runCommand(`tiles ${LIST} -d H100 -d B580 --check --allow-unknown`);
  assert.match(stderr, /^Gate passed: 3 cases fit; 3 cases not evaluated\.\n/);
});

test('JSON diagnostics have a code and a severity', async () => {
  const input = `${AUTOTUNE_LIST}\ntriton.Config(sizes)`;
  const { stdout } = await runCommand('tiles - -d B580 -d B300 -f json', input);
  const { unread, notes, configs } = JSON.parse(stdout);
  const [intel, nvidia] = configs[0].results;
  assertIncludes(unread[0], { code: 'no-tile', severity: 'error', line: 14 });
  assertIncludes(notes[0], { code: 'assumed-type', severity: 'warning' });
  assertIncludes(intel.refusal, { code: 'target', severity: 'warning' });
  assertIncludes(nvidia.cautions[0], { code: 'similar-target', severity: 'warning' });
});

test('a file can be pruned in place, but is never emptied', async () => {
  const path = createTempFile(MOE_JSON);
  assert.equal((await runCommand(`tiles ${path} -d L4 --prune -o ${path}`)).status, 0);
  assert.deepEqual(Object.keys(JSON.parse(readFileSync(path))), ['1']);
  const { status } = await runCommand(
    `tiles ${path} -d L4 --set sharedMemPerBlockBytes=1024 --set sharedMemPerBlockOptInBytes=1024 --prune -o ${path}`,
  );
  assert.equal(status, 2);
  assert.deepEqual(Object.keys(JSON.parse(readFileSync(path))), ['1']);
});

test('an error is explained, with or without the command name', async () => {
  for (const args of ['tiles -', '-']) {
    const { status, stdout } = await runCommand(args, formatTritonError(147456, 101376));
    assert.equal(status, 0);
    assert.match(stdout, /46,080 B \(45%\) over.*have that limit:.*RTX 4090.*would fit on.*H100/s);
  }
});

test('the matrix uses the input type that explains the error', async () => {
  const config =
    'ALLOW_TF32=False, BLOCK_K=128, BLOCK_M=64, BLOCK_N=128, num_stages=4, num_warps=4';
  const { stdout } = await runCommand(
    'tiles - -d H100',
    `${config}\n${formatTritonError(294912, 232448)}`,
  );
  assert.match(stdout, /fp32 +64×128×128 +4 +4 +✗ ≤294,912/);
  assert.doesNotMatch(stdout, /is assumed/);
});

test('invalid arguments exit with 2 and name the correction', async () => {
  const cases = [
    [`tiles ${LIST} --check`, /needs a GPU/],
    [`tiles ${LIST} --num-stages 2`, /makes a sweep/],
    [`tiles ${LIST} --type fp64`, /--type: .*fp16/],
    [`tiles ${LIST} --variant fast`, /persistent/],
    ['tiles --block-m 64 --block-n 64', /--block-k or --head-dim/],
    ['tiles no-such-file', /cannot read no-such-file/],
    ['tiles package.json', /found no config/],
    ['tiles bin -d H100 --prune', /one file/],
    ['tiles bin', /bin: found no config/],
    ['gpus --filter gemm -b 32', /needs a log/],
    ['gpus', /describe the kernel/],
    ['gpus voodoo -b 32', /"voodoo"/],
  ];
  for (const [args, message] of cases) {
    const { status, stderr } = await runCommand(args);
    assert.equal(status, 2, args);
    assert.match(stderr, message);
  }
});

test('gpus lists architectures with their products', async () => {
  const { stdout } = await runCommand('gpus nvidia --block-size 256 --dynamic-shared 128k');
  assert.match(stdout, /Ada +sm_89 +✗ Cannot launch +shared memory .*RTX 4090/);
  assert.match(stdout, /Hopper +sm_90 +✓ ≤12\.5% +1 per SM/);
  assert.doesNotMatch(stdout, /gfx/);
});

test('files with no config are skipped, in a directory and in a list of paths', async () => {
  const directory = createTempDirectory({
    '__init__.py': '',
    'cute.py': 'import cutlass\nBM = 256\nBN = 256\nBK = 256\n',
    'matmul.py': AUTOTUNE_LIST,
  });
  assertIncludes(await runCommand(`tiles ${directory} -d H100 --check`), {
    status: 0,
    stderr: 'Skipped 2 files with no config.\nGate passed: every config fits.\n',
  });
  assert.equal(
    (await runCommand(`tiles ${directory}/__init__.py ${LIST} -d L4 --check`)).status,
    1,
  );
});

test('gpus reads one kernel of a log, and warns about its unknown dynamic shared memory', async () => {
  const log = createTempFile(createPtxasLog({ name: 'gemm', registers: 128 }, { name: 'copy' }));
  assert.match((await runCommand(`gpus ${log}`)).stderr, /2 kernels, .* choose one with --filter/);
  const args = `gpus ${log} hopper ada --filter gemm -b 256`;
  const { stdout, stderr } = await runCommand(args);
  assert.match(stdout, /^gemm \(sm_80\) launches on 2 of 2.*sm_90 +✓ ≤25% +2 per SM/s);
  assert.match(stderr, /dynamic shared memory, so it is counted as 0/);
  assert.match(
    (await runCommand(`${args} --dynamic-shared 128k`)).stdout,
    /✓ 12\.5%.*Cannot launch/s,
  );
});
