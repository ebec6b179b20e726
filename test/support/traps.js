// Parts of sites that never end, or all but never. Each gives `{ start, real, answer }`: the address to link, the pages
// that must be listed, and a function that answers for the part's own addresses.
import { framed, link, list } from './legacy.js';
import { anchors, html, times, words } from './server.js';

const MONTHS = 'Januar Februar März April Mai Juni Juli August September Oktober November Dezember'.split(' ');
const SLUGS = 'enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre'.split(' ');
const DAYS = 'Sonntag Montag Dienstag Mittwoch Donnerstag Freitag Samstag'.split(' ');
const DAY = 86_400_000;
const YEAR = new Date().getUTCFullYear();
const ORIGIN = Date.UTC(YEAR, 5, 15);

const iso = (time) => new Date(time).toISOString().slice(0, -14);
const monthAt = (n) => [YEAR + Math.floor((n + 5) / 12), ((((n + 5) % 12) + 12) % 12) + 1];
const monthOf = (year, month) => (year - YEAR) * 12 + Number(month) - 6;
const two = (number) => String(number).padStart(2, '0');
const monthTitle = (n) => `${MONTHS[monthAt(n)[1] - 1]} ${monthAt(n)[0]}`;
function dayTitle(n) {
  const date = new Date(ORIGIN + n * DAY);
  return `${DAYS[date.getUTCDay()]}, ${date.getUTCDate()}. ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
}
const dayOf = (...parts) => (Date.UTC(parts[0], parts[1] - 1, parts[2]) - ORIGIN) / DAY;

/** Ways to address sheet `n` of a calendar: how it is written, how it is read, and its heading. */
export const SHEETS = {
  'month in the query': [
    (n) => `?monat=${monthAt(n)[1]}&jahr=${monthAt(n)[0]}`,
    /^\?monat=(\d+)&jahr=(\d+)$/,
    (m, y) => monthOf(y, m),
    monthTitle,
  ],
  'month in the path': [
    (n) => `/${monthAt(n)[0]}/${two(monthAt(n)[1])}/`,
    /^\/(\d{4})\/(\d\d)\/$/,
    monthOf,
    monthTitle,
  ],
  'packed month': [(n) => `?m=${monthAt(n)[0]}${two(monthAt(n)[1])}`, /^\?m=(\d{4})(\d\d)$/, monthOf, monthTitle],
  'month by name': [
    (n) => `/${monthAt(n)[0]}/${SLUGS[monthAt(n)[1] - 1]}`,
    /^\/(\d{4})\/([a-z]+)$/,
    (y, m) => monthOf(y, SLUGS.indexOf(m) + 1),
    monthTitle,
  ],
  'month by offset': [(n) => `?off=${n}`, /^\?off=(-?\d+)$/, Number, monthTitle],
  day: [(n) => `?tag=${iso(ORIGIN + n * DAY)}`, /^\?tag=(\d{4})-(\d\d)-(\d\d)$/, dayOf, dayTitle],
  'day first': [
    (n) =>
      `/${iso(ORIGIN + n * DAY)
        .split('-')
        .reverse()
        .join('.')}.html`,
    /^\/(\d\d)\.(\d\d)\.(\d{4})\.html$/,
    (d, m, y) => dayOf(y, m, d),
    (n) => iso(ORIGIN + n * DAY),
  ],
  week: [
    (n) => `?kw=${(((n % 52) + 52) % 52) + 1}&j=${YEAR + Math.floor(n / 52)}`,
    /^\?kw=(\d\d?)&j=(\d{4})$/,
    (w, y) => (y - YEAR) * 52 + (w - 1),
    (n) => `Woche ${n}`,
  ],
  timestamp: [
    (n) => `?t=${(ORIGIN + n * 7 * DAY) / 1000}`,
    /^\?t=(-?\d+)$/,
    (t) => Math.round((t * 1000 - ORIGIN) / DAY / 7),
    (n) => `Ab ${iso(ORIGIN + n * 7 * DAY)}`,
  ],
};

/** `extra(n, address)` adds markup to each sheet, and `reach` is how many sheets there are on either side. */
export function calendar(base, kind, { events = [-20, 3, 30], extra = () => '', reach = Infinity } = {}) {
  const [write, form, read, title] = SHEETS[kind];
  const event = (n) => `${base}-termin/${n + 1000}`;
  const real = events.map(event);
  function answer(path) {
    if (real.includes(path)) return ['/'];
    const parts = path.startsWith(base) && form.exec(path.slice(base.length));
    const n = parts ? read(...parts.slice(1)) : Number.NaN;
    if (!(Math.abs(n) <= reach)) return undefined;
    const grid = `<table><tr>${times(28 + (Math.abs(n) % 4), (day) => `<td>${day + 1}</td>`).join('')}</tr></table>`;
    const links = [base + write(n - 1), base + write(n + 1), ...(events.includes(n) ? [event(n)] : [])];
    return framed(`<h1>${title(n)}</h1>${grid}<p>${anchors(links)}</p>${extra(n, write(n))}`);
  }
  return { start: base + write(0), real, answer };
}

/** A list whose last page has a next one all the same. Beyond its end it is `empty`, shows the `last` page or the `first`. */
export function pagination(base, { pages, beyond, inPath = false, numbersOnly = false, size = 3, extra = () => '' }) {
  const at = (page) => (inPath ? `${base}/seite/${page}` : `${base}?von=${(page - 1) * size}`);
  const items = times(pages * size, (i) => `${base}-eintrag/${i + 1}`);
  function answer(path) {
    if (items.includes(path)) return numbersOnly ? framed(`<h1>Teil ${path.split('/').pop()}</h1>`, base) : ['/'];
    const number = Number(/\d+$/.exec(path)?.[0]);
    const page = inPath ? number : Math.floor(number / size) + 1;
    if (!(page >= 1) || !path.startsWith(at(1).slice(0, -1))) return undefined;
    const shown = page <= pages ? page : { empty: 0, last: pages, first: 1 }[beyond];
    const rows = (shown ? items.slice((shown - 1) * size, shown * size) : []).map((item) =>
      link(item, numbersOnly ? `Teil ${item.split('/').pop()}` : words(item).slice(0, 25)),
    );
    const next = link(at(page + 1), 'weiter');
    return framed(`<h1>Seite ${page}</h1>${shown ? list(rows) : '<p>Keine Einträge</p>'}<p>${next}</p>${extra(page)}`);
  }
  return { start: at(1), real: [...items, ...times(pages, (i) => at(i + 1))], answer };
}

const FACETS = ['farbe', 'form', 'marke', 'stoff', 'land'];
const VALUES = ['alfa', 'bravo', 'delta', 'echo', 'golf'];

/** A shop with five filters of five values each. Its front page shows only the first 30 of 100 products. */
export function shop(base, { numbers, inPath, swaps, sorted, inline, paged } = {}) {
  const values = numbers ? ['1', '2', '3', '4', '5'] : VALUES;
  const products = times(100, (i) => `${base}-ware/${i}`);
  const valueFor = (i, name) => values[Math.floor(i / (FACETS.indexOf(name) * 2 + 1)) % 5];
  function at(pairs) {
    const parts = (sorted ? pairs.toSorted() : pairs).map((pair) => pair.join(inPath ? '-' : '='));
    return inPath
      ? `${base}/${parts.map((part) => `${part}/`).join('')}`
      : [base, parts.join('&')].filter(Boolean).join('?');
  }
  function answer(path) {
    if (products.includes(path)) return ['/'];
    if (path !== base && !path.startsWith(base + (inPath ? '/' : '?'))) return undefined;
    const all = path
      .slice(base.length)
      .split(/[/?&]/)
      .filter(Boolean)
      .map((part) => part.split(/[=-]/));
    const chosen = all.filter(([name]) => name !== 'seite');
    const page = Number(all.find(([name]) => name === 'seite')?.[1] ?? 1);
    if (page > 3 || chosen.some(([, value]) => !values.includes(value))) return undefined;
    const matching = products.filter((_, i) => chosen.every(([name, value]) => valueFor(i, name) === value));
    const size = paged ? 10 : 30;
    const shown = matching.slice((page - 1) * size, page * size).map((item) => link(item, words(item).slice(0, 30)));
    const offered = FACETS.filter((name) => swaps || !chosen.some(([own]) => own === name));
    const filters = offered.flatMap((name) =>
      values.map((value) => link(at([...chosen.filter(([own]) => own !== name), [name, value]]), value)),
    );
    const next = paged && page < 3 ? link(at([...chosen, ['seite', page + 1]]), 'weiter') : '';
    const heading = `<h1>${matching.length} Treffer ${chosen.flat().join(' ')}</h1><p>Seite ${page}</p>`;
    return html(base, `${heading}${inline ? `<p>${shown.join(', ')}</p>` : list(shown)}${list(filters)}${next}`);
  }
  return { start: at([]), real: [at([]), ...products], answer };
}

/** A script that answers for any path below it, with relative links. `extra(path)` adds markup. */
export function bottomless(base, { hrefs = ['neu/', 'alt/'], extra = () => '' } = {}) {
  const answer = (path) =>
    path.startsWith(`${base}/`) ? html(base, `${extra(path)}<p>${anchors(hrefs)}</p>`) : undefined;
  return { start: `${base}/`, real: [`${base}/`], answer };
}

/** The routes of a site whose homepage links these parts. */
export function siteOf(...parts) {
  return {
    '/': parts.map(({ start }) => start),
    '*': (_, { url }) => parts.reduce((page, { answer }) => page ?? answer(url), undefined),
  };
}
