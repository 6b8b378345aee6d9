import { build } from 'esbuild';
import { projectDirectory } from './consumer.js';

/** Bundles a user's module against the installed package. Returns the code and its input files. */
export async function bundleModule(contents) {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: projectDirectory },
    absWorkingDir: projectDirectory,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    metafile: true,
    write: false,
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  return { code: outputFiles[0].text, inputs: Object.keys(inputs) };
}
