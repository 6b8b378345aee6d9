// A C and a C++ program link the library in each documented way, and get the expected results.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, renameSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { createTempDirectory, ROOT } from '../support/native.js';

const LIBRARY = join(ROOT, 'c-src');
const CONSUMER = join(ROOT, 'tests/c/consumer');
const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const scratch = createTempDirectory();

/** At 33 registers a warp is allocated 1,280, so each quarter of an H100's 65,536 holds 12 warps. */
const EXPECTED = Array.from({ length: 32 }, (_, i) => {
  const blocks = Math.min(Math.floor(48 / (i + 1)), 32);
  return `${32 * (i + 1)}: ${blocks} ${blocks}\n`;
}).join('');

const runCommand = (command, args, env) =>
  execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe', env: { ...process.env, ...env } });

/** CI must have the tools. Elsewhere, a test with a missing tool is skipped. */
function requireTools(...tools) {
  const missing = tools.find((tool) => spawnSync(tool, ['--version']).error);
  return { skip: Boolean(missing) && !process.env.CI && `${missing} is not installed` };
}

function buildProject(source, variables) {
  const directory = mkdtempSync(join(scratch, 'build-'));
  const definitions = Object.entries(variables).map(([name, value]) => `-D${name}=${value}`);
  runCommand('cmake', ['-S', source, '-B', directory, ...definitions]);
  runCommand('cmake', ['--build', directory, '--parallel', String(availableParallelism())]);
  return directory;
}

const assertResults = (program, env) =>
  assert.equal(runCommand(program, [], env), `${version}\n${EXPECTED}`);

for (const [kind, BUILD_SHARED_LIBS] of Object.entries({ static: 'OFF', shared: 'ON' })) {
  describe(
    `the ${kind} library, installed and then moved`,
    requireTools('cmake', 'pkg-config', 'c++'),
    () => {
      const prefix = join(scratch, kind);
      before(() => {
        const directory = buildProject(LIBRARY, { BUILD_SHARED_LIBS, CMAKE_INSTALL_LIBDIR: 'lib' });
        runCommand('cmake', ['--install', directory, '--prefix', `${prefix}-first`]);
        renameSync(`${prefix}-first`, prefix);
      });

      for (const library of kind === 'shared' ? ['gpu_occupancy', 'gpu_occupancy_readers'] : []) {
        test(`lib${library} exports exactly the functions that its header declares`, () => {
          const header = readFileSync(join(LIBRARY, `${library}.h`), 'utf8');
          const declared = header.replace(/\/\*[\s\S]*?\*\//g, '').match(/\bocc_\w+(?=\()/g);
          const symbols = runCommand('nm', [
            '-DP',
            '--defined-only',
            join(prefix, `lib/lib${library}.so`),
          ]);
          // The toolchain's own symbols start with an underscore.
          assert.deepEqual(symbols.match(/^[^_\s]\w+/gm).sort(), declared.sort());
        });
      }

      for (const [LANGUAGE, compiler, name] of [
        ['C', 'cc', 'c'],
        ['CXX', 'c++', 'c++'],
      ]) {
        test(`by find_package, from ${name}`, () => {
          const variables = { LANGUAGE, CMAKE_PREFIX_PATH: prefix, LIBRARY_VERSION: version };
          assertResults(join(buildProject(CONSUMER, variables), 'consumer'));
        });

        test(`by pkg-config, from ${name}`, () => {
          const query = ['--cflags', '--libs', 'gpu-occupancy', 'gpu-occupancy-readers'];
          const flags = runCommand('pkg-config', query, {
            PKG_CONFIG_PATH: join(prefix, 'lib/pkgconfig'),
          });
          const [source, program] = [join(CONSUMER, 'consumer.c'), join(prefix, 'consumer')];
          runCommand(compiler, ['-x', name, source, ...flags.trim().split(/\s+/), '-o', program]);
          assertResults(program, { LD_LIBRARY_PATH: join(prefix, 'lib') });
        });
      }
    },
  );
}

for (const [LANGUAGE, BUILD_SHARED_LIBS, c, cxx] of [
  ['C', 'OFF', 'cc', 'c++'],
  ['CXX', 'ON', 'clang', 'clang++'],
]) {
  test(
    `by add_subdirectory, from ${LANGUAGE} with ${c}, -Ofast and LTO`,
    requireTools('cmake', c, cxx),
    () => {
      const directory = buildProject(CONSUMER, {
        LANGUAGE,
        BUILD_SHARED_LIBS,
        LIBRARY_DIR: LIBRARY,
        CMAKE_C_COMPILER: c,
        CMAKE_CXX_COMPILER: cxx,
        CMAKE_C_FLAGS: '-ffast-math',
      });
      assertResults(join(directory, 'consumer'));
    },
  );
}

test('compiling the core with -ffast-math is an error', () => {
  const source = join(LIBRARY, 'occupancy/single.c');
  assert.throws(() => runCommand('cc', ['-fsyntax-only', '-ffast-math', source]), /-fno-fast-math/);
});
