// npm run bench [-- NAME...]: each benchmark in a separate process, so none warms up another.
import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';

const BENCHMARKS = ['core', 'api', 'page', 'inspect', 'profiles', 'archives', 'tiles', 'command'];
const names = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;

console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}`);
for (const name of names) {
  if (!BENCHMARKS.includes(name))
    throw new Error(`unknown benchmark "${name}"; expected one of ${BENCHMARKS.join(', ')}`);
  const script = `await (await import(${JSON.stringify(import.meta.resolve(`./${name}.js`))})).run()`;
  const { status } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    stdio: 'inherit',
  });
  if (status) process.exitCode = 1;
}
