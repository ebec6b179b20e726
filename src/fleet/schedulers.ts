import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Queue } from 'bullmq';
import { type ConfigSite, readConfig } from '../run/config.js';
import { following } from './config-watch.js';
import { jobFor } from './job.js';
import { crawlJobOptions, unlessAborted, withFleet } from './redis.js';
import type { WorkerHooks } from './worker.js';

const CHECK_MS = 2_000;

type Hooks = Omit<WorkerHooks, 'onResult'>;

/** Makes the schedulers of `config`, which is the file's path, those of its sites. Other configs' are left alone. */
async function synchronise(queue: Queue, config: string, sites: ConfigSite[]): Promise<string> {
  const present = new Map((await queue.getJobSchedulers()).map((scheduler) => [scheduler.key, scheduler]));
  const timed = sites.flatMap((site) => (site.timetable ? [{ ...site.timetable, job: jobFor(site) }] : []));
  // The zone is fixed here, since each worker has its own.
  const localZone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  let changed = 0;
  for (const { schedule: pattern, timezone: tz = localZone, job } of timed) {
    const before = present.get(job.name);
    present.delete(job.name);
    const data = { config, job };
    if (before?.pattern === pattern && before.tz === tz && isDeepStrictEqual(before.template?.data, data)) continue;
    // Replacing a scheduler drops a run that is due and has not been taken.
    if (before?.next && before.next <= Date.now()) await queue.add('crawl', job, crawlJobOptions(job));
    const opts = { removeOnComplete: true, removeOnFail: true, attempts: 3 };
    await queue.upsertJobScheduler(job.name, { pattern, tz }, { name: 'due', data, opts });
    changed++;
  }
  const stale = [...present.values()].filter(({ template }) => template?.data?.config === config);
  for (const { key } of stale) await queue.removeJobScheduler(key);
  return `Sites with a schedule: ${timed.length} of ${sites.length} (${changed} added or changed, ${stale.length} removed)`;
}

/** Keeps BullMQ's job schedulers in step with a config file until the signal comes. They stay in Redis afterwards. */
export async function keepSchedulers(file: string, hooks: Hooks): Promise<void> {
  const { signal, onNote, onWarning } = hooks;
  const currentSites = following(file, () => readConfig(file), onWarning);
  async function keep(queue: Queue): Promise<never> {
    let last: { sites: ConfigSite[]; count: number } | undefined;
    for (; ; await sleep(CHECK_MS, undefined, { signal })) {
      const sites = currentSites();
      // The count falls when Redis has lost its data.
      if (last?.sites === sites && last.count === (await queue.getJobSchedulersCount())) continue;
      onNote(await synchronise(queue, resolve(file), sites));
      const untimed = sites.filter(({ timetable }) => !timetable);
      for (const { url } of untimed) onWarning(`${url} has no schedule, and will not be crawled.`);
      if (sites.some((site) => jobFor(site).withheld.length > 0))
        onNote('This config has secrets or commands, which jobs do not carry. Give the workers --config.');
      last = { sites, count: await queue.getJobSchedulersCount() };
    }
  }
  await withFleet(hooks, ({ queue }) => unlessAborted(keep(queue), signal)).catch((error) => {
    if (!signal.aborted) throw error;
  });
}
