/** The page's initial state. Every block size launches, and the curves have several limiters. */
export const EXAMPLE = {
  device: 'h100-sxm',
  blockSize: '256',
  registers: '40',
  dynamicShared: '16 KiB',
};
