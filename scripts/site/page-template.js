// The HTML that every page shares: the head, the styles, the navigation and the footer.
import { escapeXml } from '../../web/charts/svg-document.js';
import { bundleClassicScript } from '../bundle.js';
import { NOTICE_FILE } from '../licences.js';
import { readSource } from '../wasm-modules.js';

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Cpath d='M1 15V10h5V6h4V1h5v14' fill='%232b7fff'/%3E%3C/svg%3E";

const LINKS = {
  calculator: ['./', 'Calculator'],
  kernels: ['./#view=kernels', 'Read a log or binary'],
  gpus: ['gpus.html', 'GPUs'],
  guide: ['guide.html', 'Guide'],
};

/** @param {string} name Of a script in web/page, to inline in the HTML. */
export async function buildInlineScript(name) {
  const { code } = await bundleClassicScript(`web/page/${name}`);
  return `<script>${code}</script>`;
}

export const FOOTER = `<footer><a href="${NOTICE_FILE}">Licences</a></footer>`;

/**
 * @param {keyof typeof LINKS} current
 * @param {string} [tools] HTML for the end of the header.
 */
export function formatHeader(current, tools = '') {
  const links = Object.entries(LINKS).map(
    ([id, [href, label]]) =>
      `<a id="to-${id}" href="${href}" aria-current="${id === current ? 'page' : 'false'}">${label}</a>`,
  );
  const tag = current === 'calculator' ? 'h1' : 'b';
  return `<header><${tag} class="site-name">GPU occupancy</${tag}>
<nav aria-label="Site">${links.join('')}</nav>${tools}</header>`;
}

/**
 * `head` and `body` are HTML, and `styles` names files in web/page/styles.
 * @param {{ title: string, description: string, styles: string[], head: string, body: string }} page
 */
export function formatPage({ title, description, styles, head, body }) {
  const css = ['site', ...styles].map((name) => readSource(`web/page/styles/${name}.css`));
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeXml(title)}</title>
<meta name="description" content="${escapeXml(description)}">
<link rel="icon" href="${ICON}">
${head}
<style>${css.join('')}</style>
${body}
`;
}
