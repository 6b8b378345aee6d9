// Wraps corpus files in the containers that the corpus has no example of.

/** Little-endian integers, each given as [bytes, value]. */
export function packIntegers(...fields) {
  return Buffer.concat(
    fields.map(([size, value]) => {
      const bytes = Buffer.alloc(Math.max(size, 8));
      bytes.writeBigUInt64LE(BigInt(value));
      return bytes.subarray(0, size);
    }),
  );
}

/** An x86-64 ELF file with these data sections. `extended` keeps their count in section 0. */
export function createElf(sections, { extended = false } = {}) {
  const names = ['', '.shstrtab', ...Object.keys(sections)];
  const bodies = [
    Buffer.alloc(0),
    Buffer.from(`${names.join('\0')}\0`),
    ...Object.values(sections),
  ];
  let [nameOffset, bodyOffset] = [0, 64];
  const table = bodies.map((body, i) => {
    const [size, link] = i ? [body.length, 0] : extended ? [bodies.length, 1] : [0, 0];
    const entry = packIntegers(
      [4, nameOffset],
      [4, [0, 3][i] ?? 1],
      [8, 2],
      [8, 0],
      [8, bodyOffset],
      [8, size],
      [24, link],
    );
    nameOffset += names[i].length + 1;
    bodyOffset += body.length;
    return entry;
  });
  const counts = extended
    ? [
        [2, 0],
        [2, 0xffff],
      ]
    : [
        [2, bodies.length],
        [2, 1],
      ];
  const header = packIntegers(
    [16, 0x0102464c457f],
    [2, 3],
    [22, 62],
    [18, bodyOffset],
    [2, 64],
    ...counts,
  );
  return Buffer.concat([header, ...bodies, ...table]);
}

/** A COFF object as /bigobj makes it, with one section. */
export function createBigObject(name, body) {
  const header = packIntegers([4, 0xffff0000], [2, 2], [6, 0x8664], [32, 0xd1baa1c7], [12, 1]);
  return Buffer.concat([
    header,
    Buffer.from(name),
    packIntegers([8, 0], [4, body.length], [20, 96]),
    body,
  ]);
}

/** An archive in the BSD dialect, which has the names in front of the data. */
export function createArchive(...members) {
  const entries = members.map((body) => {
    const size = body.length + 'member.o'.length;
    const header = `${'#1/8'.padEnd(48)}${String(size).padEnd(10)}\`\nmember.o`;
    return Buffer.concat([Buffer.from(header), body, Buffer.alloc(size % 2, '\n')]);
  });
  return Buffer.concat([Buffer.from('!<arch>\n'), ...entries]);
}

/** A compressed offload bundle. Method 0 is zlib, and 1 is zstd. */
export function createCompressedBundle({ version, method, expandedSize }, data) {
  const width = version === 3 ? 8 : 4;
  const total = version === 1 ? [] : [[width, 16 + 2 * width + data.length]];
  return Buffer.concat([
    Buffer.from('CCOB'),
    packIntegers([2, version], [2, method], ...total, [width, expandedSize], [8, 0]),
    data,
  ]);
}

/** A zstd frame that decompresses to `size` zeros. */
export function createZstdZeros(size) {
  const block = 1 << 17;
  const blocks = [];
  for (let remainingBytes = size; remainingBytes > 0; remainingBytes -= block)
    blocks.push([4, Math.min(remainingBytes, block) * 8 + 2 + (remainingBytes <= block)]);
  return Buffer.concat([
    packIntegers([4, 0xfd2fb528], [2, 0x3800]),
    ...blocks.map((header) => packIntegers(header)),
  ]);
}
