// Adds sorting and filtering to the tables of gpus.html, which are complete without this script.
import { formatCount } from '../util/format.js';
import { registerServiceWorker } from './offline.js';

const collator = new Intl.Collator('en', { numeric: true });

/**
 * Empty cells come last in either direction.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortTable(table, heading) {
  const direction = heading.ariaSort === 'ascending' ? -1 : 1;
  for (const other of table.rows[0].cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? 'ascending' : 'descending';
  const [body] = table.tBodies;
  const entries = [...body.rows].map((row) => {
    const { dataset, textContent } = row.cells[heading.cellIndex];
    return { row, value: Number(dataset.value), text: textContent?.trim() ?? '' };
  });
  entries.sort(
    (a, b) =>
      Number(!a.text) - Number(!b.text) ||
      direction * (a.value - b.value || collator.compare(a.text, b.text)),
  );
  body.append(...entries.map(({ row }) => row));
}

for (const table of document.querySelectorAll('table')) {
  for (const heading of table.rows[0].cells) {
    const button = document.createElement('button');
    button.append(...heading.childNodes);
    button.addEventListener('click', () => sortTable(table, heading));
    heading.append(button);
  }
}

const search = /** @type {HTMLElement} */ (document.getElementById('search'));
const rows = [...document.querySelectorAll('tr')].filter((row) => row.dataset.vendor);
search.hidden = false;
search.addEventListener('input', ({ target }) => {
  const tokens = /** @type {HTMLInputElement} */ (target).value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const names = [...row.cells].slice(0, 3).map((cell) => cell.textContent);
    const text = `${row.dataset.vendor} ${names}`.toLowerCase();
    row.hidden = !tokens.every((token) => text.includes(token));
  }
  const status = /** @type {Element} */ (search.lastElementChild);
  status.textContent = formatCount(rows.filter((row) => !row.hidden).length, 'row');
});
registerServiceWorker();
