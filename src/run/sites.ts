import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import type { Summary } from '../summary.js';
import type { ReadySite } from './config.js';
import { crawlSite, type Hooks } from './crawl.js';

/** What became of one site of a config. `url` is its start URL, without credentials. */
export type SiteResult = { url: string } & (Summary | { outcome: 'failed'; error: string });

export interface SitesResult {
  /** The worst of the sites' outcomes. */
  outcome: SiteResult['outcome'];
  /** In the config's order. A run that was stopped lacks the sites that had not ended. */
  sites: SiteResult[];
}

export interface SitesHooks {
  /** Stops the sites that are running, and starts no more. */
  signal?: AbortSignal | undefined;
  /** Called as each site ends. */
  onResult?: ((result: SiteResult) => void) | undefined;
}

export interface PoolSettings extends SitesHooks, Pick<Hooks, 'onProgress'> {
  /** The most sites at once. */
  parallel: number;
}

export const failure = (url: string, error: unknown): SiteResult => ({
  url,
  outcome: 'failed',
  error: error instanceof Error ? error.message : String(error),
});

export function together(results: (SiteResult | undefined)[]): SitesResult {
  const sites = results.filter((result) => result !== undefined);
  const worst = (['failed', 'held', 'dry run'] as const).find((outcome) =>
    sites.some((site) => site.outcome === outcome),
  );
  return { outcome: worst ?? 'published', sites };
}

/**
 * Gives a function that crawls a site when its turn comes. It resolves to undefined if the signal stopped it.
 * Sites in folders of one host take turns, so that the host meets one crawler.
 */
export function sitePool(settings: PoolSettings): (site: ReadySite) => Promise<SiteResult | undefined> {
  const { parallel, signal, onResult, onProgress } = settings;
  if (signal) setMaxListeners(0, signal);
  const queue = new PQueue({ concurrency: parallel });
  const lastOnHost = new Map<string, Promise<unknown>>();

  async function crawl({ url, options }: ReadySite): Promise<SiteResult | undefined> {
    const result = await crawlSite(options, { signal, onProgress }).then(
      (summary) => ({ url, ...summary }),
      (error) => (signal?.aborted ? undefined : failure(url, error)),
    );
    if (result) onResult?.(result);
    return result;
  }

  return (site) => {
    const host = /^[^_]*(?:_\d+(?=_|$))?/.exec(site.name)?.[0] as string;
    const start = (): Promise<SiteResult | undefined> => queue.add(() => crawl(site));
    const turn = Promise.resolve(lastOnHost.get(host)).then(start, start);
    lastOnHost.set(host, turn);
    return turn;
  };
}

/** Crawls each site once. One site's failure is part of the result, and stops no other. */
export const crawlSites = async (sites: ReadySite[], settings: PoolSettings): Promise<SitesResult> =>
  together(await Promise.all(sites.map(sitePool(settings))));
