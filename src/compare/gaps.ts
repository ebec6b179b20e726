import { setImmediate as breathe } from 'node:timers/promises';
import { ASSET } from '../extract/script-address.js';
import { pathOf } from '../rules/url.js';
import type { Comparison } from './comparison.js';
import type { Tallied } from './tally.js';

/** What browsers and robots fetch without any page naming it, and further files that are no pages. */
const NO_PAGE = /^\/\.well-known\/|\.(?:webmanifest|rss|atom|otf|tiff?|mov|avi|m4[av]|m3u8|vtt|ics|tar|tgz|xsl)$/i;
/** An ASP.NET handler sends documents as often as pictures. */
const HANDLER = /\.ashx$/i;
const NO_PAGE_REASONS = new Set<unknown>(['asset', 'feed', 'sitemap']);
/** So that a signal, a timer or another request of the host is not kept waiting. */
const KEYS_AT_A_STRETCH = 100_000;

/** A log has every file that was served, and does not say what it was. */
function isNoPage({ key, reason, witness }: Tallied): boolean {
  if (witness !== 'log') return false;
  const path = pathOf(key);
  return NO_PAGE_REASONS.has(reason) || (ASSET.test(path) && !HANDLER.test(path)) || NO_PAGE.test(path);
}

export interface Gaps extends Pick<Comparison, 'counts' | 'reasons'> {
  /** The most visited first, and else by key. */
  missing: Tallied[];
  unvisited: string[];
}

interface Wanted {
  most: number;
  hasTraffic: boolean;
  matches(key: string): boolean;
  signal: AbortSignal | undefined;
}

/** What only the files have and what only the sitemap has, in no more memory than `most` of each take. */
export async function gapsIn(entries: Iterable<Tallied>, { most, hasTraffic, matches, signal }: Wanted): Promise<Gaps> {
  const counts = { listed: 0, missing: 0, unvisited: 0 };
  const reasons = new Map<string, Gaps['reasons'][number]>();
  const [missing, unvisited]: [Tallied[], string[]] = [[], []];
  let [floor, seen] = [-1, 0];

  function keepBest(): void {
    missing.sort((one, other) => other.hits - one.hits).splice(most);
    floor = missing[most - 1]?.hits ?? floor;
  }

  function addMissing(entry: Tallied): void {
    const reason = entry.reason ?? 'never seen';
    const sum = reasons.get(reason) ?? { reason, urls: 0, hits: 0 };
    if (sum.urls++ === 0) reasons.set(reason, sum);
    sum.hits += entry.hits;
    counts.missing++;
    if (entry.hits > floor && missing.push(entry) === most * 2) keepBest();
  }

  for (const entry of entries) {
    if (++seen % KEYS_AT_A_STRETCH === 0) await breathe().then(() => signal?.throwIfAborted());
    if (!matches(entry.key)) continue;
    if (entry.reason === null) {
      counts.listed++;
      const isVisited = hasTraffic ? entry.hits > 0 : entry.witness !== undefined;
      if (!isVisited && counts.unvisited++ < most) unvisited.push(entry.key);
    } else if (entry.witness && !isNoPage(entry)) addMissing(entry);
  }
  keepBest();
  const sums = [...reasons.values()].sort((one, other) => other.hits - one.hits || other.urls - one.urls);
  return { counts, reasons: sums, missing, unvisited };
}
