// The tarball contains exactly what users need, and passes the packaging linters.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { subset } from 'semver';
import { resolvePath } from '../../../scripts/bundle.js';
import { getToolPath, packageDirectory, projectDirectory, tarball } from './consumer.js';
import { runCommand } from './pack.js';

const manifest = JSON.parse(readFileSync(join(packageDirectory, 'package.json'), 'utf8'));
const files = readdirSync(packageDirectory, { recursive: true }).filter((path) =>
  statSync(join(packageDirectory, path)).isFile(),
);
const isSource = (path) => /^(bin|web)\/.*\.js$/.test(path);

/** The C library's files: all of c-src except wasm/. */
const cLibrary = readdirSync(resolvePath('c-src'), { recursive: true })
  .map((name) => `c-src/${name}`)
  .filter((path) => !path.startsWith('c-src/wasm') && statSync(resolvePath(path)).isFile());

test('besides source and declarations, the tarball contains only the expected files', () => {
  const otherFiles = files.filter(
    (path) => !isSource(path) && !/^dist\/types\/.*\.d\.ts$/.test(path),
  );
  const exported = Object.values(manifest.exports).map((entry) => entry.default ?? entry);
  const assets = exported
    .filter((path) => /\.(wasm|json)$/.test(path))
    .map((path) => path.slice(2));
  assert.deepEqual(
    otherFiles.sort(),
    [
      'CHANGELOG.md',
      'LICENSE',
      'NOTICE',
      'README.md',
      'dist/NOTICE.txt',
      'dist/gpu-occupancy.js',
      'dist/gpu-occupancy-tiles.js',
      ...assets,
      ...cLibrary,
    ].sort(),
  );
});

test('the classic scripts refer to the licences of the libraries in them', () => {
  const readDistFile = (name) => readFileSync(join(packageDirectory, 'dist', name), 'utf8');
  assert.match(readDistFile('gpu-occupancy.js'), /^\/\*!.*NOTICE\.txt/);
  for (const name of ['fflate', 'lit-html']) {
    const licence = readFileSync(resolvePath(`node_modules/${name}/LICENSE`), 'utf8');
    assert.ok(readDistFile('NOTICE.txt').includes(licence.trim()), name);
  }
});

test('the dependencies support every version of Node that the package supports', () => {
  const { packages } = JSON.parse(
    readFileSync(join(projectDirectory, 'package-lock.json'), 'utf8'),
  );
  const incompatible = Object.entries(packages).filter(
    ([, { engines }]) => engines?.node && !subset(manifest.engines.node, engines.node),
  );
  assert.deepEqual(incompatible, []);
});

test('with its dependencies, the package installs at most 12 MB', (t) => {
  const directory = join(projectDirectory, 'node_modules');
  const bytes = readdirSync(directory, { recursive: true })
    .map((path) => statSync(join(directory, path)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes <= 12e6, `${bytes} bytes`);
});

test('the entry points reach every source file, and need exactly the dependencies', async () => {
  const { metafile } = await build({
    absWorkingDir: packageDirectory,
    entryPoints: [
      ...Object.values(manifest.exports)
        .map((entry) => entry.default)
        .filter((path) => path?.endsWith('.js')),
      ...Object.values(manifest.bin),
      ...Object.values(manifest.imports).flatMap(Object.values),
      ...files.filter((path) => path.endsWith('worker.js')), // Started by path, not imported.
    ],
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    metafile: true,
    outdir: 'unused',
    write: false,
  });
  const NOT_CODE = /\/\*[\s\S]*?\*\/|\/\/.*|export \{\};|\s/g;
  const isTypesOnly = (path) =>
    !readFileSync(join(packageDirectory, path), 'utf8').replace(NOT_CODE, '');
  const unreachable = files.filter((path) => isSource(path) && !(path in metafile.inputs));
  assert.deepEqual(
    unreachable.filter((path) => !isTypesOnly(path)),
    [],
  );

  const packages = Object.values(metafile.inputs)
    .flatMap(({ imports }) => imports)
    .filter(({ external, path }) => external && !/^(node:|\.|<|#)/.test(path))
    .map(({ path }) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]);
  assert.deepEqual(new Set(packages), new Set(Object.keys(manifest.dependencies)));
});

test('publint reports no problem', async () => {
  const { buffer } = new Uint8Array(readFileSync(tarball));
  const { messages, pkg } = await publint({ pack: { tarball: buffer }, strict: true });
  assert.deepEqual(
    messages.map((message) => formatMessage(message, pkg)),
    [],
  );
});

test('arethetypeswrong finds no problem', async () => {
  const flags = ['--profile', 'esm-only', '--no-definitely-typed', '--format', 'ascii'];
  const report = await runCommand(projectDirectory, [getToolPath('attw'), tarball, ...flags]);
  assert.match(report, /gpu-occupancy\/element/);
});
