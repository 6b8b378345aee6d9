// Writes the config file's JSON Schema from the table of kernel keys. A test compares the two.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { KEY_DESCRIPTIONS } from '../web/lib/messages/keys.js';

const INTEGER = { type: 'integer', minimum: 0 };
const DIMENSION = { type: 'integer', minimum: 1 };
/** A value may also be a string, as for a flag, such as "48k" or "16x16". */
const STRING = { type: 'string', minLength: 1 };

const TYPES = {
  count: { anyOf: [INTEGER, STRING] },
  bytes: { anyOf: [INTEGER, STRING] },
  percent: { anyOf: [{ ...INTEGER, maximum: 100 }, STRING] },
  extent: { anyOf: [DIMENSION, { type: 'array', items: DIMENSION, minItems: 1 }, STRING] },
  flag: { type: 'boolean' },
};

const kernelKeys = Object.fromEntries(
  Object.entries(KEY_DESCRIPTIONS).map(([key, { type, help }]) => [
    key,
    { description: help, ...TYPES[type] },
  ]),
);
const launchKeys = {
  ...kernelKeys,
  sharedIncludesStatic: {
    description: 'Whether dynamicShared is the sum of both kinds, as a PyTorch trace gives it',
    type: 'boolean',
  },
};
const gateKeys = {
  comment: { description: 'Free text, which has no effect', type: 'string' },
  minOccupancy: {
    description: 'Fail below this occupancy, in percent',
    anyOf: [
      { const: 0 },
      { type: 'number', exclusiveMinimum: 1, maximum: 100 },
      { type: 'string', pattern: '^[\\d.]+ ?%?$' },
    ],
  },
  maxSpills: {
    description: 'Fail above this many spills: bytes on NVIDIA, registers on AMD',
    ...TYPES.bytes,
  },
};

/** @param {Record<string, object>} properties */
const createObjectSchema = (properties) => ({
  type: 'object',
  properties,
  additionalProperties: false,
});

/** @param {Record<string, object>} properties */
const createReferences = (properties) =>
  Object.fromEntries(Object.keys(properties).map((key) => [key, { $ref: `#/definitions/${key}` }]));

const entrySchema = createObjectSchema({
  match: {
    description: 'A query, as for --filter, such as "gemm sm_90" or "name==gemm"',
    type: 'string',
  },
  ignore: { description: 'Exempts these kernels from the gate', type: 'boolean' },
  ...createReferences({ ...gateKeys, ...launchKeys }),
  otherLaunches: {
    description: 'More launches to evaluate, each with the keys in which it differs',
    type: 'array',
    items: createObjectSchema(createReferences(launchKeys)),
  },
});

export const SCHEMA = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'The config file of gpu-occupancy',
  ...createObjectSchema({
    $schema: { type: 'string' },
    devices: {
      description: 'The GPUs whose code is evaluated, such as "H100"',
      type: 'array',
      items: STRING,
    },
    ...createReferences({ ...gateKeys, ...kernelKeys }),
    kernels: {
      description: 'Later entries override earlier ones',
      type: 'array',
      items: { ...entrySchema, required: ['match'] },
    },
  }),
  definitions: { ...gateKeys, ...launchKeys },
};

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const url = new URL('../gpu-occupancy.schema.json', import.meta.url);
  writeFileSync(url, `${JSON.stringify(SCHEMA, null, 2)}\n`);
}
