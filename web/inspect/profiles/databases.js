// Detects which profiler wrote an SQLite file from its table names.
import { NO_ROCPROF_DISPATCHES, ROCPROF_V1_FILE } from './messages.js';
import { readNsysExport } from './nsight-systems/export.js';
import { DISPATCH_TABLE, readRocpd } from './rocprof/rocpd.js';
import { Database } from './sqlite.js';
import { loadSqliteEngine } from './sqlite-engine.js';

/** @import { Job } from '../job.js' */

/** @type {{ table: RegExp, read?: (job: Job, database: Database) => Promise<void>, reason: string }[]} */
const SCHEMAS = [
  {
    table: /^StringIds$/,
    read: readNsysExport,
    reason:
      'it is an Nsight Systems export in which no kernel was traced; run nsys profile --trace=cuda, with --cuda-graph-trace=node if the program uses graphs',
  },
  { table: DISPATCH_TABLE, read: readRocpd, reason: NO_ROCPROF_DISPATCHES },
  {
    table: /^StringTable$/,
    reason: "it is nvprof's database; print it with nvprof -i FILE --print-gpu-trace",
  },
  { table: /^(?:KERN|OPS)$/, reason: ROCPROF_V1_FILE },
  { table: /^rocpd_op$/, reason: NO_ROCPROF_DISPATCHES },
];

/** @type {(job: Job, source: import('../sources.js').Source) => Promise<void>} */
export async function readDatabase(job, source) {
  const database = new Database(job, source, await loadSqliteEngine());
  try {
    if (!(await database.readSchema())) return database.warnCorrupt();
    const schema = SCHEMAS.find(({ table }) => database.tables.some((name) => table.test(name)));
    await schema?.read?.(job, database);
    if (!job.file.warnings.length && (schema || !job.file.isInCollection))
      job.file.emptyReason =
        schema?.reason ?? 'it is an SQLite file, but not one from Nsight Systems or rocprofv3';
  } finally {
    database.close();
  }
}
