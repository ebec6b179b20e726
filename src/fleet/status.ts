import type { Job, Queue } from 'bullmq';
import { resultOf } from './dispatch.js';
import { withFleet } from './redis.js';

const PATIENCE_MS = 5_000;
const PAGE = 1_000;

export interface FleetSite {
  url: string;
  /** `retrying`: an attempt failed, and the next is to come. */
  state: 'idle' | 'waiting' | 'running' | 'retrying';
  /** Who runs it now. */
  worker: string | null;
  /** The last run that ended within three days. */
  last: { at: string; outcome: string; listed: number | null; message: string | null } | null;
  next: string | null;
}

export interface FleetStatus {
  redis: string;
  workers: string[];
  sites: FleetSite[];
}

const iso = (time: number): string => new Date(time).toISOString();

async function* crawlJobs(
  queue: Queue,
  type: 'completed' | 'failed' | 'waiting' | 'delayed' | 'active',
): AsyncGenerator<Job> {
  const total = await queue.getJobCountByTypes(type);
  for (let at = 0; at < total; at += PAGE)
    yield* (await queue.getJobs(type, at, at + PAGE - 1)).filter((job) => job?.name === 'crawl');
}

async function sitesOf(queue: Queue): Promise<FleetSite[]> {
  const sites = new Map<string, FleetSite>();
  const siteOf = ({ name, url }: { name: string; url: string }): FleetSite => {
    const site = sites.get(name) ?? { url: String(url), state: 'idle', worker: null, last: null, next: null };
    sites.set(name, site);
    return site;
  };
  for (const { template, next } of await queue.getJobSchedulers())
    if (template?.data?.job && next) siteOf(template.data.job).next = iso(next);
  for (const type of ['completed', 'failed'] as const) {
    for await (const job of crawlJobs(queue, type)) {
      const [site, result, at] = [siteOf(job.data), resultOf(job), iso(job.finishedOn ?? 0)];
      if (!result || (site.last && site.last.at > at)) continue;
      site.last =
        result.outcome === 'failed'
          ? { at, outcome: result.outcome, listed: null, message: result.error }
          : { at, outcome: result.outcome, listed: result.listed, message: result.held };
    }
  }
  for await (const job of crawlJobs(queue, 'waiting')) siteOf(job.data).state = 'waiting';
  for await (const job of crawlJobs(queue, 'delayed'))
    siteOf(job.data).state = job.attemptsMade > 0 ? 'retrying' : 'waiting';
  for await (const job of crawlJobs(queue, 'active'))
    Object.assign(siteOf(job.data), { state: 'running', worker: job.processedBy ?? null });
  return [...sites.values()].sort((one, other) => (one.url < other.url ? -1 : 1));
}

/** The workers, and every site that is scheduled, queued or has run lately. */
export const fleetStatus = (redis: string): Promise<FleetStatus> =>
  withFleet(
    { redis },
    async ({ queue, address }) => ({
      redis: address,
      workers: (await queue.getWorkers()).flatMap(({ rawname }) => rawname?.split(':w:')[1] ?? []).sort(),
      sites: await sitesOf(queue),
    }),
    PATIENCE_MS,
  );
