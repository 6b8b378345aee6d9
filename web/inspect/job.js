// The types of the interface between `inspect` and its formats.

/** @import { InputFile } from './input-file.js' */
/** @import { Source } from './sources.js' */

/**
 * The state that the files of one call share.
 * @typedef {object} CallContext
 * @property {import('./reader.js').Reader} reader
 * @property {import('./options.js').Selection} selection
 * @property {InputFile[]} files Those opened so far, each archive followed by its members.
 * @property {Set<Pick<Format, 'finish'>>} usedFormats
 * @property {(count: number) => void} countLaunches Throws once all launches and kernels exceed MAX_KERNELS.
 * @property {import('./worker-pool.js').WorkerPool} [workerPool]
 */

/**
 * The state of one file or archive member.
 * @typedef {object} FileContext
 * @property {InputFile} file
 * @property {number} depth The number of archives and compression layers around it.
 * @property {(fraction: number) => Promise<void>} reportProgress Rejects after an abort.
 * @property {(bytes: number) => void} countDecompressedBytes Throws once the top-level file exceeds
 *   its decompression limit.
 */

/**
 * How a container format passes its content back for format detection.
 * @typedef {object} NestedReaders
 * @property {(text: string) => Promise<void>} readText
 * @property {(source: Source) => Promise<void>} readSource
 * @property {(open: () => AsyncIterable<Uint8Array>) => Promise<void>} readStream Each call of
 *   `open` restarts at the first byte.
 * @property {(member: Member, read: (job: Job) => unknown) => Promise<void>} readMember
 */

/** @typedef {{ name: string, size: number, reportProgress?: FileContext['reportProgress'] }} Member */

/** @typedef {CallContext & FileContext & NestedReaders} Job What a format gets to read one file. */

/** @typedef {{ bytes: Uint8Array, text: string }} Head A file's first bytes, raw and decoded. */

/**
 * @template {string} InputType
 * @template Sample, Input
 * @typedef {object} FormatRow
 * @property {InputType} inputType
 * @property {(sample: Sample, job: Job) => boolean} matches
 * @property {(job: Job, input: Input) => unknown} read It may be asynchronous, and import its
 *   parser on demand. It may return whether to skip the later formats. By default only a text
 *   format does not, since one log can hold several tools' reports.
 * @property {(files: InputFile[]) => unknown} [finish] Pairs files with their sidecar files. It runs
 *   once, after all files are read, if this format matched any.
 */

/**
 * A format reads a random-access source, sequential chunks (text is then UTF-8, and each iteration
 * restarts), or the entire text.
 * @typedef {FormatRow<'source', Head, Source> | FormatRow<'chunks', Head, AsyncIterable<Uint8Array>>
 *   | FormatRow<'text', string, string>} Format
 */

export {};
