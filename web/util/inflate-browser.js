// The first call to the API is synchronous, and a browser's own decompression is not.
import { inflateSync } from 'fflate';

/** @param {string} base64 Deflated bytes, in base64. */
export function inflateBase64(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return inflateSync(bytes);
}
