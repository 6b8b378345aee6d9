// Node reserves 10 GB of addresses for each WebAssembly memory, which `ulimit -v` seldom allows.
import { existsSync, readFileSync } from 'node:fs';

const LIMITS_PATH = '/proc/self/limits';
/** Compiles explicit bounds checks, which need no such reservation. Node accepts it only at start-up. */
const BOUNDS_CHECK_FLAG = '--disable-wasm-trap-handler';

/** The limit on this process's address space in bytes, or null. Only Linux enforces one. */
export function getAddressSpaceLimit() {
  if (!existsSync(LIMITS_PATH)) return null;
  const [, bytes] = /^Max address space +(\d+)/m.exec(readFileSync(LIMITS_PATH, 'latin1')) ?? [];
  return bytes ? Number(bytes) : null;
}

export const needsRestart = () =>
  !process.execArgv.includes(BOUNDS_CHECK_FLAG) && getAddressSpaceLimit() !== null;

/** @returns {Promise<number | null>} The exit code of the same command, or null if it was killed. */
export async function restartWithBoundsChecks() {
  const { spawnSync } = await import('node:child_process');
  const args = [BOUNDS_CHECK_FLAG, ...process.execArgv, ...process.argv.slice(1)];
  return spawnSync(process.execPath, args, { stdio: 'inherit' }).status;
}
