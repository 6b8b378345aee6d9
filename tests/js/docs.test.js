// Runs the examples of the README and docs/, and follows their links.
//   ```js   runs as a module from the repository root; `expression; // => value` is asserted
//   ```c    is a complete program; a ```text block right after it is what it must print
// A block with anything after its language, such as ```js browser, is not run.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { ROOT, runWithCore } from './support/native.js';

const FENCED = /^( *)```(.*)\n([\s\S]*?)^\1```$/gm;
const ARROW = '// =>';

const pages = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => join('docs', name)),
]
  .filter((page) => page.endsWith('.md'))
  .sort();

const readText = (page) => readFileSync(join(ROOT, page), 'utf8');

function parseCodeBlocks(text) {
  return [...text.matchAll(FENCED)].map(({ 0: match, 2: language, 3: code, index }) => ({
    language,
    code,
    line: text.slice(0, index).split('\n').length,
    output: /^\s*```text\n([\s\S]*?)^```$/my.exec(text.slice(index + match.length))?.[1],
  }));
}

const AsyncFunction = (async () => {}).constructor;

function isExpression(source) {
  try {
    return Boolean(new AsyncFunction(`return (${source}\n)`));
  } catch {
    return false;
  }
}

/** The expression and its value may each span several lines, and the arrow may start a line. */
function insertAssertions(code) {
  const [outputLines, inputLines] = [[], code.split('\n')];
  while (inputLines.length) {
    const line = inputLines.shift();
    if (!line.includes(ARROW)) {
      outputLines.push(line);
      continue;
    }
    let [actual, expected] = line.split(ARROW);
    while (!isExpression(expected) && /^\s*\/\//.test(inputLines[0])) {
      expected += inputLines.shift().replace('//', '\n');
    }
    const stripSemicolon = () => actual.replace(/;\s*$/, '');
    while (!isExpression(stripSemicolon()) && outputLines.length)
      actual = `${outputLines.pop()}\n${actual}`;
    assert.ok(
      isExpression(stripSemicolon()) && isExpression(expected),
      `cannot parse the assertion: ${line}`,
    );
    outputLines.push(`assertExample(${stripSemicolon()}, ${expected}\n);`);
  }
  return `import { deepStrictEqual as assertExample } from 'node:assert';\n${outputLines.join('\n')}`;
}

const runExample = (code) =>
  spawnSync(process.execPath, ['--input-type=module', '--eval', insertAssertions(code)], {
    cwd: ROOT,
    encoding: 'utf8',
  });

/** Derives anchors from headings, as GitHub does. */
const listAnchors = (text) =>
  [...text.replace(FENCED, '').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function isBrokenLink(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), decodeURI(path)) : page;
  if (!existsSync(join(ROOT, target))) return true;
  return anchor && target.endsWith('.md') && !listAnchors(readText(target)).includes(anchor);
}

test('an example with a wrong expected value fails', () => {
  for (const template of ['[1 + 1]; // => [N]', '[\n1 + 1,\n];\n// => [\n//   N,\n// ]']) {
    const statuses = [2, 3].map((value) => runExample(template.replace('N', value)).status);
    assert.deepEqual(statuses, [0, 1]);
  }
});

const { name: packageName, exports: entryPoints } = JSON.parse(readText('package.json'));

for (const [subpath, target] of Object.entries(entryPoints)) {
  if (!target.default?.endsWith('.js')) continue;
  const specifier = packageName + subpath.slice(1);
  test(`${specifier} exports only names that the user docs show as code`, async () => {
    const code = pages
      .filter((page) => page !== join('docs', 'architecture.md'))
      .flatMap((page) => readText(page).match(/```[\s\S]*?```|`[^`]+`/g) ?? []);
    const documented = new Set(code.join(' ').match(/\w+/g));
    assert.deepEqual(
      Object.keys(await import(specifier)).filter((name) => !documented.has(name)),
      [],
    );
  });
}

test('every export has an example in the reference', async () => {
  const reference = pages.filter((page) => page.startsWith(join('docs', 'api')));
  const examples = reference.flatMap((page) =>
    parseCodeBlocks(readText(page)).map(({ code }) => code),
  );
  const exports = Object.keys(await import('gpu-occupancy'));
  const isDocumented = (name) => examples.some((code) => RegExp(`\\b${name}\\b`).test(code));
  assert.deepEqual(
    exports.filter((name) => !isDocumented(name)),
    [],
  );
});

for (const page of pages) {
  test(`${page}: links`, () => {
    const prose = readText(page)
      .replace(FENCED, '')
      .replace(/`[^`]*`/g, '');
    const links = [...prose.matchAll(/\]\((?![a-z]+:)([^)\s]+)/g)].map(([, link]) => link);
    assert.deepEqual(
      links.filter((link) => isBrokenLink(page, link)),
      [],
    );
  });

  const blocks = existsSync(join(ROOT, page)) ? parseCodeBlocks(readText(page)) : [];
  for (const { language, code, line, output } of blocks) {
    if (language === 'js') {
      test(`${page}:${line}`, () => {
        const { status, stderr } = runExample(code);
        assert.equal(status, 0, stderr);
      });
    } else if (language === 'c') {
      test(`${page}:${line}`, () => {
        const stdout = runWithCore(code);
        if (output !== undefined) assert.equal(stdout, output);
      });
    }
  }
}
