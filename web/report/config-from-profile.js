// Makes a config file from the launches in a profile.
import { groupBy } from '../util/collections.js';
import { extractLaunch, selectDistinctLaunches } from './join.js';
import { listNameAliases, normalizeName } from './names.js';
import { formatExactTerm } from './query.js';

/** @import { Row } from './row.js' */

/**
 * Later entries take precedence, so a name without template arguments or namespaces, which matches
 * more kernels, goes first.
 * @param {Row} row
 */
const getSpecificity = ({ name }) => new Set(listNameAliases(name)).size;

/** @param {readonly Row[]} shapes Of one kernel, the slowest first. */
function createEntry(shapes) {
  const [launch, ...otherLaunches] = selectDistinctLaunches(shapes).map(extractLaunch);
  return {
    match: formatExactTerm('name', shapes[0].shortName),
    ...launch,
    ...(otherLaunches.length > 0 && { otherLaunches }),
  };
}

/**
 * The profile's GPUs, and an entry for each kernel that it launched. With a build among the rows,
 * other libraries' kernels are omitted.
 * @param {readonly Row[]} rows
 */
export function settingsFromProfile(rows) {
  const named = rows.filter((row) => row.launches && row.record.name && row.blockSize);
  const built = named.filter((row) => row.launches?.hasBuild);
  const launched = built.length ? built : named;
  const kernels = [...groupBy(launched, (row) => normalizeName(row.name)).values()]
    .sort(([a], [b]) => getSpecificity(a) - getSpecificity(b))
    .map(createEntry);
  const devices = launched.flatMap(({ device, assessment: { target } }) => {
    if (!target.properties) return [];
    return typeof device === 'string' ? device : target.properties.arch;
  });
  return { devices: [...new Set(devices)], kernels };
}
