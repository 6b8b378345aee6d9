// guide.html: docs/guide.md, with its <gpu-occupancy> tags working.
import { Marked } from 'marked';
import { escapeXml } from '../../web/charts/svg-document.js';
import { readSource } from '../wasm-modules.js';
import { buildInlineScript, FOOTER, formatHeader, formatPage } from './page-template.js';

/** @param {string} heading Converted as on GitHub, so that one link works in both. */
const toAnchor = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

const markdown = new Marked({
  renderer: {
    heading({ tokens, depth, text }) {
      return `<h${depth} id="${toAnchor(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
    },
    // The site does not include the other docs, so a link to one names the file instead.
    link({ tokens, href }) {
      if (/^(https?:|#)/.test(href)) return false;
      const { pathname } = new URL(href, 'file:///docs/');
      return `${this.parser.parseInline(tokens)} (<code>${escapeXml(pathname.slice(1))}</code>)`;
    },
  },
  hooks: {
    // Each element links to the calculator, and a block that scrolls can be reached by keyboard.
    postprocess: (html) =>
      html
        .replace(/<gpu-occupancy(?=\s)/g, '$& page="./"')
        .replaceAll('<pre>', '<pre tabindex="0">'),
  },
});

export async function buildGuidePage() {
  const source = readSource('docs/guide.md');
  return formatPage({
    title: /^# (.+)/m.exec(source)?.[1] ?? 'Guide',
    description: 'What GPU occupancy is, when it matters, and what to do about it.',
    styles: ['guide'],
    head: '<script src="gpu-occupancy.js" defer></script>',
    body: `<body>${formatHeader('guide')}<main>${await markdown.parse(source)}</main>${FOOTER}${await buildInlineScript('guide.js')}`,
  });
}
