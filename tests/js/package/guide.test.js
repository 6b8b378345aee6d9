// docs/embedding.md shows the same lines that `npm run test:hosts` builds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readSource } from '../../../scripts/wasm-modules.js';
import { findSnippet, snippets } from './guide.js';

/** Each example's first page and its style sheet. */
const EXAMPLES = {
  docusaurus: ['docs/index.md', 'occupancy.css'],
  'mkdocs-material': ['docs/index.md', 'docs/occupancy.css'],
  sphinx: ['index.rst', '_static/occupancy.css'],
  vitepress: ['index.md', '.vitepress/theme/occupancy.css'],
};

const fileSnippets = snippets.filter(({ file }) => file);
const normalizeLines = (text) => `\n${text.replace(/^ +/gm, '')}`;

for (const { file, code } of fileSnippets) {
  test(`the guide quotes ${file} exactly`, () => {
    assert.ok(normalizeLines(readSource(file)).includes(normalizeLines(code)), code);
  });
}

for (const name of Object.keys(EXAMPLES)) {
  test(`the ${name} example is in the guide, and has its tag and its style sheet`, () => {
    const [page, styles] = EXAMPLES[name].map((path) => readSource(`examples/${name}/${path}`));
    assert.ok(fileSnippets.some(({ file }) => file.startsWith(`examples/${name}/`)));
    assert.ok(page.includes(findSnippet('<gpu-occupancy ')));
    assert.equal(styles.trim(), findSnippet('min-height'));
  });
}

test("the examples' lock files record no download URLs", () => {
  for (const name of ['docusaurus', 'vitepress']) {
    assert.doesNotMatch(readSource(`examples/${name}/package-lock.json`), /"resolved":/);
  }
});
