// The CSV files of rocprof, rocprofv3 and rocprof-compute. Records are added after all files are
// read, because a sidecar file names the GPU, which is needed to decode the register counts.
import { groupBy, memoizeBy } from '../../../util/collections.js';
import { LaunchList } from '../launches.js';
import { NO_ROCPROF_DISPATCHES } from '../messages.js';
import { readTables } from '../tables.js';
import { addDispatchRecords } from './dispatches.js';
import { createAgentReader, createDispatchReader } from './rows.js';

/** @import { InputFile } from '../../input-file.js' */
/** @import { Job } from '../../job.js' */
/** @import { Agent } from './dispatches.js' */
/** @import { DispatchAttributes, ListedAgent } from './rows.js' */

/** @typedef {{ job: Job, launches: LaunchList<DispatchAttributes>, agents: ListedAgent[] }} Profile */

/** The files of one rocprofv3 run differ only in this suffix. */
const RUN_SUFFIX = /(?:kernel_trace|counter_collection|agent_info)\.csv(?:\.\w+)?$/i;
const MERGED_PASSES = /(?:^|[/\\])pmc_perf\.csv(?:\.\w+)?$/i;

/** @type {WeakMap<InputFile, Profile>} */
const profileByFile = new WeakMap();

/**
 * @param {Job} job
 * @param {string} text
 * @param {RegExp} signature
 */
export async function readRocprofCsv(job, text, signature) {
  /** @type {Profile} */
  const profile = { job, launches: new LaunchList(), agents: [] };
  const hasTable = await readTables(job, text, {
    signature,
    createRowReader: (header) =>
      createDispatchReader(header, profile.launches) ?? createAgentReader(header, profile.agents),
  });
  if (!hasTable) return;
  profileByFile.set(job.file, profile);
  job.countLaunches(profile.launches.count);
  if (profile.launches.count || job.file.warnings.length) return;
  job.file.emptyReason = profile.agents.length
    ? "it lists a run's GPUs and no launches; read it with the run's other files, or read their directory"
    : NO_ROCPROF_DISPATCHES;
}

/** @param {Profile} profile */
const getFileName = ({ job }) => job.file.name ?? '';
/** @param {Profile} profile */
const getRunPrefix = (profile) => getFileName(profile).replace(RUN_SUFFIX, '');

/**
 * One run writes the same dispatches into several files, so only the most complete is kept.
 * @param {Profile[]} traces The traces of one directory.
 */
function removeDuplicateTraces(traces) {
  const merged = traces.find((profile) => MERGED_PASSES.test(getFileName(profile)));
  /** @param {Profile} profile */
  const getRunKey = (profile) => {
    if (RUN_SUFFIX.test(getFileName(profile))) return getRunPrefix(profile);
    return profile.launches.count === merged?.launches.count ? merged : profile;
  };
  const getPriority = (/** @type {Profile} */ { launches }) =>
    launches.variants[0].attributes.vgprs === undefined ? 0 : launches.count;
  return [...groupBy(traces, getRunKey)].map(([key, run]) =>
    key === merged
      ? merged
      : run.reduce((best, next) => (getPriority(next) > getPriority(best) ? next : best)),
  );
}

/** @param {ListedAgent[]} agents */
const getCommonAgent = (agents) =>
  new Set(agents.map(({ agent }) => JSON.stringify(agent))).size === 1
    ? agents[0].agent
    : undefined;

/**
 * Returns a function that maps an Agent_Id to its GPU, if the sidecars are unambiguous.
 * @param {{ agents: ListedAgent[] }[]} sidecars
 * @returns {(agentId: string) => Agent | undefined}
 */
function createAgentLookup(sidecars) {
  const allAgents = sidecars.flatMap(({ agents }) => agents);
  const commonAgent = getCommonAgent(allAgents);
  if (commonAgent || !allAgents.length) return () => commonAgent;
  return memoizeBy(String, (agentId) => {
    const matches = allAgents.filter(({ labels }) => labels.includes(agentId.toLowerCase()));
    return getCommonAgent(matches) ?? {};
  });
}

/**
 * Adds each file's records. Agent IDs are looked up in its run's sidecars, or else its directory's.
 * @param {InputFile[]} files
 */
export function addCsvRecords(files) {
  const csvProfiles = files.flatMap((file) => profileByFile.get(file) ?? []);

  for (const siblings of groupBy(csvProfiles, ({ job }) => job.file.directory).values()) {
    const sidecars = siblings.filter(({ agents }) => agents.length);
    const sidecarsByRun = groupBy(sidecars, getRunPrefix);
    const findInDirectory = createAgentLookup(sidecars);
    const traces = siblings.filter(({ launches }) => launches.count);
    for (const { job } of traces.length ? siblings : []) job.file.isUsed = true;
    for (const profile of removeDuplicateTraces(traces)) {
      const runSidecars = sidecarsByRun.get(getRunPrefix(profile));
      const findAgent = runSidecars ? createAgentLookup(runSidecars) : findInDirectory;
      addDispatchRecords(profile.job, profile.launches, ({ agentId }) => ({
        agent: findAgent(agentId),
      }));
    }
  }
}
