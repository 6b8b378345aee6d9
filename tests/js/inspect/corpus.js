// Reads the corpus and its expected records.
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';

/** @param {string} name */
export const getCorpusPath = (name) =>
  fileURLToPath(new URL(`../../data/corpus/${name}`, import.meta.url));
export const readCorpusBytes = (name) => readFileSync(getCorpusPath(name));
export const readCorpusText = (name) =>
  String(name.endsWith('.gz') ? gunzipSync(readCorpusBytes(name)) : readCorpusBytes(name));

export const LOGS_AND_BINARIES = readdirSync(getCorpusPath(''), { recursive: true })
  .filter((name) => name.endsWith('.expected.json'))
  .map((name) => name.replaceAll('\\', '/').replace('.expected.json', ''));

const toCamelCase = (key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** A canonical form that ignores the order of records and of their keys. */
const serializeRecords = (records) =>
  records
    .map((record) =>
      JSON.stringify(
        Object.entries(record)
          .map(([key, value]) => [toCamelCase(key), value])
          .sort(),
      ),
    )
    .sort();

export const readExpectedRecords = (name) =>
  serializeRecords(JSON.parse(readCorpusText(`${name}.expected.json`)));
export const serializeKernels = (kernels) =>
  serializeRecords(kernels.map(({ name, arch, reported }) => ({ name, arch, ...reported })));

export const getWarningCodes = ({ warnings }) => warnings.map(({ code }) => code);

/** A File as a directory picker returns it. */
export const createFile = (path, content) =>
  Object.defineProperty(new File([content], path.split('/').at(-1)), 'webkitRelativePath', {
    value: path,
  });
