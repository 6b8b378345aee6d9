import { DISPLAY_NAME } from './demangle.js';
import { createWarning } from './diagnostics.js';

/** @import { WarningCode, WarningDetails } from './diagnostics.js' */
/** @import { MissingCode, ReaderDiagnostic } from './reader.js' */
/** @import { KernelRecord, ListedGpu, Reported, SpecifiedKernel, Warning } from './types.js' */

/**
 * @typedef {object} FileEntry A top-level input, or a file in an input directory.
 * @property {string} [name]
 * @property {number} size
 * @property {boolean} isInCollection It is in a directory, an archive or an array, so it may be unrelated.
 * @property {() => string | import('./sources.js').Source & { close?(): void }} open
 */

/** One input file or archive member, and the results of reading it. */
export class InputFile {
  /** @type {KernelRecord[]} */
  kernels = [];
  /** @type {Warning[]} */
  warnings = [];
  /** @type {ListedGpu[]} */
  gpus = [];
  /** @type {Set<ReaderDiagnostic['kind']>} What could explain why it has no kernels. */
  hints = new Set();
  /** @type {string | undefined} Why it has no kernels, if its format knows. */
  emptyReason;
  /** @type {MissingCode[]} For each requested device, counts of containers. */
  missingCode = [];
  /** @type {Set<string>} Its targets that were not requested. */
  otherTargets = new Set();
  /** Whether it contributed data, even if only to another file's records. */
  isUsed = false;
  /** Whether its text holds a compiler's report. */
  isLog = false;
  /** Whether it is the metadata of a JIT cache, such as Triton's. */
  isJitMetadata = false;
  /** @type {InputFile | undefined} The archive that holds it. */
  archive;
  /** @type {string | undefined} Its path inside the top-level archive. */
  member;
  /** @type {number | undefined} Set if it is an archive. */
  memberCount;

  /** @param {Omit<FileEntry, 'open'>} entry */
  constructor({ name, size, isInCollection }) {
    this.name = name;
    this.size = size;
    this.isInCollection = isInCollection;
  }

  /**
   * A member is named as if its archive were a directory.
   * @param {string} path
   * @param {number} size
   */
  addMember(path, size) {
    /** @param {string | undefined} parent */
    const joinPath = (parent) => (parent ? `${parent}/` : '') + path.replace(/^\.?\//, '');
    const file = new InputFile({ name: joinPath(this.name), size, isInCollection: true });
    file.archive = this;
    file.member = joinPath(this.member);
    this.memberCount = (this.memberCount ?? 0) + 1;
    return file;
  }

  /** The directory part of `name`, with its separator. Files without a name share ''. */
  get directory() {
    const name = this.name ?? '';
    return name.slice(0, Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
  }

  /**
   * Appends a record to `kernels`, and returns it.
   * @param {string | null} name
   * @param {string | null} arch
   * @param {Reported} reported
   * @param {SpecifiedKernel} kernel
   */
  addRecord(name, arch, reported, kernel) {
    const record = /** @type {KernelRecord} */ ({});
    record.name = name;
    Object.defineProperty(record, 'displayName', DISPLAY_NAME);
    record.arch = arch;
    if (this.name !== undefined) record.file = this.name;
    record.reported = reported;
    record.kernel = kernel;
    this.kernels.push(record);
    return record;
  }

  /**
   * Appends a diagnostic to `warnings`, unless it is a duplicate.
   * @param {WarningCode} code
   * @param {string} message
   * @param {WarningDetails} [details]
   */
  addWarning(code, message, details) {
    if (this.warnings.some((warning) => warning.message === message)) return;
    const warning = createWarning(code, message, details);
    if (this.name !== undefined) warning.file = this.name;
    this.warnings.push(warning);
  }
}
