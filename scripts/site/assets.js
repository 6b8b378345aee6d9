// The calculator's scripts and data. Both scripts are split wherever they call import().
import { readFileSync } from 'node:fs';
import { getWasmBytes } from '#inlined-core';
import { createBundle } from '../bundle.js';
import { readSource } from '../wasm-modules.js';

/** @import { CodeSplittingGroup, InputOptions } from 'rolldown' */
/** @import { Files } from '../bundle.js' */

/** @type {InputOptions} The page and its worker share one core.wasm, in place of inlined copies. */
const OPTIONS = {
  resolve: { conditionNames: ['external-core', 'browser', 'import', 'default'] },
  preserveEntrySignatures: false,
  // The zip library imports this only in Node.
  external: ['node:worker_threads'],
};

/**
 * The statically imported modules form one chunk, since many small files compress poorly.
 * @param {string} name
 * @param {string} entry
 * @param {CodeSplittingGroup[]} [groups] Other modules that each form one chunk with their imports.
 */
const buildSplitBundle = (name, entry, groups = []) =>
  createBundle(
    entry,
    {
      entryFileNames: `${name}.js`,
      chunkFileNames: `${name}-[name].js`,
      codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }, ...groups] },
    },
    OPTIONS,
  );

/** `preloads` are the scripts that the calculator needs for its first result. */
export async function buildAssets() {
  const [page, worker] = await Promise.all([
    buildSplitBundle('main', 'web/page/main.js', [{ name: 'app', test: /page.app\.js$/ }]),
    buildSplitBundle('worker', 'web/page/kernels/worker/index.js'),
  ]);
  /** @type {Files} */
  const files = {
    'core.wasm': getWasmBytes(),
    'sqlite3.wasm': readFileSync(
      new URL(import.meta.resolve('@sqlite.org/sqlite-wasm/sqlite3.wasm')),
    ),
    'sample.txt': readSource('web/page/kernels/sample.txt'),
  };
  const chunks = [...page, ...worker];
  for (const file of chunks) {
    files[file.fileName] = file.type === 'chunk' ? file.code : file.source;
  }
  const app = page.find((file) => file.name === 'app');
  const appFiles = app?.type === 'chunk' ? [app.fileName, ...app.imports] : [];
  const preloads = new Set([...page[0].imports, ...appFiles]);
  preloads.delete('main.js');
  return { files, chunks, preloads: [...preloads] };
}
