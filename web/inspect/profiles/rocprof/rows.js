// Parses the CSV rows of dispatches and agents, with the headings of any of AMD's profilers.
import {
  countThreads,
  normalizeNumber,
  parseCount,
  toDimensions,
  toDuration,
  toGridInBlocks,
} from '../numbers.js';
import { startsWithDigit } from '../tables.js';
import { createAgent, stripDescriptorSuffix } from './dispatches.js';

/** @import { Dimensions } from '../../types.js' */
/** @import { LaunchList } from '../launches.js' */
/** @import { Header, RowReader } from '../tables.js' */
/** @import { Agent, Dispatch } from './dispatches.js' */

/** @typedef {Omit<Dispatch, 'name' | 'agent'> & { agentId: string }} DispatchAttributes */
/** @typedef {{ agent: Agent, labels: string[] }} ListedAgent `labels` are its possible Agent_Id values. */

const MAX_AGENTS = 1024;
const BLOCK_AXES = ['Workgroup_Size_X', 'Workgroup_Size_Y', 'Workgroup_Size_Z'];
const GRID_AXES = ['Grid_Size_X', 'Grid_Size_Y', 'Grid_Size_Z'];
const ANY_BLOCK_HEADING = 'Workgroup_Size_X|Workgroup_Size|wgr';

/**
 * Timestamps can exceed 2^53. One that a spreadsheet has rounded, such as 8.1097E+14, is ignored.
 * @type {(header: Header, row: string[]) => { start?: number, duration?: number }}
 */
function parseTimes(header, row) {
  const [from, to] = ['BeginNs|Start_Timestamp', 'EndNs|End_Timestamp'].map((heading) =>
    /^(\d{1,30})(\.\d*)?$/.exec(normalizeNumber(header.getCell(row, heading)) ?? ''),
  );
  if (!from || !to || !Number(to[1])) return {};
  const nanoseconds =
    Number(BigInt(to[1]) - BigInt(from[1])) +
    Number(`0${to[2] ?? ''}`) -
    Number(`0${from[2] ?? ''}`);
  return { start: Number(from[0]), duration: toDuration(Math.round(nanoseconds * 1e3) / 1e6) };
}

/**
 * Parses a shape from its three axis columns, or else from the column that has their product.
 * @type {(header: Header, row: string[], axes: string[], product: string) => Dimensions | undefined}
 */
function parseShape(header, row, axes, product) {
  if (header.hasColumn(axes[0])) return header.parseDimensions(row, axes);
  // The product can exceed 32 bits.
  const count = Number(normalizeNumber(header.getCell(row, product)));
  return Number.isSafeInteger(count) && count > 0 ? [count, 1, 1] : undefined;
}

/** @param {Header} header */
function findResourceHeadings(header) {
  // In output converted from rocprofv3, rocprof-compute's LDS_Per_Workgroup is the static size only.
  const isConverted = header.hasColumn('Kernel_ID');
  return Object.entries({
    vgprs: 'vgpr|arch_vgpr|VGPR_Count',
    agprs: 'accum_vgpr|Accum_VGPR_Count',
    sgprs: 'sgpr|SGPR_Count',
    staticShared: `LDS_Block_Size${isConverted ? '|LDS_Per_Workgroup' : ''}`,
    totalShared: `lds|Group_Segment_Size${isConverted ? '' : '|LDS_Per_Workgroup'}`,
    scratch: 'scr|Scratch_Per_Workitem|Scratch_Size|Private_Segment_Size',
  }).filter(([, heading]) => header.hasColumn(heading));
}

/**
 * Returns undefined if a cell is malformed.
 * @type {(header: Header, row: string[], resourceHeadings: [string, string][]) => DispatchAttributes | undefined}
 */
function parseAttributes(header, row, resourceHeadings) {
  const block = toDimensions(parseShape(header, row, BLOCK_AXES, 'Workgroup_Size|wgr'));
  const blockSize = countThreads(block);
  // An unquoted name with commas shifts the later cells.
  if (!block || !blockSize || row.slice(header.names.length).some(Boolean)) return undefined;
  /** @type {DispatchAttributes & Record<string, unknown>} */
  const attributes = {
    agentId: header.getCell(row, 'Agent_Id'),
    block,
    blockSize,
    assumesGranule: header.hasColumn('vgpr'),
    waveSize: parseCount(header.getCell(row, 'Wave_Size')) || undefined,
  };
  for (const [key, heading] of resourceHeadings) {
    attributes[key] = parseCount(header.getCell(row, heading));
    if (attributes[key] === undefined) return undefined;
  }
  return attributes;
}

/** @type {(header: Header, launches: LaunchList<DispatchAttributes>) => RowReader | undefined} */
export function createDispatchReader(header, launches) {
  if (!header.hasColumn('Kernel_Name') || !header.hasColumn(ANY_BLOCK_HEADING)) return undefined;
  const resourceHeadings = findResourceHeadings(header);
  const seenDispatchIds = new Set();
  return (row) => {
    const name = header.getCell(row, 'Kernel_Name');
    const isDispatch =
      (row.length > 2 && (startsWithDigit(row[0]) || row[0] === 'KERNEL_DISPATCH')) ||
      (name && startsWithDigit(header.getCell(row, ANY_BLOCK_HEADING)));
    if (!isDispatch) return 'skipped';
    const attributes = parseAttributes(header, row, resourceHeadings);
    if (!attributes) return 'malformed';
    // A counter table repeats a dispatch for each counter.
    if (header.hasColumn('Counter_Name')) {
      const id = [header.getCell(row, 'Process_Id'), header.getCell(row, 'Dispatch_Id')].join();
      if (seenDispatchIds.has(id)) return 'read';
      seenDispatchIds.add(id);
    }
    const grid = toGridInBlocks(
      parseShape(header, row, GRID_AXES, 'Grid_Size|grd'),
      attributes.block,
    );
    const { start, duration } = parseTimes(header, row);
    launches.add(stripDescriptorSuffix(name), attributes, { grid, start, duration });
    return 'read';
  };
}

/**
 * Reads a sidecar file that lists a run's GPUs: rocprofv3's agent_info.csv, or rocprof-compute's sysinfo.csv.
 * @type {(header: Header, agents: ListedAgent[]) => RowReader | undefined}
 */
export function createAgentReader(header, agents) {
  if (!header.hasColumn('Gfx_Target_Version|workload_name')) return undefined;
  return (row) => {
    const agent = createAgent(
      header.getCell(row, 'gpu_arch|gpu_soc|Name'),
      header.getCell(row, 'Product_Name|gpu_model'),
      parseCount(header.getCell(row, 'Cu_Count|cu_per_gpu|numCU')),
    );
    // CPUs are agents too.
    if (!agent.arch || agents.length === MAX_AGENTS) return 'skipped';
    const nodeId = header.getCell(row, 'Node_Id');
    const logicalNodeId = header.getCell(row, 'Logical_Node_Id');
    agents.push({ agent, labels: [nodeId, `agent ${logicalNodeId}`, `gpu ${agents.length}`] });
    return 'read';
  };
}
