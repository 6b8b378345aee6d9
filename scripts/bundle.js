// Bundling for both the site and the package.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { SECONDARY_BUNDLE_FILE } from '../web/elements/secondary-bundle/constants.js';
import { NOTICE_FILE } from './licences.js';
import { root } from './wasm-modules.js';

/** @import { InputOptions, OutputOptions } from 'rolldown' */

const BANNER = `/*! gpu-occupancy, MIT. Its licence and those of its libraries are in ${NOTICE_FILE}. */\n`;

/** @param {string} relativePath From the repository root. */
export const resolvePath = (relativePath) => fileURLToPath(new URL(relativePath, root));

/** @typedef {Record<string, string | Uint8Array>} Files Contents by path. */

/**
 * @param {string} directory Emptied first.
 * @param {Files} files
 */
export function writeFiles(directory, files) {
  rmSync(directory, { recursive: true, force: true });
  for (const [name, content] of Object.entries(files)) {
    const path = join(directory, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

/**
 * Bundles for browsers, in memory. The first file returned is the entry chunk.
 * @param {string} entry From the repository root.
 * @param {OutputOptions} [output]
 * @param {InputOptions} [options]
 */
export async function createBundle(entry, output = {}, options = {}) {
  const result = await build({
    input: resolvePath(entry),
    cwd: resolvePath('.'),
    platform: 'browser',
    transform: { target: 'es2022' },
    write: false,
    // A warning, such as for an import that was not found, means a bundle that would fail at run time.
    onLog: (level, log, handle) => handle(level === 'warn' ? 'error' : level, log),
    // The library loads some modules lazily for Node's startup time, which the page needs anyway.
    checks: { ineffectiveDynamicImport: false },
    ...options,
    output: { minify: true, comments: false, ...output },
  });
  return result.output;
}

/**
 * One classic script. It is ASCII, so the encoding of the page that loads it does not matter; a
 * minifier alone leaves the characters of tagged templates as they are.
 * @param {string} entry
 * @param {InputOptions} [options]
 */
export async function bundleClassicScript(entry, options) {
  const [chunk] = await createBundle(entry, { format: 'iife', codeSplitting: false }, options);
  const code = chunk.code.replace(/\P{ASCII}/gu, (character) =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
  return { code, chunk };
}

/** The element for pages with no bundler, and the file with its largest views. */
export async function bundleElementScripts() {
  const resolve = { conditionNames: ['classic-script', 'browser', 'import', 'default'] };
  const [element, secondary] = await Promise.all([
    bundleClassicScript('web/page/element.js', { resolve }),
    bundleClassicScript('web/elements/secondary-bundle/entry.js'),
  ]);
  return {
    files: {
      'gpu-occupancy.js': BANNER + element.code,
      [SECONDARY_BUNDLE_FILE]: BANNER + secondary.code,
    },
    chunks: [element.chunk, secondary.chunk],
  };
}
