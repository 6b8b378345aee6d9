// The page's transfer size, with gzip.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { assertShowsText, EXAMPLE, getField, getVerdict } from './site.js';

const measureGzipBytes = (site, file) => gzipSync(readFileSync(join(site.directory, file))).length;

/** The first chart needs nothing but the HTML. */
export const measureFirstChartBytes = (site) => measureGzipBytes(site, 'index.html');

/** The HTML and the files that it names, which must be enough to evaluate a link and then an edit. */
export function measureFirstResultBytes(site) {
  const html = readFileSync(join(site.directory, 'index.html'), 'utf8');
  const files = ['index.html', ...html.match(/assets\/[\w/.-]+/g)];
  const allowed = [site.url, ...files.map((file) => site.url + file)];
  return site.visitPage('about:blank', async (page) => {
    await page.route(
      (url) => !allowed.includes(url.href),
      () => {},
    );
    await page.goto(`${site.url}#${EXAMPLE}`);
    await assertShowsText(getVerdict(page), '3 blocks per SM');
    await getField(page, 'Registers per thread').fill('128');
    await assertShowsText(getVerdict(page), '4 blocks per SM');
    return files.reduce((sum, file) => sum + measureGzipBytes(site, file), 0);
  });
}
