import { inflateRawSync } from 'node:zlib';

/** @param {string} base64 Deflated bytes, in base64. */
export const inflateBase64 = (base64) => inflateRawSync(Buffer.from(base64, 'base64'));
