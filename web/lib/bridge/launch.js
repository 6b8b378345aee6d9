// Queries a launch's verdict, its curve, and the parts of it that have a call of their own.
import {
  CODE_SNIPPETS,
  CONDITION_MESSAGES,
  formatChange,
  formatHeadroom,
  formatRemark,
  formatSpillRisk,
  REMARK_KEYS,
} from '../messages/advice.js';
import { formatCaution, formatProblem, summarizeProblem } from '../messages/launch.js';
import { getVendorTerms } from '../messages/terms.js';
import { createStatusError, createTooLargeError, isFlagKey, writeKernel } from './call.js';
import { writeDevice } from './catalogue.js';
import {
  ADVICE,
  CAUTION,
  CAUTION_CODE,
  CHANGE,
  CODE,
  COMPILER_FIGURE,
  CONDITION,
  GAP,
  HEADROOM,
  KEY,
  KEY_COUNT,
  LAUNCH,
  LIMITER,
  LINE,
  LINE_KIND,
  OUTCOME,
  PLAN,
  PROBLEM,
  PROBLEM_CODE,
  REMARK,
  RISK,
  SPLIT,
  STATUS,
  VERDICT,
  VERDICT_POINT,
} from './generated/layout.js';
import {
  COUNT_SLOT,
  DEVICE_SLOT,
  decodeBitmask,
  getPointer,
  KERNEL_SLOT,
  OUT_SLOT,
  readCount,
  readInt64,
  readList,
  readRecord,
  readRecordArray,
  readString,
  toNullable,
  toPublicCode,
  wasm,
  words,
  writeRequest,
} from './memory.js';
import { callCurve, readResult } from './occupancy.js';

/** @import { RemarkContext } from '../messages/advice.js' */
/** @import { VendorTerms } from '../messages/terms.js' */
/** @import { Advice, Change, CompilerOccupancy, Device, Headroom, Kernel, KernelDiagnostic, KernelKey, Plan, Problem, Requirement, Verdict, VerdictPoint } from '../types.js' */
/** @import { ResolvedDevice } from './catalogue.js' */
/** @import { LaunchRecord } from './generated/layout.js' */

/** @typedef {{ [K in keyof LaunchRecord]?: LaunchRecord[K] | number }} LaunchRequest */

/**
 * Calls `name(device, kernel, launch, ...rest)`, and throws unless its status is OK.
 * @type {(name: string, device: ResolvedDevice, kernel: Kernel, launch: LaunchRequest, ...rest: number[]) => void}
 */
function callWithLaunch(name, device, kernel, launch, ...rest) {
  const request = writeRequest(LAUNCH, launch);
  const status = wasm[name](writeDevice(device), writeKernel(kernel), request, ...rest);
  if (STATUS[status] === 'tooLarge') {
    const key = launch.items ? 'items' : 'grid';
    throw createTooLargeError(key, launch[key] ?? 0, 'which exceeds the maximum of 2^53 blocks');
  }
  if (status) throw createStatusError(status, device);
}

/** @type {(slot: number, device: Device, kernel: Kernel) => Problem} */
function readProblem(slot, device, kernel) {
  const problem = readRecord(PROBLEM, slot);
  const { code, stopsCompiler } = problem;
  const terms = getVendorTerms(device, kernel);
  const message = formatProblem(problem, device, kernel, terms);
  const errors = wasm.occ_runtime_errors(getPointer(DEVICE_SLOT), getPointer(KERNEL_SLOT), code);
  const runtimeErrors = stopsCompiler ? [] : readString(errors).split(' ').filter(Boolean);
  return {
    code: toPublicCode(PROBLEM_CODE[code]),
    severity: 'error',
    summary: summarizeProblem(problem, terms),
    message: runtimeErrors.length ? `${message} (${runtimeErrors.join(' or ')})` : message,
    runtimeError: runtimeErrors[0] ?? null,
    runtimeErrors,
  };
}

/** @type {(device: ResolvedDevice, kernel: Kernel, launch: LaunchRequest) => Problem[]} */
export function queryProblems(device, kernel, launch) {
  const outputs = [getPointer(OUT_SLOT), getPointer(COUNT_SLOT)];
  callWithLaunch('occ_check_launch', device, kernel, launch, ...outputs);
  return readRecordArray(readCount(), OUT_SLOT, PROBLEM, (slot) =>
    readProblem(slot, device.properties, kernel),
  );
}

/** @type {(split: number, plan: number) => Plan} */
function readPlan(split, plan) {
  const blocks = readInt64(split + SPLIT.blocks);
  const residentBlocks = readInt64(plan + PLAN.residentBlocks);
  const noTailAbove = toNullable(readInt64(plan + PLAN.noTailAbove));
  return {
    grid: readList(split + SPLIT.grid, 3),
    launches: readInt64(split + SPLIT.launches),
    lastGrid: readList(split + SPLIT.lastGrid, 3),
    launchesPerAxis: readList(split + SPLIT.launchesPerAxis, 3),
    blocks,
    residentBlocks,
    waves: residentBlocks ? blocks / residentBlocks : null,
    tailBlocks: toNullable(readInt64(plan + PLAN.tailBlocks)),
    utilisation: noTailAbove && blocks / noTailAbove,
    fillsDevice: readInt64(plan + PLAN.fillsDevice) > 0,
    noTailBelow: toNullable(readInt64(plan + PLAN.noTailBelow)),
    noTailAbove,
    maxCooperativeBlocks: readInt64(plan + PLAN.maxCooperativeBlocks),
    maxClusters: toNullable(readInt64(plan + PLAN.maxClusters)),
    runtimeMaxClusters: toNullable(readInt64(plan + PLAN.runtimeMaxClusters)),
    clustersAreUpperBound: readInt64(plan + PLAN.clustersAreUpperBound) > 0,
  };
}

/** @type {(device: ResolvedDevice, kernel: Kernel, launch: LaunchRequest) => Plan} */
export function queryPlan(device, kernel, launch) {
  const [split, plan] = [OUT_SLOT, OUT_SLOT + SPLIT.end];
  callWithLaunch('occ_plan_launch', device, kernel, launch, getPointer(split), getPointer(plan));
  return readPlan(split, plan);
}

/** @type {(slot: number) => string} */
const readSnippet = (slot) =>
  CODE_SNIPPETS[LINE_KIND[readInt64(slot + LINE.kind)]](
    readInt64(slot + LINE.first),
    readInt64(slot + LINE.second),
  );

/** @type {<T>(slot: number, readItem: (slot: number) => T) => T[]} Reads an `occ_code`. */
const readCodeList = (slot, readItem) =>
  readRecordArray(readInt64(slot + CODE.count), slot + CODE.lines, LINE, readItem);

/** @type {(slot: number, original: Kernel, terms: VendorTerms) => Change} */
function readChange(slot, original, terms) {
  /** @type {Record<string, unknown>} */
  const kernel = {};
  // Most keys are unset. Testing only their high words keeps `assess` fast before it is optimized.
  const first = slot + CHANGE.values;
  for (let index = 0; index < KEY_COUNT; index++) {
    if (words[2 * (first + index) + 1] < 0) continue;
    const value = readInt64(first + index);
    kernel[KEY[index]] = isFlagKey(index) ? value > 0 : value;
  }
  const blocksPerSm = readInt64(slot + CHANGE.blocksPerSm);
  const occupancy = readInt64(slot + CHANGE.activeWarps) / readInt64(slot + CHANGE.maxWarps);
  const { summary, message } = formatChange({ kernel, blocksPerSm, occupancy }, original, terms);
  // C returns a thread count, but a required block size has a shape.
  if (kernel.blockSize && original.requiredBlockSize) kernel.blockSize = original.requiredBlockSize;
  const spillRisk = RISK[readInt64(slot + CHANGE.spillRisk)] ?? null;
  const spilledPercent = readInt64(slot + CHANGE.spilledPercent);
  const spilledBadlyPercent = readInt64(slot + CHANGE.spilledBadlyPercent);
  let warning = spillRisk && formatSpillRisk(spillRisk, spilledPercent, spilledBadlyPercent, terms);
  for (const condition of decodeBitmask(readInt64(slot + CHANGE.conditions), CONDITION)) {
    warning = (warning ? `${warning} ` : '') + CONDITION_MESSAGES[condition](terms);
  }
  return {
    kernel,
    blocksPerSm,
    occupancy,
    summary,
    message,
    code: readCodeList(slot + CHANGE.code, readSnippet),
    spillRisk,
    warning,
    distance: readInt64(slot + CHANGE.distance) / 1e6,
  };
}

/** @type {(slot: number, terms: VendorTerms) => Headroom} */
function readHeadroom(slot, terms) {
  const key = KEY[readInt64(slot + HEADROOM.key)];
  const value = readInt64(slot + HEADROOM.value);
  const blocksAfter = toNullable(readInt64(slot + HEADROOM.blocksAfter));
  return {
    key,
    value,
    spare: readInt64(slot + HEADROOM.spare),
    blocksAfter,
    message: formatHeadroom(key, value, blocksAfter, terms),
    code: readCodeList(slot + HEADROOM.code, readSnippet),
  };
}

/**
 * @param {number} slot
 * @param {Kernel} kernel
 * @param {VendorTerms} terms
 * @param {Pick<RemarkContext, 'compiler' | 'result'>} [verdict] For the remarks on other tools.
 * @returns {Omit<Advice, 'blocksPerSm' | 'code'>}
 */
function readAdvice(slot, kernel, terms, verdict) {
  const changeCount = readInt64(slot + ADVICE.changeCount);
  const changes = readRecordArray(changeCount, slot + ADVICE.changes, CHANGE, (changeSlot) =>
    readChange(changeSlot, kernel, terms),
  );
  const headroomCount = readInt64(slot + ADVICE.headroomCount);
  const headroom = readRecordArray(headroomCount, slot + ADVICE.headroom, HEADROOM, (itemSlot) =>
    readHeadroom(itemSlot, terms),
  );
  const context = {
    headroom,
    registersOneBlockDown: toNullable(readInt64(slot + ADVICE.registersOneBlockDown)),
    compiler: verdict?.compiler,
    result: verdict?.result,
  };
  return {
    changes,
    nextStep: readInt64(slot + ADVICE.hasNextStep) > 0 ? changes[0] : null,
    headroom,
    remarks: decodeBitmask(readInt64(slot + ADVICE.remarks), REMARK).map((name) => {
      const key = REMARK_KEYS[name] ?? null;
      const message = formatRemark(name, context, terms);
      return { code: toPublicCode(name), severity: 'info', key, message };
    }),
  };
}

/** @type {(device: ResolvedDevice, kernel: Kernel) => Advice} */
export function queryAdvice(device, kernel) {
  const status = wasm.occ_advise(writeDevice(device), writeKernel(kernel), getPointer(OUT_SLOT));
  if (status) throw createStatusError(status, device);
  return {
    blocksPerSm: readInt64(OUT_SLOT + ADVICE.blocksPerSm),
    ...readAdvice(OUT_SLOT, kernel, getVendorTerms(device.properties, kernel)),
    code: readCodeList(OUT_SLOT + ADVICE.code, readSnippet),
  };
}

/** @type {(slot: number) => Requirement} */
function readRequirement(slot) {
  const name = LINE_KIND[readInt64(slot + LINE.kind)];
  const feature =
    name === 'sharedOptIn' ? 'more shared memory' : 'clusters above the portable size';
  const message = `The launch needs the opt-in for ${feature}.`;
  return { code: toPublicCode(name), severity: 'info', message, line: readSnippet(slot) };
}

/** @type {(slot: number, device: Device, terms: VendorTerms) => KernelDiagnostic} */
function readCaution(slot, device, terms) {
  const caution = readRecord(CAUTION, slot);
  const code = toPublicCode(CAUTION_CODE[caution.code]);
  const message = formatCaution(caution, device, terms);
  return { code, severity: 'warning', key: KEY[caution.key] ?? null, message };
}

/** @type {(slot: number) => CompilerOccupancy} */
function readCompilerOccupancy(slot) {
  const record = readRecord(COMPILER_FIGURE, slot);
  const gap = GAP[record.gap];
  return { ...record, maxThreads: toNullable(record.maxThreads), gap: gap === 'none' ? null : gap };
}

/** @param {number} slot Of an `occ_outcome`. */
const readLaunchStatus = (slot) =>
  /** @type {Verdict['status']} */ (toPublicCode(OUTCOME[readInt64(slot)]));

const COMPILER_REMARK = 1 << REMARK.indexOf('compilerFigure');

/** @param {Exclude<keyof typeof VERDICT, 'record'>} field Of the `occ_verdict` in the output. */
const getSlot = (field) => OUT_SLOT + VERDICT[field];

/** @type {(device: ResolvedDevice, kernel: Kernel, launch: LaunchRequest) => Verdict} */
export function queryVerdict(device, kernel, launch) {
  callWithLaunch('occ_assess', device, kernel, launch, getPointer(OUT_SLOT));
  const { properties } = device;
  const terms = getVendorTerms(properties, kernel);
  const result = readResult();
  const activeWarps = readInt64(getSlot('activeWarps'));
  const problemCount = readInt64(getSlot('problemCount'));
  const cautionCount = readInt64(getSlot('cautionCount'));
  const compiler =
    readInt64(getSlot('advice') + ADVICE.remarks) & COMPILER_REMARK
      ? readCompilerOccupancy(getSlot('compiler'))
      : null;
  const advice = readAdvice(getSlot('advice'), kernel, terms, { compiler, result });
  return {
    status: readLaunchStatus(getSlot('outcome')),
    blocksPerSm: readInt64(getSlot('blocksPerSm')),
    occupancy: activeWarps / result.maxWarps,
    activeWarps,
    blockSize: readInt64(getSlot('threads')),
    result,
    plan: readInt64(getSlot('hasPlan')) ? readPlan(getSlot('split'), getSlot('plan')) : null,
    problems: readRecordArray(problemCount, getSlot('problems'), PROBLEM, (slot) =>
      readProblem(slot, properties, kernel),
    ),
    requirements: readCodeList(getSlot('requirements'), readRequirement),
    cautions: readRecordArray(cautionCount, getSlot('cautions'), CAUTION, (slot) =>
      readCaution(slot, properties, terms),
    ),
    changes: advice.changes,
    nextStep: advice.nextStep,
    headroom: advice.headroom,
    remarks: advice.remarks,
    compiler,
  };
}

/** @type {(slot: number) => VerdictPoint} */
function readVerdictPoint(slot) {
  const activeWarps = readInt64(slot + VERDICT_POINT.activeWarps);
  const limiters = decodeBitmask(readInt64(slot + VERDICT_POINT.limiters), LIMITER);
  const problems = decodeBitmask(readInt64(slot + VERDICT_POINT.problems), PROBLEM_CODE);
  return {
    value: readInt64(slot + VERDICT_POINT.value),
    status: readLaunchStatus(slot + VERDICT_POINT.outcome),
    blocksPerSm: readInt64(slot + VERDICT_POINT.blocksPerSm),
    activeWarps,
    occupancy: activeWarps / readInt64(slot + VERDICT_POINT.maxWarps),
    limiter: limiters[0],
    limiters,
    problemCodes: problems.map(toPublicCode),
  };
}

/** @type {(device: ResolvedDevice, kernel: Kernel, launch: LaunchRequest, key: KernelKey) => VerdictPoint[]} */
export function queryVerdictCurve(device, kernel, launch, key) {
  const count = callCurve('occ_assess_curve', device, kernel, key, writeRequest(LAUNCH, launch));
  return readRecordArray(count, OUT_SLOT, VERDICT_POINT, readVerdictPoint);
}
