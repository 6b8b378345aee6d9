// The C files depend on each other in one direction, by includes and by linked symbols.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { test } from 'node:test';
import { createTempDirectory, ROOT } from '../support/native.js';

/** The other directories that each may depend on. '.' holds the public headers. */
const ALLOWED_DIRECTORIES = {
  '.': [],
  hardware: ['.'],
  occupancy: ['.', 'hardware'],
  launch: ['.', 'hardware', 'occupancy'],
  models: ['.', 'hardware', 'occupancy', 'launch'],
  readers: ['.', 'hardware'],
  wasm: ['.', 'hardware', 'occupancy', 'launch', 'models', 'readers'],
};

const SOURCE_ROOT = join(ROOT, 'c-src');
const paths = readdirSync(SOURCE_ROOT, { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /\.[ch]$/.test(path));

function listIncludes(path) {
  const matches = readFileSync(join(SOURCE_ROOT, path), 'utf8').matchAll(/^#include "(.+)"/gm);
  return [...matches]
    .map(([, name]) => posix.join(posix.dirname(path), name))
    .filter((included) => paths.includes(included));
}

/** Maps each file to the headers that it includes and the files whose symbols it uses. */
function buildDependencyGraph() {
  const object = join(createTempDirectory(), 'unit.o');
  const definitions = new Map();
  const references = new Map();
  // Only Emscripten compiles the files in wasm/.
  for (const path of paths.filter((path) => /^(?!wasm).*\.c$/.test(path))) {
    execFileSync(process.env.CC ?? 'cc', ['-std=c11', '-c', join(SOURCE_ROOT, path), '-o', object]);
    const symbols = execFileSync('nm', ['-gP', object], { encoding: 'utf8' }).trim().split('\n');
    references.set(path, []);
    for (const [name, type] of symbols.map((line) => line.split(' '))) {
      if (type === 'U') references.get(path).push(name);
      else definitions.set(name, path);
    }
  }
  return new Map(
    paths.map((path) => {
      const linked = (references.get(path) ?? []).flatMap((name) => definitions.get(name) ?? []);
      return [path, new Set([...listIncludes(path), ...linked])];
    }),
  );
}

function findCycles(graph) {
  const cycles = [];
  const visited = new Set();
  function visitNode(node, ancestors) {
    const index = ancestors.indexOf(node);
    if (index >= 0) cycles.push([...ancestors.slice(index), node].join(' -> '));
    if (visited.has(node)) return;
    visited.add(node);
    for (const dependency of graph.get(node) ?? []) visitNode(dependency, [...ancestors, node]);
  }
  for (const node of graph.keys()) visitNode(node, []);
  return cycles;
}

const graph = buildDependencyGraph();
const edges = [...graph].flatMap(([path, targets]) => [...targets].map((target) => [path, target]));

test('a C file depends only on its own layer and lower ones', () => {
  const getLayer = (path) => posix.dirname(path).split('/')[0];
  const upwardEdges = edges.filter((edge) => {
    const [from, to] = edge.map(getLayer);
    return from !== to && !ALLOWED_DIRECTORIES[from].includes(to);
  });
  assert.deepEqual(upwardEdges, []);
});

test('the C files have no dependency cycle', () => {
  assert.deepEqual(findCycles(graph), []);
});
