// Compares the core with the installed cuda_occupancy.h. docs/accuracy.md says what is covered.
import { join } from 'node:path';
import { findCudaHeader } from '../../tests/bench/cuda-header.js';
import { ROOT, runCommand, runTool } from '../commands.js';

runTool(() => {
  const directory = findCudaHeader();
  const [library, program] = ['build/libgpu_occupancy.a', join(ROOT, 'build/verify')];
  const remedy = 'Install make and a C compiler.';
  console.log(`Comparing with ${join(directory, 'cuda_occupancy.h')}`);
  runCommand('make', ['--silent', library], { remedy });
  const options = ['-std=c11', '-O2', '-Wall', '-Wextra', '-isystem', directory, '-o', program];
  runCommand(process.env.CC ?? 'cc', [...options, 'tools/verify/compare.c', library], { remedy });
  runCommand(program, [], { show: true });
});
