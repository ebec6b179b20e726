import type { LastmodSource, Page } from '../../model.js';
import { SAME_MOMENT_MS } from '../../rules/clock.js';

export type Dated = Pick<Page, 'lastmod' | 'lastmodSource'>;

/** Earlier dates are a zero or a default, not an edit. */
const FIRST_WEB_PAGE = Date.UTC(1990, 0, 1);

/** A date, unless it is the time of the request, in the future, or no date at all. */
export function believable(date: number | undefined, now: number): number | undefined {
  return date !== undefined && date >= FIRST_WEB_PAGE && date < now - SAME_MOMENT_MS ? date - (date % 1000) : undefined;
}

const BEST_FIRST = ['page', 'feed', 'header'] as const satisfies LastmodSource[];
export type Dates = Record<(typeof BEST_FIRST)[number], number | undefined>;

export function firstLastmod(dates: Dates): Dated {
  const source = BEST_FIRST.find((name) => dates[name] !== undefined);
  return source ? { lastmod: dates[source] as number, lastmodSource: source } : { lastmod: null, lastmodSource: null };
}

/** The date of a change: the best of the dates that are news, else the time of the crawl. */
export function movedLastmod(dates: Dates, before: Dates, lastmod: number | null, crawledAt: number): Dated {
  const isNews = (name: keyof Dates): boolean => dates[name] !== before[name] && (dates[name] ?? 0) > (lastmod ?? 0);
  const source = BEST_FIRST.find(isNews);
  if (source) return { lastmod: dates[source] as number, lastmodSource: source };
  return { lastmod: Math.max(crawledAt - (crawledAt % 1000), (lastmod ?? 0) + 1000), lastmodSource: 'crawl' };
}
