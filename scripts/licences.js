// The licences that must be distributed with a bundle.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSource } from './wasm-modules.js';

export const NOTICE_FILE = 'NOTICE.txt';

/** Packages that publish no licence file, whose terms are in NOTICE. */
const COVERED_BY_NOTICE = ['@sqlite.org/sqlite-wasm'];

/** @param {string} directory An installed package's directory. */
function readLicence(directory) {
  const { name, version } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  if (COVERED_BY_NOTICE.includes(name)) return [];
  const file = readdirSync(directory).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file)
    throw new Error(`${name} is bundled, but has no licence file. Add its terms to NOTICE.`);
  return `${name} ${version}\n\n${readFileSync(join(directory, file), 'utf8')}`;
}

/**
 * Joins the project's licence, NOTICE, and the licence of each package that has code in `files`.
 * @param {import('rolldown').RolldownOutput['output'][number][]} files
 */
export function createNotice(files) {
  const directories = files
    .flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []))
    .flatMap((path) => /.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(path) ?? []);
  const packages = [...new Set(directories)].sort().flatMap(readLicence);
  const sections = [`gpu-occupancy\n\n${readSource('LICENSE')}`, readSource('NOTICE'), ...packages];
  return `${sections.map((part) => part.trim()).join(`\n\n${'='.repeat(80)}\n\n`)}\n`;
}
