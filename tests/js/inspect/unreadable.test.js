import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { inspect } from '../../../web/inspect/index.js';
import { getWarningCodes, readCorpusBytes } from './corpus.js';

const encodeLatin1 = (text) => Buffer.from(text, 'latin1');

test('the warning for an unreadable format names it and the command that converts it', async () => {
  const sheet = {
    '[Content_Types].xml': encodeLatin1('<x/>'),
    'xl/workbook.xml': encodeLatin1('<x/>'),
  };
  for (const [input, message] of [
    ['NVIDIA Tegra Profiler Report 2025.3', /nsys export --type sqlite/],
    [encodeLatin1('NVIDIA Tegra Profiler Report\0\0\0'), /nsys export --type sqlite/],
    [gzipSync(encodeLatin1('\n\xf3\x8a\x02\x08\x01\x12\x0d/device:GPU:0\x1a')), /xplane/],
    [new File([encodeLatin1('\n\x02\0\0')], 'out_results.pftrace'), /--output-format csv/],
    [encodeLatin1('\xfd7zXZ\0\0\x04'), /xz -dk/],
    [encodeLatin1('BZh91AY&SY\x80'), /bzip2 -dk/],
    [encodeLatin1('!<arch>\ndebian-binary   '), /dpkg-deb/],
    [encodeLatin1('\x89PNG\r\n\x1a\n'), /PNG or JPEG image/],
    [zipSync(sheet), /save the sheet as CSV/],
    [encodeLatin1('version https://git-lfs.github.com/spec/v1\n'), /git lfs pull/],
    [readCorpusBytes('src/kernels.cu'), /source code/],
    ['        /*0000*/                   MOV R1, c[0x0][0x28] ;', /cuobjdump -res-usage/],
  ]) {
    const result = await inspect(input);
    assert.deepEqual(getWarningCodes(result), ['no-kernels']);
    assert.match(result.warnings[0].message, message);
  }
});

test("Triton's out-of-resource error has a code of its own", async () => {
  for (const error of [
    'triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 147456, Hardware limit: 101376.',
    'out of resource: shared memoryRequired: 65536Hardware limit: 49152',
    '@triton.jit\nOutOfMemoryError: out of resource: triton_mm Required: 294912 Hardware limit:232448',
  ]) {
    assert.ok(getWarningCodes(await inspect(error)).includes('triton-out-of-resources'), error);
  }
});
