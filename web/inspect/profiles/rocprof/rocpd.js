// rocpd, the SQLite file that rocprofv3 writes by default. Each process's tables share a suffix.
import { DispatchCollector, SYMBOL_FIELDS } from './collector.js';

export const DISPATCH_TABLE = /^rocpd_kernel_dispatch/;

const AGENT_COLUMNS = [
  'id',
  'name',
  'product_name',
  `iif(json_valid("extdata"), "extdata" ->> 'cu_count', NULL)`,
];

const DISPATCH_COLUMNS = [
  'kernel_id',
  'agent_id',
  'start',
  '"end" - "start"',
  'group_segment_size',
  'private_segment_size',
  ...['grid', 'workgroup'].flatMap((shape) =>
    ['x', 'y', 'z'].map((axis) => `${shape}_size_${axis}`),
  ),
];

/**
 * @param {import('../../job.js').Job} job
 * @param {import('../sqlite.js').Database} database
 */
export async function readRocpd(job, database) {
  const dispatches = new DispatchCollector(job);
  const dispatchTables = database.tables.filter((name) => DISPATCH_TABLE.test(name));
  for (const [process, table] of dispatchTables.entries()) {
    const agentTable = table.replace(DISPATCH_TABLE, 'rocpd_info_agent');
    await database.forEachRow(agentTable, AGENT_COLUMNS, ([id, arch, name, computeUnits]) =>
      dispatches.addAgent(`${process} ${id}`, arch, name, computeUnits),
    );
    const symbolTable = table.replace(DISPATCH_TABLE, 'rocpd_info_kernel_symbol');
    await database.forEachRow(symbolTable, ['id', ...SYMBOL_FIELDS], ([id, ...values]) =>
      dispatches.addSymbol(`${process} ${id}`, values),
    );
    await database.forEachRow(
      table,
      DISPATCH_COLUMNS,
      ([kernel, agent, start, nanoseconds, totalShared, scratch, ...sizes]) =>
        dispatches.addDispatch(`${process} ${kernel}`, `${process} ${agent}`, {
          workItems: sizes.slice(0, 3),
          workgroup: sizes.slice(3),
          totalShared,
          scratch,
          start,
          nanoseconds,
        }),
    );
  }
  dispatches.addRecords();
}
