import { ROWS_AT_ONCE } from './url-table.js';

/** Searches and filters the table of URLs. It only hides rows and sets text, so nothing from a site becomes markup. */
export const SCRIPT = String.raw`
const [search, fate, found, more] = ['search', 'fate', 'found', 'more'].map((id) => document.getElementById(id));
const rows = [...document.getElementById('rows').rows];
const number = (value) => value.toLocaleString('en-US');
let texts;
let limit;

function textOf({ cells: [first, second] }) {
  const parts = [...first.children, ...second.children].map((part) => part.textContent + ' ' + (part.href ?? ''));
  return parts.join(' ').toLowerCase();
}

function show(most = ${ROWS_AT_ONCE}) {
  limit = most;
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length > 0) texts ??= rows.map(textOf);
  const wanted = fate.value;
  let held = 0;
  let matches = 0;
  rows.forEach((row, i) => {
    const own = row.dataset.fate;
    const hasFate = wanted === '' || wanted === own || (wanted === 'left-out' && own !== 'listed');
    if (hasFate) held++;
    row.hidden = !(hasFate && words.every((word) => texts[i].includes(word)) && ++matches <= limit);
  });
  const { total, meaning } = fate.selectedOptions[0].dataset;
  const shown = matches === 0 ? 'No row matches.' : 'Showing ' + number(Math.min(matches, limit)) + ' of ' + number(matches) + '.';
  const missing = total > held ? number(total - held) + ' more are not in this table, and are not searched.' : '';
  found.textContent = [meaning, shown, missing].filter(Boolean).join(' ');
  more.hidden = matches <= limit;
}

search.addEventListener('input', () => show());
fate.addEventListener('change', () => show());
more.addEventListener('click', () => {
  const before = limit;
  show(limit * 4);
  rows.filter((row) => !row.hidden)[before].querySelector('a')?.focus();
});
for (const link of document.querySelectorAll('[data-show]')) {
  link.addEventListener('click', () => {
    fate.value = link.dataset.show;
    search.value = '';
    show();
  });
}
document.addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
show();
`;
