import { parentPort } from 'node:worker_threads';
import { serveBatches } from '../serve-batches.js';
import { FileSource } from './file-source.js';

if (parentPort)
  serveBatches(parentPort, ({ descriptor, size }) => new FileSource(descriptor, size));
