/** The part of the script that searches and filters the table of URLs. */
export const SEARCH = String.raw`
const ROWS_AT_ONCE = 25;
const [search, fate, kind, found, more, widen, save, unseen] =
  ['search', 'fate', 'kind', 'found', 'more', 'widen', 'save', 'unseen'].map(byId);
const isWhole = rows.length === Number(fate.options[0].dataset.total);
/** Those around a word or a phrase, in any language's style. */
const QUOTES = /(?<=^|\s)\p{Quotation_Mark}+|\p{Quotation_Mark}+(?=\s|$)/gu;
let limit = ROWS_AT_ONCE;
let matches = [];

/** Without escapes, case, and the widths and compositions in which one letter can be typed. */
function folded(text) {
  const plain = text.includes('%') ? new URLSearchParams('s=' + text.replace(/[&+]/g, encodeURIComponent)).get('s') : text;
  return (/[^ -~]/.test(plain) ? plain.normalize('NFKC') : plain).toLowerCase();
}

/** The key of an address as people paste it. Undefined if the text is none, or is a path that may be the start of one. */
function keyIn(text) {
  const bare = text.trim().replace(/^<(.*)>$/, '$1').replace(QUOTES, '');
  const hasScheme = /^https?:\/\/./i.test(bare);
  const address = hasScheme ? bare : bare[0] === '/' ? site.publicBase.replace(/^(\w+:\/\/[^/]+).*/, '$1') + bare : 'https://' + bare;
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  const pairs = url.search.slice(1).split('&').filter((pair) => pair && !TRACKING.test(pair));
  const path = url.pathname + (pairs.length > 0 ? '?' + pairs.join('&') : '');
  const hostOf = ({ host }) => host.replace(/^www\./, '');
  const isAt = (base) => hostOf(url) === hostOf(new URL(base));
  const published = new URL(site.publicBase).pathname;
  if (isAt(site.publicBase) && path.startsWith(published)) return site.folder + path.slice(published.length);
  if ([site.origin, ...site.aliases].some(isAt)) return path;
  return hasScheme ? url.origin + path : undefined;
}

function fitsFilters({ fate: own, marks, kind: rank }, wanted, wantedRank) {
  if (wantedRank !== undefined && rank !== wantedRank) return false;
  if (wanted === '' || wanted === own) return true;
  if (wanted === 'left-out') return !['listed', 'waiting', ...NO_PAGES].includes(own);
  if (wanted === 'lost') return (marks & (facts.marks.removed | facts.marks.moved)) === facts.marks.removed;
  const mark = facts.marks[wanted === 'newly-broken' ? 'newlyBroken' : wanted];
  return mark ? (marks & mark) !== 0 : wanted.includes(',') && wanted.split(',').includes(own);
}

/** The rows that a text finds, the very address first. */
function find(text) {
  const key = keyIn(text);
  const words = key === undefined ? folded(text).replace(QUOTES, '').split(/\s+/).filter(Boolean) : [folded(pathOf(key))];
  if (words.length === 0) return { hits: rows };
  const hits = rows.filter((row) => {
    row.text ||= folded(pathOf(row.key)) + '\n' + folded(row.title ?? '');
    return words.every((word) => row.text.includes(word));
  });
  if (key === undefined) return { hits };
  const same = hits.filter((row) => row.text.startsWith(words[0] + '\n'));
  const isExact = same.some((row) => readable(row.key) === readable(key));
  const isUnseen = !isExact && (hits.length === same.length || listedTwin(key) || /^\W?http/i.test(text.trim()));
  return { hits: [...new Set([...same, ...hits])], unseenKey: isUnseen ? key : undefined };
}

function show(most = ROWS_AT_ONCE) {
  limit = most;
  const { hits, unseenKey } = find(search.value);
  const [wanted, rank] = [fate.value, kind.value === '' ? undefined : Number(kind.value)];
  const fitting = hits.filter((row) => fitsFilters(row, wanted, rank));
  const elsewhere = hits === rows ? 0 : hits.length - fitting.length;
  const isWidened = fitting.length === 0 && elsewhere > 0;
  matches = isWidened ? hits : fitting;
  byId('rows').replaceChildren();
  for (const row of matches.slice(0, limit)) byId('rows').append(drawRow(row, matches.length === 1));
  found.textContent = [
    isWidened ? 'Nothing matches under this filter, so these are from the others.' : fate.selectedOptions[0].dataset.meaning,
    matches.length === 0 ? 'No row matches.' : 'Showing ' + number(Math.min(matches.length, limit)) + ' of ' + number(matches.length) + '.',
    !isWhole && 'Only the ' + number(rows.length) + ' URLs of this table are searched.',
  ].filter(Boolean).join(' ');
  widen.textContent = number(elsewhere) + ' more under other filters';
  widen.hidden = isWidened || elsewhere === 0;
  more.hidden = matches.length <= limit;
  save.hidden = matches.length < 2;
  tellUnseen(unseenKey);
}

for (const control of [search, fate, kind]) control.addEventListener('input', () => show());
widen.addEventListener('click', () => {
  fate.value = kind.value = '';
  show();
});
more.addEventListener('click', () => {
  const before = limit;
  show(Math.min(limit * 4, limit + 2000));
  byId('rows').rows[before].querySelector('a, summary').focus();
});
save.addEventListener('click', () => {
  const list = new Blob([matches.map(({ key }) => urlOf(key) + '\n').join('')], { type: 'text/plain' });
  make('a', { href: URL.createObjectURL(list), download: 'urls.txt' }).click();
});
document.addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
`;
