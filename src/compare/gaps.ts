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

/** Counts entries, and keeps the most visited. */
class Ranking {
  count = 0;
  readonly #kept: Tallied[] = [];
  readonly #most: number;
  #floor = -1;

  constructor(most: number) {
    this.#most = most;
  }

  add(entry: Tallied): void {
    this.count++;
    if (entry.hits <= this.#floor) return;
    // A slice would keep alive all of the text that it was cut from.
    entry.key = Buffer.from(entry.key).toString();
    if (this.#kept.push(entry) === this.#most * 2) this.#floor = this.best().at(-1)?.hits as number;
  }

  best(): Tallied[] {
    this.#kept.sort((one, other) => other.hits - one.hits || (one.key < other.key ? -1 : 1)).splice(this.#most);
    return this.#kept;
  }
}

/** What only the files have and what only the sitemap has, in no more memory than `most` of each take. */
export async function gapsIn(buckets: Iterable<Iterable<Tallied>>, wanted: Wanted): Promise<Gaps> {
  const { most, hasTraffic, matches, signal } = wanted;
  const reasons = new Map<string, Gaps['reasons'][number]>();
  const [missing, unvisited] = [new Ranking(most), new Ranking(most)];
  let listed = 0;

  function take(entry: Tallied): void {
    if (entry.reason === null) {
      listed++;
      if (hasTraffic ? entry.hits === 0 : entry.witness === undefined) unvisited.add(entry);
    } else if (entry.witness && !isNoPage(entry)) {
      const reason = entry.reason ?? 'never seen';
      const sum = reasons.get(reason) ?? { reason, urls: 0, hits: 0 };
      if (sum.urls++ === 0) reasons.set(reason, sum);
      sum.hits += entry.hits;
      missing.add(entry);
    }
  }

  for (const entries of buckets) {
    // So that a signal, or other work of the host, is not kept waiting.
    await breathe();
    signal?.throwIfAborted();
    for (const entry of entries) if (matches(entry.key)) take(entry);
  }
  return {
    counts: { listed, missing: missing.count, unvisited: unvisited.count },
    reasons: [...reasons.values()].sort((one, other) => other.hits - one.hits || other.urls - one.urls),
    missing: missing.best(),
    unvisited: unvisited.best().map(({ key }) => key),
  };
}
