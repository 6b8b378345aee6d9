// npm's prepare step: the declarations, the classic script and the raw WebAssembly, into dist/.
import { execFileSync } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { getWasmBytes } from '#inlined-core';
import { STATE_KEYS } from '../web/elements/state/links.js';
import { KEY } from '../web/lib/bridge/generated/layout.js';
import { bundleElementScripts, resolvePath, writeFiles } from './bundle.js';
import { createNotice, NOTICE_FILE } from './licences.js';

const VIEW_KEYS = STATE_KEYS.filter((key) => !['device', ...KEY].includes(key))
  .map((key) => `'${key}'`)
  .join(' | ');

/** JSDoc can neither add to a global interface nor declare the properties that Lit defines. */
const ELEMENT_TYPES = `import type { GpuOccupancy } from './gpu-occupancy.js';
import type { DeviceInput, Kernel, Result, Verdict } from '../lib/types.js';

/** The last four are null while an input is invalid. */
export interface OccupancyChange {
  keys: string[];
  isTyping: boolean;
  device: DeviceInput | null;
  kernel: Kernel | null;
  result: Result | null;
  verdict: Verdict | null;
}
type KernelProperties = { [K in keyof Kernel]: Kernel[K] | string | null };
type Events = Omit<HTMLElementEventMap, 'change'> & { change: CustomEvent<OccupancyChange> };
type Listen<Options> = (<K extends keyof Events>(
  type: K,
  listener: (this: GpuOccupancy, event: Events[K]) => unknown,
  options?: boolean | Options,
) => void) &
  ((type: string, listener: EventListenerOrEventListenerObject, options?: boolean | Options) => void);

declare module './gpu-occupancy.js' {
  interface GpuOccupancy extends KernelProperties, Partial<Record<${VIEW_KEYS}, string | number | boolean | null>> {
    addEventListener: Listen<AddEventListenerOptions>;
    removeEventListener: Listen<EventListenerOptions>;
  }
}
declare global {
  interface HTMLElementTagNameMap {
    'gpu-occupancy': GpuOccupancy;
  }
}
`;

/** Only the DOM's types declare WebAssembly.Module, and a server project omits them. */
const WASM_MODULE_TYPE = 'declare global { namespace WebAssembly { interface Module {} } }\n';

/** The type of an imported .wasm file, in runtimes that compile it on import. */
const WASM_FILE_TYPES = `declare const compiled: WebAssembly.Module;\nexport default compiled;\n${WASM_MODULE_TYPE}`;

const element = await bundleElementScripts();
writeFiles(resolvePath('dist'), {
  ...element.files,
  [NOTICE_FILE]: createNotice(element.chunks),
  'core.wasm': getWasmBytes(),
});
const tsc = resolvePath('node_modules/typescript/bin/tsc');
execFileSync(process.execPath, [tsc, '-p', resolvePath('tsconfig.types.json')], {
  stdio: 'inherit',
});
appendFileSync(resolvePath('dist/types/elements/index.d.ts'), ELEMENT_TYPES);
appendFileSync(resolvePath('dist/types/lib/index.d.ts'), WASM_MODULE_TYPE);
writeFileSync(resolvePath('dist/types/wasm-file.d.ts'), WASM_FILE_TYPES);
