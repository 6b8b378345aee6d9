// Joins a profile to a build by kernel name, so that each supplies the values that the other omits.
import { getLaunchKeys } from '../lib/kernel.js';
import { getVolume, groupBy } from '../util/collections.js';
import { applyLaunch, selectKeys, serializeKernel } from './kernel-keys.js';
import { listNameAliases, memoizeByName, normalizeName } from './names.js';

/** @import { KernelKey } from '../lib/types.js' */
/** @import { LaunchGroup } from './launch-group.js' */
/** @import { Row } from './row.js' */
/** @import { Target } from './target.js' */
/** @import { Launch, PlainRecord } from './types.js' */

/** @typedef {(record: PlainRecord, target: Target, launches: LaunchGroup | null) => Row} RowFactory */

/** @type {KernelKey[] | undefined} */
let launchKeys;

/**
 * The keys of a profiled launch that the host code chose.
 * @param {PlainRecord} record
 * @returns {Launch}
 */
export function extractLaunch({ kernel, reported }) {
  launchKeys ??= getLaunchKeys();
  const launch = selectKeys(kernel, launchKeys);
  return reported.totalShared ? { ...launch, sharedIncludesStatic: true } : launch;
}

/** @type {(a: Row, b: Row) => boolean} */
const haveEqualRegisters = (a, b) => a.record.kernel.registers === b.record.kernel.registers;

/** @type {(a: Row, b: Row) => boolean} */
function mayShareArchitecture(a, b) {
  const [first, second] = [a, b].map((row) => row.assessment.target.properties?.arch);
  return !first || !second || first === second;
}

/**
 * Returns a function that finds the rows of the one compiled kernel that a launch ran, if any.
 * @param {readonly Row[]} compiled
 */
function createBuildIndex(compiled) {
  const kernels = [...groupBy(compiled, (row) => row.record.name).values()].map((rows) => ({
    rows,
    aliases: listNameAliases(rows[0].name),
  }));
  const byName = groupBy(kernels, ({ rows }) => rows[0].name);
  const byAlias = (kernels[0]?.aliases ?? []).map((_, i) =>
    groupBy(kernels, ({ aliases }) => aliases[i]),
  );
  const findCandidates = memoizeByName(({ name }) => {
    const alias = normalizeName(name);
    return byName.get(name) ?? byAlias.map((index) => index.get(alias)).find(Boolean) ?? [];
  });
  return (/** @type {Row} */ launch) => {
    const candidates = launch.record.name === null ? [] : findCandidates(launch);
    // Registers distinguish the overloads and instances to which the profile gives one name.
    const matches =
      candidates.length > 1
        ? candidates.filter(({ rows }) => rows.some((row) => haveEqualRegisters(row, launch)))
        : candidates;
    return matches.length === 1 ? matches[0].rows : [];
  };
}

/**
 * The build's values take precedence, since the profile may be of an earlier build.
 * @type {(build: PlainRecord, launch: PlainRecord) => PlainRecord}
 */
function addLaunchToBuild(build, launch) {
  const { totalShared } = launch.reported;
  return {
    ...build,
    reported: totalShared ? { ...build.reported, totalShared } : build.reported,
    kernel: /** @type {PlainRecord['kernel']} */ (applyLaunch(build.kernel, extractLaunch(launch))),
  };
}

/** @type {(build: PlainRecord, launch: PlainRecord) => PlainRecord} */
function addBuildToLaunch(build, launch) {
  const { reported, kernel, ...rest } = addLaunchToBuild(build, launch);
  return {
    ...launch,
    ...rest,
    file: launch.file,
    arch: build.arch ?? launch.arch,
    reported: { ...launch.reported, ...reported },
    kernel: { ...launch.kernel, ...kernel },
  };
}

/**
 * For each block size, the launch with the most shared memory, which is the worst case.
 * @param {readonly Row[]} rows
 */
export function selectDistinctLaunches(rows) {
  const groups = groupBy(
    rows.map((row) => row.record),
    (record) => {
      const { dynamicShared, blockSize, sharedIncludesStatic, ...rest } = extractLaunch(record);
      return `${getVolume(blockSize ?? 0)} ${serializeKernel(rest)}`;
    },
  );
  const getShared = (/** @type {PlainRecord} */ { kernel }) => kernel.dynamicShared ?? 0;
  return [...groups.values()].map((records) =>
    records.reduce((max, record) => (getShared(record) > getShared(max) ? record : max)),
  );
}

/**
 * A launch and the compiled kernel that it ran become one row. The same kernel for any other target
 * takes the launch's block size and shared memory.
 * @param {readonly Row[]} profiled
 * @param {readonly Row[]} excluded Launches that get no row, and only supply their shapes.
 * @param {readonly Row[]} compiled
 * @param {RowFactory} createRow
 */
export function joinProfile(profiled, excluded, compiled, createRow) {
  const findBuilds = createBuildIndex(compiled);
  /** @type {Map<Row, Row[]>} */
  const launchesByBuild = new Map();
  for (const launch of profiled.concat(excluded)) {
    for (const build of findBuilds(launch)) {
      if (!launchesByBuild.get(build)?.push(launch)) launchesByBuild.set(build, [launch]);
    }
  }

  const mergedBuilds = new Set();
  const launchRows = profiled.map((launch) => {
    const builds = findBuilds(launch);
    const native = builds.filter((build) => mayShareArchitecture(build, launch));
    // Without code for this architecture, equal registers show which other code the GPU loaded.
    const build =
      (native.length ? native : builds).findLast((row) => haveEqualRegisters(row, launch)) ??
      native[0];
    if (!build || !launch.launches) return launch;
    if (native.length) mergedBuilds.add(build);
    launch.launches.hasBuild = true;
    const { target } = (launch.assessment.target.properties ? launch : build).assessment;
    return createRow(addBuildToLaunch(build.record, launch.record), target, launch.launches);
  });
  const buildRows = compiled.flatMap((build) => {
    if (mergedBuilds.has(build)) return [];
    const launches = launchesByBuild.get(build);
    if (!launches) return build;
    return selectDistinctLaunches(launches).map((launch) =>
      createRow(addLaunchToBuild(build.record, launch), build.assessment.target, null),
    );
  });
  return launchRows.concat(buildRows);
}
