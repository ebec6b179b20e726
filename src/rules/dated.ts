/** Dates in addresses, as calendars and archives write them. */

const YEAR = String.raw`(?:1[89]|2[01])\d\d`;
const [MONTH, DAY] = ['(?:0[1-9]|1[0-2])', String.raw`(?:0[1-9]|[12]\d|3[01])`];

/** `20270304`, `202703`, `2027-03-04`, `2027/3`, `04.03.2027`, `2027/march`, or a time in seconds since 1970. */
const DATE = new RegExp(
  `(?<![a-z\\d])(?:${[
    `${YEAR}${MONTH}(?:${DAY}(?:\\d{6})?)?`,
    `${YEAR}(?:(?:[-/._]|%2F)\\d\\d?){1,2}(?:(?:[+T]|%20)\\d\\d(?:(?::|%3A)\\d\\d){1,2})?`,
    `\\d\\d?(?:[-/._]|%2F)\\d\\d?(?:[-/._]|%2F)${YEAR}`,
    `${YEAR}/[a-z]{3,10}(?=/?$)`,
    '(?<==)[12]\\d{7}00',
  ].join('|')})(?![a-z\\d])`,
  'gi',
);
/** `?month=3&year=2027`. A year alone is as likely an id. */
const YEAR_PARAMETER = new RegExp(`[?&;](?!\\w*(?:id|nr|no)=)\\w+=${YEAR}(?=[&;]|$)`, 'i');
const SMALL_NUMBER = /=[0-5]?\d(?=[&;]|$)/g;

/** A key with each of its dates replaced by `*`. */
export function withoutDates(key: string): string {
  const rest = key.replace(DATE, '*');
  const year = YEAR_PARAMETER.exec(rest)?.[0];
  if (!year || rest.search(SMALL_NUMBER) < 0) return rest;
  return rest.replace(year, year.replace(/\d{4}$/, '*')).replace(/([?&;](?!\w*id=)\w+)=[0-5]?\d(?=[&;]|$)/gi, '$1=*');
}

/** Whether an address has a date in its query, or its path ends in one. That of a post, `/2027/03/spring/`, has none. */
export function isDated(key: string): boolean {
  if (!/\d{4}/.test(key)) return false;
  const rest = withoutDates(key);
  return rest !== key && /\?.*\*|\*(?:\/|\/index)?(?:\.\w+)?(?:\?|$)/.test(rest);
}

/** Such an address may be all that its page shows. */
export const isQueryOrDate = (key: string): boolean => key.includes('?') || isDated(key);
