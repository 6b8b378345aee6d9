// Finds NVIDIA's cuda_occupancy.h, whose license does not allow committing it.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PACKAGE = 'cuda-cudart-dev_linux-64';

/** @param {string | undefined} directory */
const hasHeader = (directory) =>
  Boolean(directory) && existsSync(join(`${directory}`, 'cuda_occupancy.h'));

/** Returns the header's directory: CUDA_INCLUDE, else the toolkit's, else a copy from conda-forge. */
export function findCudaHeader() {
  const { CUDA_INCLUDE, CUDA_HOME, CUDA_PATH, XDG_CACHE_HOME } = process.env;
  if (CUDA_INCLUDE) {
    if (hasHeader(CUDA_INCLUDE)) return CUDA_INCLUDE;
    throw new Error(`CUDA_INCLUDE is ${CUDA_INCLUDE}, which has no cuda_occupancy.h`);
  }
  const prefix = join(XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'gpu-occupancy', PACKAGE);
  const fetched = join(prefix, 'targets/x86_64-linux/include');
  const toolkits = [CUDA_HOME, CUDA_PATH, '/usr/local/cuda', '/usr'];
  const found = [...toolkits.map((home) => home && join(home, 'include')), fetched].find(hasHeader);
  if (found) return found;

  const create = ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge'];
  spawnSync('micromamba', [...create, PACKAGE], { stdio: 'inherit' });
  if (hasHeader(fetched)) return fetched;
  throw new Error(
    'cuda_occupancy.h was not found. Install the CUDA toolkit or micromamba, or set CUDA_INCLUDE.',
  );
}
