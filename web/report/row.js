// One kernel on one target, or a profile's launches of one shape: its values and its diagnostics.
import { STATUS_LABELS } from '../lib/messages/outcome.js';
import { formatCount, formatNumber, formatPercent, toSentence } from '../util/format.js';
import { RowValues } from './row-values.js';

/** @import { Change, Kernel } from '../lib/types.js' */
/** @import { Diagnostic } from '../util/diagnostic.js' */
/** @import { UnknownKey } from './assessment.js' */

/** @type {Partial<Record<UnknownKey, string>>} */
const UNKNOWN_KEY_MESSAGES = {
  blockSize: 'The block size is unknown, so this is the best occupancy that any size reaches.',
  dynamicShared: 'Dynamic shared memory is unknown, and counted as 0.',
  registers: 'The register count is unknown, and counted as no limit.',
  barriers: 'The number of barriers is unknown, and counted as 1.',
  usesTensorMemory:
    'A log does not show whether the kernel uses tensor memory, which may allow only one block; the binary does.',
};

export const MAY_REALLOCATE_MESSAGE =
  'A log does not show whether a kernel uses setmaxnreg. If it does, keep its registers and block size as they are.';

/** The footnotes of a table describe these once for all rows. */
const FOOTNOTE_CODES = ['unknown-value', 'may-reallocate'];

/**
 * Triton's snippets are arguments of one call, so they form one line of Python.
 * @type {(change: Change, kernel: Kernel) => string[]}
 */
const getSnippets = ({ code }, { isTriton }) =>
  isTriton && code.length ? [code.join(', ')] : code;

/** @type {(change: Change, kernel: Kernel) => string} With its code and its risk. */
export function formatChangeDetails(change, kernel) {
  const code = getSnippets(change, kernel).join(' ');
  return `${change.message}${code && `, with ${code}`}${change.warning ? `. ${change.warning}` : ''}`;
}

export class Row extends RowValues {
  /** The code snippets that apply `gain`. */
  get gainCode() {
    return this.gain ? getSnippets(this.gain, this.kernel) : [];
  }

  /** Whether `gain` would be unsafe for a kernel with setmaxnreg, which the input cannot rule out. */
  get mayReallocate() {
    return Boolean(this.gain && this.record.cannotTell?.includes('reallocatesRegisters'));
  }

  /** Why there is no occupancy. */
  get problem() {
    return this.excessShared === null ? this.assessment.problem : null;
  }

  /** Why it cannot launch or does not compile. */
  get failure() {
    const { status, verdict, shared, excessShared } = this;
    if (!status || status === 'launches') return null;
    if (excessShared === null)
      return verdict?.problems.map(({ message }) => message).join(' ') ?? null;
    return `it needs ${formatNumber(shared)} B of shared memory, which is ${formatNumber(excessShared)} B over the limit of ${formatNumber(shared - excessShared)} B`;
  }

  /** Why the values may not be this kernel's final ones. */
  get doubt() {
    const { uncertain, reported } = this.record;
    if (uncertain && this.launches)
      return 'the values in the profile are uncertain; see the warnings';
    if (uncertain) return 'the values may belong to another kernel or target';
    if (reported.unlinked) return 'the device link may still change the values';
    return reported.sharedMayIncludeReserved
      ? 'shared memory may include the reserved bytes'
      : null;
  }

  /** @returns {Diagnostic[]} Everything that qualifies the row. */
  get diagnostics() {
    return [...listInputDiagnostics(this), ...listResultDiagnostics(this)];
  }

  get notes() {
    return this.diagnostics.map(({ message }) => message);
  }

  /** The notes that `tableNotes` does not cover. */
  get ownNotes() {
    return this.diagnostics.flatMap(({ code, message }) =>
      FOOTNOTE_CODES.includes(code) ? [] : message,
    );
  }
}

/**
 * What stops the kernel, and its fix.
 * @param {Row} row
 * @returns {Generator<Diagnostic>}
 */
export function* listFailureDiagnostics({
  failure,
  status,
  gain,
  verdict,
  excessShared,
  blockSize,
  kernel,
}) {
  if (!status || !failure) return;
  yield {
    code: status,
    severity: 'error',
    message: toSentence(`${STATUS_LABELS[status]}: ${failure}`),
  };
  if (gain) {
    const fix = formatChangeDetails(blockSize ? gain : { ...gain, message: gain.summary }, kernel);
    yield { code: 'fix', severity: 'info', message: `Fix: ${fix}` };
  } else if (!verdict) {
    const message = `Use ${formatNumber(excessShared ?? 0)} B less, or name the GPU to see what else would fit.`;
    yield { code: 'fix', severity: 'info', message };
  }
}

/** @type {(row: Row) => Generator<Diagnostic>} */
function* listInputDiagnostics(row) {
  const { problem, failure, doubt } = row;
  if (problem)
    yield { code: 'no-occupancy', severity: 'error', message: `No occupancy: ${problem}.` };
  yield* listFailureDiagnostics(row);
  for (const key of problem || failure ? [] : row.unknown) {
    const message = UNKNOWN_KEY_MESSAGES[key];
    if (message) yield { code: 'unknown-value', severity: 'warning', key, message };
  }
  const { occupancyInCuMode } = row.assessment;
  if (occupancyInCuMode !== null) {
    const outcome = occupancyInCuMode
      ? `reaches ${formatPercent(occupancyInCuMode)}`
      : 'cannot launch';
    const message = `WGP mode is assumed. If it is built with -mcumode, the kernel ${outcome}.`;
    yield { code: 'assumed-mode', severity: 'warning', key: 'cuMode', message };
  }
  if (doubt) yield { code: 'uncertain', severity: 'warning', message: `Uncertain: ${doubt}.` };
}

/** @type {(row: Row) => Generator<Diagnostic>} */
function* listResultDiagnostics(row) {
  const { launches, verdict, gain, record } = row;
  if (launches?.plan && launches.hasTail) {
    const { tailBlocks, residentBlocks, utilisation } = launches.plan;
    const blocks = formatCount(tailBlocks ?? 0, row.assessment.terms?.block ?? 'block');
    const message = `The last wave has ${blocks} of ${formatNumber(residentBlocks)}, so the launch fills ${formatPercent(utilisation ?? 0)} of its waves.`;
    yield { code: 'tail', severity: 'info', message };
  }
  for (const diagnostic of verdict ? [...verdict.cautions, ...verdict.remarks] : []) {
    // Unknown keys have their own diagnostics, and a profile's SM count is not the user's edit.
    const isUnknownKey =
      diagnostic.severity === 'warning' && row.unknown.some((key) => key === diagnostic.key);
    if (isUnknownKey || (record.device && diagnostic.code === 'edited-device')) continue;
    yield diagnostic;
  }
  for (const { code, severity, message, line } of verdict?.requirements ?? []) {
    yield { code, severity, message: `${message} ${line}` };
  }
  if (gain && !row.failure) {
    yield {
      code: 'gain',
      severity: 'info',
      message: `Nearest gain: ${formatChangeDetails(gain, row.kernel)}`,
    };
  }
  if (row.mayReallocate)
    yield { code: 'may-reallocate', severity: 'warning', message: MAY_REALLOCATE_MESSAGE };
  if (row.isIgnored)
    yield {
      code: 'ignored',
      severity: 'info',
      message: 'The config file exempts it from the gate.',
    };
}
