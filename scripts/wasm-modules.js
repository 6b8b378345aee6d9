// The WebAssembly modules, as c-src/wasm/NAME.flags describes them, and the digest that ties each
// generated module to its sources. A flags file holds these tokens, and comments after a #:
//   header=FILE     a header whose layout JavaScript needs
//   output=DIR      the directory for the generated files
//   DIR/*.c         sources; a * may occur in any path segment
//   !DIR/x*.c       sources to exclude
//   -option         an option for emcc
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

export const root = new URL('../', import.meta.url);

/** @param {string} path From the repository root. */
export const readSource = (path) => readFileSync(new URL(path, root), 'utf8');

const BUILD_SCRIPTS = [
  'wasm-build.sh',
  'scripts/build-wasm.js',
  'scripts/header-layout.js',
  'scripts/wasm-modules.js',
];

const C_FILES = readdirSync(new URL('c-src', root), { recursive: true, encoding: 'utf8' })
  .map((name) => `c-src/${name.replaceAll('\\', '/')}`)
  .sort();

/** @param {string} glob */
function findFiles(glob) {
  const pattern = new RegExp(`^${glob.replaceAll('.', '\\.').replaceAll('*', '[^/]*')}$`);
  return C_FILES.filter((path) => pattern.test(path));
}

/** @param {string} flagsFile */
function readModuleConfig(flagsFile) {
  const tokens = readSource(flagsFile).replace(/#.*/g, '').split(/\s+/);
  /** @param {string} prefix */
  const getValues = (prefix) =>
    tokens.filter((token) => token.startsWith(prefix)).map((token) => token.slice(prefix.length));
  const excluded = getValues('!').flatMap(findFiles);
  const listed = tokens.filter((token) => token.startsWith('c-src/')).flatMap(findFiles);
  return {
    flagsFile,
    headers: getValues('header='),
    output: getValues('output=')[0],
    sources: [...new Set(listed)].filter((path) => !excluded.includes(path)),
    options: tokens.filter((token) => token.startsWith('-')),
  };
}

export const MODULES = Object.fromEntries(
  findFiles('c-src/wasm/*.flags').map((path) => [
    posix.basename(path, '.flags'),
    readModuleConfig(path),
  ]),
);

/**
 * Returns `paths` and their transitive quoted includes.
 * @param {string[]} paths
 */
function collectIncludes(paths) {
  const found = new Set(paths);
  for (const path of found) {
    for (const [, name] of readSource(path).matchAll(/^\s*#\s*include "(.+?)"/gm)) {
      found.add(posix.join(posix.dirname(path), name));
    }
  }
  return [...found];
}

/** @param {string} name A key of MODULES. */
export function computeSourceDigest(name) {
  const { flagsFile, headers, sources } = MODULES[name];
  const paths = [...BUILD_SCRIPTS, flagsFile, ...collectIncludes([...headers, ...sources])];
  const hash = createHash('sha256');
  for (const path of paths.sort()) hash.update(`${path}\0${readSource(path)}\0`);
  return hash.digest('hex');
}

/** @param {string} name A key of MODULES. */
export function isStale(name) {
  const path = `${MODULES[name].output}/wasm.js`;
  return !existsSync(new URL(path, root)) || !readSource(path).includes(computeSourceDigest(name));
}
