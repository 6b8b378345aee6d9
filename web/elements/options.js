// Parses `show` and `editable`, and validates the element's attribute names.
import { KERNEL_KEYS } from '../lib/kernel.js';
import { createKeyError } from '../util/checks.js';
import { toKebabCase } from '../util/format.js';
import { CURVES } from './curves.js';
import { STATE_KEYS } from './state/links.js';
import { VIEW_NAMES, VIEWS } from './tabs.js';

const MAIN_PARTS = ['inputs', 'verdict', 'headroom'];
const PARTS = ['all', ...MAIN_PARTS, ...Object.keys(CURVES), ...VIEW_NAMES];
const ATTRIBUTES = STATE_KEYS.map(toKebabCase);
const FORM_KEYS = ['device', ...KERNEL_KEYS];
const DEFAULT_INPUTS = ['device', 'blockSize', 'registers', 'dynamicShared'];

/** Attributes of HTML that have no property, or of a framework or a Markdown processor. */
const FOREIGN_ATTRIBUTE =
  /^(class|tabindex|markdown|is|exportparts|item.+|(data|aria|v|x|ng)-.+)$|[^a-z-]/;

/** @param {string | null | undefined} text */
const splitTokens = (text) => text?.toLowerCase().match(/[^\s,]+/g) ?? undefined;

/** @type {(kind: string, names: string[], knownNames: string[]) => string[]} */
const validateNames = (kind, names, knownNames) =>
  names
    .filter((name) => !knownNames.includes(name))
    .map((name) => createKeyError(kind, name, knownNames).message);

/**
 * @param {HTMLElement & { show?: string, editable?: string, view?: string }} element
 * @param {Set<string>} specifiedKeys The keys that have had a value.
 */
export function parseOptions(element, specifiedKeys) {
  const editable = splitTokens(element.editable);
  const parts = splitTokens(element.show) ?? ['inputs', 'verdict', 'curve'];
  const isFullLayout = parts.includes('all');
  const attributes = element
    .getAttributeNames()
    .filter((name) => !(name in element || FOREIGN_ATTRIBUTE.test(name)));
  /** @param {string} key */
  const canEdit = (key) => {
    if (editable) return editable.includes('all') || editable.includes(toKebabCase(key));
    // A view's inputs are always editable; the kernel's need the `inputs` part.
    if (isFullLayout || !FORM_KEYS.includes(key)) return true;
    return parts.includes('inputs') && (DEFAULT_INPUTS.includes(key) || specifiedKeys.has(key));
  };
  return {
    isFullLayout,
    canEdit,
    needsKernel: parts.some((part) => VIEWS[part]?.requires !== 'nothing'),
    /** @param {string} part */
    isPartVisible: (part) =>
      parts.includes(part) ||
      (isFullLayout && MAIN_PARTS.includes(part)) ||
      (part === 'inputs' && !!editable && !editable.includes('none')),
    attributeErrors: [
      ...validateNames('attribute', attributes, ATTRIBUTES),
      ...validateNames('view', splitTokens(element.view) ?? [], VIEW_NAMES),
      ...validateNames('part to show', parts, PARTS),
      ...validateNames('editable input', editable ?? [], ['all', 'none', ...ATTRIBUTES]),
    ],
  };
}
