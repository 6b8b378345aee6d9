// Finds Triton's "out of resource" error, in each message format of Triton and Inductor.
import { removeLineWraps } from '../detect.js';

/** @import { TritonError } from '../types.js' */
/** @import { SourceText } from './source-text.js' */

/** A terminal or a traceback's border may wrap a line anywhere, even inside a word or a number. */
const LINE_WRAP = '[\\s>│]';
/** @param {string} phrase */
const createWrappedPattern = (phrase) => [...phrase.replaceAll(' ', '')].join(`${LINE_WRAP}*`);

const REQUIRED_AND_LIMIT = new RegExp(
  `${createWrappedPattern('Required:')}([\\d,\\s>│]{1,200})${createWrappedPattern('Hardware limit:')}${LINE_WRAP}*` +
    // Digits on the next line are the rest of the limit only if the sentence ends after them.
    `(\\d+(?:,\\d{3})*)(?:${LINE_WRAP}+(\\d+)(?=\\.?${LINE_WRAP}*(?:${createWrappedPattern('Red')}|$)))?`,
  'gi',
);
const RESOURCE_OR_KERNEL = /outofresource:(\w{1,200}?),?$/i;
const DROPPED_BEFORE = /Runtimeerrorduringautotuning:|Autotuningfailedwith/;
const DROPPED_AFTER = /Ignoringthischoice|forbenchmarkchoice/;
const CONTEXT_LENGTH = 400;

/** @type {TritonError['resource'][]} */
const RESOURCES = ['sharedMemory', 'tensorMemory', 'threads'];

/** @param {string} text */
const parseDigits = (text) => Number(text.replace(/\D/g, ''));

/**
 * @param {SourceText} source
 * @returns {TritonError[]}
 */
export function findErrors(source) {
  const { text } = source;
  const matches = [...text.matchAll(REQUIRED_AND_LIMIT)];
  const ends = matches.map(({ 0: match, index }) => index + match.length);
  const errors = matches.map(({ 1: required, 2: limit, 3: rest = '', index }, i) => {
    const start = Math.max(ends[i - 1] ?? 0, index - CONTEXT_LENGTH);
    const end = Math.min(matches[i + 1]?.index ?? text.length, ends[i] + CONTEXT_LENGTH);
    const before = removeLineWraps(text.slice(start, index));
    const after = removeLineWraps(text.slice(ends[i], end));
    // Inductor's message names the kernel instead of the resource, and means shared memory.
    const name = RESOURCE_OR_KERNEL.exec(before)?.[1] ?? null;
    const resource = RESOURCES.find((key) => key.toLowerCase() === name?.toLowerCase());
    return {
      resource: resource ?? 'sharedMemory',
      required: parseDigits(required),
      limit: parseDigits(limit + rest),
      kernelName: resource ? null : name,
      isHarmless: DROPPED_BEFORE.test(before) || DROPPED_AFTER.test(after),
      line: source.getLineNumber(index),
    };
  });
  return errors.filter(({ required, limit }) => Number.isSafeInteger(required) && required > limit);
}
