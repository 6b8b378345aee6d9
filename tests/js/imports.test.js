import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { test } from 'node:test';

const BASE = ['web/util', 'web/lib'];
const FEATURES = ['web/charts', 'web/inspect', 'web/report', 'web/tiles'];
const ALLOWED_IMPORTS = {
  'web/util': [],
  'web/lib': ['web/util'],
  'web/inspect': BASE,
  'web/report': ['web/inspect', ...BASE],
  'web/tiles': ['web/report', ...BASE],
  'web/charts': BASE,
  'web/elements': ['web/charts', 'web/tiles', ...BASE],
  'web/page': ['web/elements', ...FEATURES, ...BASE],
  bin: [...FEATURES, ...BASE],
};
const root = new URL('../../', import.meta.url);

/** Maps each source file to the files that it imports, type imports included. */
const imports = new Map(
  ['web', 'bin']
    .flatMap((top) =>
      readdirSync(new URL(top, root), { recursive: true }).map((name) => `${top}/${name}`),
    )
    .filter((file) => file.endsWith('.js'))
    .map((file) => {
      const code = readFileSync(new URL(file, root), 'utf8');
      const paths = code.matchAll(/(?:from |import[ (])'(\.[^']+)'/g);
      return [file, [...paths].map(([, path]) => posix.join(posix.dirname(file), path))];
    }),
);
const getLayer = (file) => Object.keys(ALLOWED_IMPORTS).find((top) => file.startsWith(`${top}/`));
const edges = [...imports].flatMap(([from, list]) => list.map((to) => ({ from, to })));

test('every source file is in a layer', () => {
  assert.deepEqual(
    [...imports.keys()].filter((file) => !getLayer(file)),
    [],
  );
});

test('imports point to lower layers only', () => {
  const crossings = edges.filter(({ from, to }) => getLayer(from) !== getLayer(to));
  assert.ok(crossings.length);
  assert.deepEqual(
    crossings.filter(({ from, to }) => !ALLOWED_IMPORTS[getLayer(from)]?.includes(getLayer(to))),
    [],
  );
});

test('only web/lib imports the bridge', () => {
  assert.deepEqual(
    edges.filter(
      ({ from, to }) => to.startsWith('web/lib/bridge/') && getLayer(from) !== 'web/lib',
    ),
    [],
  );
});

test('there is no import cycle', () => {
  const cycles = [];
  const visited = new Set();
  const visitFile = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(' → '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const next of imports.get(file) ?? []) visitFile(next, [...path, file]);
  };
  for (const file of imports.keys()) visitFile(file, []);
  assert.deepEqual(cycles, []);
});
