// Formats that users are likely to pass and that cannot be read, each with advice.
import { matchMagic } from './archives/formats.js';

/** @import { Format, Head, Job } from './job.js' */

const IMAGE_MATCHERS = [matchMagic('\x89PNG'), matchMagic('\xff\xd8\xff')];
const NSYS_EXPORT = 'nsys export --type sqlite FILE';

/** @type {[matches: (head: Head, job: Job) => boolean, reason: string][]} */
const BINARIES = [
  [
    matchMagic('NVIDIA Tegra Profiler Report'),
    `it is an Nsight Systems report, whose format is proprietary; convert it with ${NSYS_EXPORT}`,
  ],
  [
    (_, { file }) => /\.qdstrm$/i.test(file.name ?? ''),
    `it is an unfinished Nsight Systems report; convert it with QdstrmImporter -i FILE, and the result with ${NSYS_EXPORT}`,
  ],
  [
    // Protocol Buffers have no magic number. This one starts with a plane, and the plane with its name.
    ({ text }) => /^\n.{1,20}\/(?:host|device):\w/s.test(text) && text.includes('\x12'),
    `it is a TensorFlow or JAX profile (xplane.pb); run the program under nsys profile instead, and convert the report with ${NSYS_EXPORT}`,
  ],
  [
    (_, { file }) => /\.(?:pftrace|perfetto-trace)$/i.test(file.name ?? ''),
    'it is a Perfetto trace; if rocprofv3 wrote it, run that again with --kernel-trace --output-format csv',
  ],
  [matchMagic('\xfd7zXZ\0'), 'it is compressed with xz; decompress it with xz -dk FILE'],
  [
    (head) => matchMagic('BZh')(head) && matchMagic('1AY&SY', 4)(head),
    'it is compressed with bzip2; decompress it with bzip2 -dk FILE',
  ],
  [matchMagic('\x04\x22\x4d\x18'), 'it is compressed with LZ4; decompress it with lz4 -d FILE'],
  [matchMagic('7z\xbc\xaf\x27\x1c'), 'it is a 7-Zip archive; extract it with 7z x FILE'],
  [matchMagic('Rar!\x1a\x07'), 'it is a RAR archive; extract it with unrar x FILE'],
  [
    matchMagic('!<arch>\ndebian-binary'),
    'it is a Debian package; convert it with dpkg-deb --fsys-tarfile FILE > files.tar',
  ],
  [
    matchMagic('\xed\xab\xee\xdb'),
    'it is an RPM package; extract it with rpm2cpio FILE | cpio -id',
  ],
  [
    (head) => matchMagic('[Content_Types].xml', 30)(head) && head.text.includes('xl/'),
    'it is an Excel workbook; save the sheet as CSV',
  ],
  [
    (head, { file }) => !file.isInCollection && IMAGE_MATCHERS.some((matches) => matches(head)),
    'it is a PNG or JPEG image; copy the text itself, or read the file that it shows',
  ],
  [
    matchMagic('version https://git-lfs'),
    'it is a Git LFS pointer; fetch the file itself with git lfs pull',
  ],
];

/** @type {[pattern: RegExp, reason: string][]} */
const TEXTS = [
  [
    /^[ \t]*\/\*[\da-f]{4}\*\/ +[@A-Z]/m,
    'it is a disassembly, which has no resource usage; read the binary, or the output of cuobjdump -res-usage FILE',
  ],
  [
    /\b__global__\s+(?:static\s+)?(?:void|__launch_bounds__)\b/,
    'it is source code; compile it and read the result, or the log of nvcc -Xptxas -v or hipcc -Rpass-analysis=kernel-resource-usage',
  ],
  [
    /^[ \t]*@triton\.jit\b/m,
    "it is Triton source code; run it and read Triton's cache, ~/.triton/cache, or check its configs with gpu-occupancy tiles",
  ],
];

/** Triton's error, and PyTorch Inductor's. */
const OUT_OF_RESOURCES = /out of resource:[^\n]{0,200}?Required:\s*\d/i;

/** @type {Format[]} */
export const UNREADABLE_BINARIES = BINARIES.map(([matches, reason]) => ({
  inputType: 'chunks',
  matches,
  read({ file }) {
    file.emptyReason = reason;
  },
}));

/** @type {Format} Later formats are still tried, and the reason is used only if they find nothing. */
export const UNREADABLE_TEXT = {
  inputType: 'text',
  matches: (_, { file }) => !file.isInCollection,
  read({ file }, text) {
    if (OUT_OF_RESOURCES.test(text)) {
      file.addWarning(
        'triton-out-of-resources',
        "this is Triton's out-of-resource error; gpu-occupancy tiles finds the nearest configs that fit",
      );
    } else if (!file.isLog) {
      file.emptyReason ??= TEXTS.find(([pattern]) => pattern.test(text))?.[1];
    }
  },
};
