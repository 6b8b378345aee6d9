// Runs the programs that the tools need, from the repository root.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/**
 * Returns the command's stdout, unless `show` forwards it to this process's.
 * @param {string} command
 * @param {string[]} args
 * @param {{ remedy?: string, show?: boolean }} [options] `remedy` is a hint for a missing command.
 */
export function runCommand(command, args, { remedy = '', show = false } = {}) {
  const { error, status, signal, stdout } = spawnSync(command, args, {
    cwd: ROOT,
    encoding: 'utf8',
    stdio: ['ignore', show ? 'inherit' : 'pipe', 'inherit'],
  });
  if (error) throw new Error(`${command} could not be run. ${remedy}`.trim());
  if (status !== 0) throw new Error(`${command} exited with ${status ?? signal}.`);
  return stdout;
}

/**
 * Runs `main`. If it throws, prints the message without a stack trace, and sets the exit code.
 * @param {() => void} main
 */
export function runTool(main) {
  try {
    main();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
