/** @import { GpuOccupancy } from '../elements/index.js' */
/** @import { State } from '../elements/state/links.js' */

/** @typedef {string | (File | FileSystemEntry)[]} Input Text, or files and directories. */

/**
 * The page's interface for the modules that load on demand.
 * @typedef {object} Page
 * @property {GpuOccupancy} calculator
 * @property {() => boolean} isTableVisible Whether the kernel table is displayed.
 * @property {(message: string) => void} showNotice
 * @property {(state: State) => void} openState Displays a state, as a new history entry.
 * @property {(input: Input) => void} readInput Routes an input to the part that parses it.
 * @property {(device: State, message: string) => void} selectDevice Changes the calculator's GPU.
 * @property {() => void} showCalculator
 * @property {() => Promise<{ readInput: (input: Input) => void, selectDevice: (name: string) => void }>} showTable
 */

export {};
