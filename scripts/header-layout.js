// Converts a C header into JavaScript constants and types, so that no layout is defined twice.
// It reads integer #defines, enums, and the structs made of one integer type and of each other.

/** @param {string} name */
const toCamelCase = (name) =>
  name.toLowerCase().replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** @param {string} name */
const toPascalCase = (name) => toCamelCase(`_${name}`);

/**
 * An enum becomes its members' names in order, without their common prefix.
 * @param {string} name
 * @param {string} body
 */
function generateEnum(name, body) {
  const members = body.match(/OCC_\w+/g) ?? [];
  const tokenLists = members.map((member) => member.split('_'));
  const prefixLength = tokenLists[0].findIndex((token, i) =>
    tokenLists.some((other) => other[i] !== token),
  );
  const names = tokenLists.map((parts) => `'${toCamelCase(parts.slice(prefixLength).join('_'))}'`);
  return `export const ${name.toUpperCase()} = /** @type {const} */ ([${names.join(', ')}]);`;
}

/**
 * A struct becomes each field's offset, counted in integers, with `end` for its length.
 * @param {string} name
 * @param {string} body
 * @param {Map<string, number>} sizes The #defines, and the lengths of the structs so far.
 */
function generateStruct(name, body, sizes) {
  const fields = [...body.matchAll(/\s*(.*?)\s*(\w+)(?:\[(\w+)\])?;/g)];
  const [scalar, ...others] = new Set(fields.map(([, type]) => type).filter((t) => !sizes.has(t)));
  if (others.length || !/^u?int\d+_t$/.test(scalar)) return '';
  let end = 0;
  const offsets = fields.map(([, type, field, length = '1']) => {
    const offset = end;
    end += (sizes.get(length) ?? Number(length)) * (sizes.get(type) ?? 1);
    return `${toCamelCase(field)}: ${offset}`;
  });
  sizes.set(`occ_${name}`, end);
  const types = fields.map(
    ([, , field, length]) => `${toCamelCase(field)}: number${length ? '[]' : ''}`,
  );
  return `/** @typedef {{ ${types.join(', ')} }} ${toPascalCase(name)}Record */
/** @type {Record<keyof ${toPascalCase(name)}Record | 'end', number> & { record?: ${toPascalCase(name)}Record }} */
export const ${name.toUpperCase()} = { ${offsets.join(', ')}, end: ${end} };`;
}

/** @param {string} header */
export function generateLayout(header) {
  const code = header.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, '');
  const defines = new Map(
    [...code.matchAll(/^#define (OCC_\w+) +(\d+) *$/gm)].map(([, name, n]) => [name, Number(n)]),
  );
  const constants = [...defines].map(
    ([name, value]) => `export const ${name.slice(4)} = ${value};`,
  );
  const types = [...code.matchAll(/typedef (enum|struct) \{([^}]*)\} occ_(\w+);/g)].map(
    ([, kind, body, name]) =>
      kind === 'enum' ? generateEnum(name, body) : generateStruct(name, body, defines),
  );
  return [...constants, ...types].filter(Boolean).join('\n');
}
