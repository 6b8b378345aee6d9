// Joins the dispatches of rocprofv3's JSON and rocpd to their kernel symbols and agents, by ID.
import { MAX_KERNELS } from '../../generated/layout.js';
import { createLimitError } from '../../limits.js';
import { LaunchList } from '../launches.js';
import { countThreads, toCount, toDimensions, toDuration, toGridInBlocks } from '../numbers.js';
import { addDispatchRecords, createAgent, stripDescriptorSuffix } from './dispatches.js';

/** @import { Agent, Dispatch } from './dispatches.js' */

/** @typedef {Pick<Dispatch, 'block' | 'blockSize' | 'totalShared' | 'scratch'> & { kernelId: string, agentId: string }} DispatchAttributes */

/** The JSON keys and rocpd columns of a kernel symbol, in the order that `addSymbol` takes. */
export const SYMBOL_FIELDS = [
  'kernel_name',
  'arch_vgpr_count',
  'accum_vgpr_count',
  'sgpr_count',
  'group_segment_size',
];

/** One file's agents, symbols and dispatches, which may come in any order. */
export class DispatchCollector {
  #job;
  /** @type {LaunchList<DispatchAttributes>} */
  #launches = new LaunchList();
  /** @type {Map<string, Agent>} */
  #agents = new Map();
  /** @type {Map<string, Pick<Dispatch, 'name' | 'vgprs' | 'agprs' | 'sgprs' | 'staticShared'>>} */
  #symbols = new Map();

  /** @param {import('../../job.js').Job} job */
  constructor(job) {
    this.#job = job;
  }

  /** @type {(id: string, arch: unknown, name: unknown, computeUnits: unknown) => void} */
  addAgent(id, arch, name, computeUnits) {
    const agent = createAgent(arch, name, computeUnits);
    if (agent.arch && this.#agents.set(id, agent).size > MAX_KERNELS)
      throw createLimitError('tooManyKernels');
  }

  /** @type {(id: string, values: unknown[]) => void} */
  addSymbol(id, [rawName, ...counts]) {
    const name = this.#launches.internName(stripDescriptorSuffix(rawName)) || null;
    const [vgprs, agprs, sgprs, staticShared] = counts.map(toCount);
    this.#symbols.set(id, { name, vgprs, agprs, sgprs, staticShared });
    if (this.#symbols.size > MAX_KERNELS) throw createLimitError('tooManyKernels');
  }

  /**
   * @param {string} kernelId
   * @param {string} agentId
   * @param {Record<'workItems' | 'workgroup' | 'totalShared' | 'scratch', unknown> & { start: number, nanoseconds: number }} fields
   */
  addDispatch(kernelId, agentId, fields) {
    const block = toDimensions(fields.workgroup);
    const blockSize = countThreads(block);
    if (!block || !blockSize) {
      return this.#job.file.addWarning(
        'damaged',
        'some dispatches have no workgroup size, so they are skipped',
      );
    }
    const [totalShared, scratch] = [toCount(fields.totalShared), toCount(fields.scratch)];
    const attributes = { kernelId, agentId, block, blockSize, totalShared, scratch };
    this.#launches.add('', attributes, {
      grid: toGridInBlocks(toDimensions(fields.workItems), block),
      start: fields.start,
      duration: toDuration(fields.nanoseconds / 1000) || undefined,
    });
  }

  addRecords() {
    addDispatchRecords(this.#job, this.#launches, ({ kernelId, agentId }) => ({
      ...this.#symbols.get(kernelId),
      agent: this.#agents.get(agentId),
    }));
  }
}
