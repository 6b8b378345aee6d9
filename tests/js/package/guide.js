import assert from 'node:assert/strict';
import { readSource } from '../../../scripts/wasm-modules.js';

const LINK_AND_BLOCK = /(?:\]\(\.\.\/(examples\/[^)]+)\):\n\n)?^```\w.*\n([\s\S]*?)^```$/gm;

/** The embedding guide's code blocks, each with the example file that is linked just above it. */
export const snippets = [...readSource('docs/embedding.md').matchAll(LINK_AND_BLOCK)].map(
  ([, file, code]) => ({ file, code }),
);

/** Returns the first code block that contains `text`. */
export function findSnippet(text) {
  const snippet = snippets.find(({ code }) => code.includes(text));
  assert.ok(snippet, `the guide has no block with ${text}`);
  return snippet.code.trim();
}
