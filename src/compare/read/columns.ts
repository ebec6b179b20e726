/** Tells the columns of a table apart. Addresses show by their form, so that the export's language does not matter. */

const ADDRESS = /^(?:https?:\/\/[^\s/]|\/|www\.[\w.-]+$|(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?\/)/i;
const NUMBER = /^[\d\s.,'’%:/-]*\d[\s%]*$/;
/** A count is whole, so three digits after a separator are thousands in any country. */
const COUNT = /^(\d+|\d{1,3}(?:[\s.,'’]\d{2,3})*[\s.,'’]\d{3})(?:[.,]0{1,2})?$/;
const NO_COUNT = /^(?:|[-–—]|n\/?a|null)$/i;

/** The best measure of traffic first. */
const HITS = [
  /\bcli(?:cks?|cs?|ques)\b|\bkli[ck]|клик|クリック数|点击次数|點擊|클릭수|tıklama/,
  /views?\b|\bhits\b|aufrufe|ansichten|\bvues\b|vistas|visuali[sz]a|weergaven|wyświetlenia|odsłony|просмотр|表示回数|浏览/,
  /\b(?:sessions|visits|visitors|users|requests|count|sitzungen|besuche|visites|visitas|sesiones|sessões|sessioni)\b/,
];
const DERIVED = /%|\/|\b(?:per|pro|par|por|rate|avg|average|difference|change|event|depth)\b/;
const UNIQUE = /\b(?:uniq|eindeutig|einmalig)|únic/;
const HOST = /^host ?(?:name)?$/i;
const REFERRER = /referr?er|referring|verweis/;
/** Matomo's label is a shortened path, and the address stands in `Metadata: url` or `metadata_url`. */
const WHOLE_ADDRESS = /^m[eé]tad\S* ?:? url$/;

export const isAddress = (cell: string): boolean => ADDRESS.test(cell);

/** A row with words alone. */
export const isHeader = (row: string[]): boolean =>
  row.filter(Boolean).length > 1 && !row.some((cell) => NUMBER.test(cell) || isAddress(cell));

/** Undefined if the cell holds something else. */
export function countIn(cell: string): number | undefined {
  const digits = COUNT.exec(cell)?.[1]?.replace(/\D/g, '');
  return digits === undefined ? (NO_COUNT.test(cell) ? 0 : undefined) : Number(digits);
}

const wordsOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[\s_]+/g, ' ')
    .trim();

/** The column of hits: the one of that name, or else the best that the headings offer. -1 if there is none. */
export function hitsColumnOf(header: string[], name: string | undefined): number {
  const headings = header.map(wordsOf);
  if (name !== undefined) return headings.indexOf(wordsOf(name));
  // Search Console has the same order in every language: page, clicks, impressions, CTR, position.
  if (headings[3] === 'ctr' && headings.length === 5 && !headings.some((words) => HITS[0]?.test(words))) return 1;
  const candidates = HITS.flatMap((measure) => {
    const fitting = headings.filter((words) => measure.test(words) && !DERIVED.test(words));
    return fitting.find((words) => !UNIQUE.test(words)) ?? fitting;
  });
  return headings.indexOf(candidates[0] as string);
}

/** The column of addresses, as a row below the header shows it. -1 if that row has none. */
export function addressColumnOf(header: string[], row: string[]): number {
  if (!row.some(isAddress)) return -1;
  const headings = header.map(wordsOf);
  const named = headings.findIndex((words) => WHOLE_ADDRESS.test(words));
  const isPage = (words = ''): boolean => !REFERRER.test(words) && !HOST.test(words);
  return named >= 0 ? named : row.findIndex((cell, at) => isAddress(cell) && isPage(headings[at]));
}

export const hostColumnOf = (header: string[]): number => header.findIndex((name) => HOST.test(name));
