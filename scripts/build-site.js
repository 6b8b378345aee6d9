// npm run site: the static site. Every URL in it is relative.
import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundleClassicScript, bundleElementScripts, resolvePath, writeFiles } from './bundle.js';
import { createNotice, NOTICE_FILE } from './licences.js';
import { buildAssets } from './site/assets.js';
import { buildCalculatorPage, buildEmbedPage } from './site/calculator-page.js';
import { buildGpusPage } from './site/gpus-page.js';
import { buildGuidePage } from './site/guide-page.js';
import { prerenderCalculator } from './site/prerender.js';

/** @import { Files } from './bundle.js' */

/** @param {Files} files */
function computeDigest(files) {
  const hash = createHash('sha256');
  for (const [path, content] of Object.entries(files)) hash.update(path).update(content);
  return hash.digest('hex').slice(0, 10);
}

/** @param {Files} files */
async function buildServiceWorker(files) {
  const define = {
    RELEASE: JSON.stringify({ id: computeDigest(files), files: Object.keys(files) }),
  };
  const { code } = await bundleClassicScript('web/page/service-worker.js', {
    transform: { define },
  });
  return code;
}

/** @param {string} outputDirectory Emptied first. */
export async function buildSite(outputDirectory) {
  const [assets, element, prerenderedHtml] = await Promise.all([
    buildAssets(),
    bundleElementScripts(),
    prerenderCalculator(),
  ]);
  // A content-addressed directory prevents a page from mixing the files of two releases.
  const directory = `assets/${computeDigest(assets.files)}`;
  const paths = { directory, preloads: assets.preloads };
  /** @type {Files} */
  const files = {
    'index.html': await buildCalculatorPage(paths, prerenderedHtml),
    'embed.html': await buildEmbedPage(paths),
    'gpus.html': await buildGpusPage(),
    'guide.html': await buildGuidePage(),
    ...element.files,
    [NOTICE_FILE]: createNotice([...assets.chunks, ...element.chunks]),
  };
  for (const [name, content] of Object.entries(assets.files))
    files[`${directory}/${name}`] = content;
  files['service-worker.js'] = await buildServiceWorker(files);
  writeFiles(outputDirectory, files);
}

if (resolve(process.argv[1] ?? '') === fileURLToPath(import.meta.url)) {
  await buildSite(resolvePath('site'));
  console.log('Wrote site/');
}
