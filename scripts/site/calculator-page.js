// index.html, and embed.html, which is the same calculator without the header and the footer.
import { buildInlineScript, FOOTER, formatHeader, formatPage } from './page-template.js';

/** @typedef {{ directory: string, preloads: string[] }} AssetPaths */

const DESCRIPTION = 'Exact occupancy and launch configuration for NVIDIA, AMD and Intel GPUs.';

const SHARE_BUTTONS = `<div class="share" role="group" aria-label="Copy"><span aria-hidden="true">Copy</span>
<button data-copy="link" aria-label="Copy link">link</button>
<button data-copy="tag" aria-label="Copy embed tag">embed tag</button>
<button data-copy="iframe" aria-label="Copy iframe">iframe</button>
<button data-copy="call" aria-label="Copy JavaScript">JavaScript</button></div>`;

const INTRODUCTION = `<div class="introduction"><p>See how many blocks of a kernel fit on a GPU, and what limits them.
Drop or paste a build log, binary, profile or error anywhere.</p>
<button id="local-gpu" hidden>Use this computer's GPU</button></div>`;

const NOTICES = `<p id="failure" class="notice" role="alert" hidden>Part of this page could not be loaded.
<span></span> <button>Try again</button></p>
<p id="notice" class="notice" role="alert"></p>`;

const NO_SCRIPT_NOTICE = `<noscript><p class="notice">This is a worked example. Changing it needs JavaScript;
the <a href="gpus.html">list of GPUs</a> does not.</p></noscript>`;

/** @param {AssetPaths} paths */
const buildScriptTags = async ({ directory, preloads }) =>
  [
    await buildInlineScript('inline.js'),
    `<script type="module" src="${directory}/main.js"></script>`,
    ...preloads.map((name) => `<link rel="modulepreload" href="${directory}/${name}">`),
    `<link rel="preload" href="${directory}/core.wasm" as="fetch" crossorigin>`,
  ].join('\n');

/**
 * @param {AssetPaths} paths
 * @param {string} prerenderedHtml The calculator, showing the example.
 */
export const buildCalculatorPage = async (paths, prerenderedHtml) =>
  formatPage({
    title: 'GPU occupancy calculator',
    description: DESCRIPTION,
    styles: ['calculator'],
    head: await buildScriptTags(paths),
    body: `<body>${formatHeader('calculator', SHARE_BUTTONS)}
<main>${INTRODUCTION}${NOTICES}${NO_SCRIPT_NOTICE}
${prerenderedHtml}</main>${FOOTER}`,
  });

/** @param {AssetPaths} paths */
export const buildEmbedPage = async (paths) =>
  formatPage({
    title: 'GPU occupancy',
    description: DESCRIPTION,
    styles: ['calculator'],
    head: await buildScriptTags(paths),
    body: `<body class="embedded"><main>${NOTICES}<gpu-occupancy page="./"></gpu-occupancy></main>`,
  });
