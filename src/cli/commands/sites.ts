import type { Command } from 'commander';
import { z } from 'zod';
import { parallelShape, runSchema } from '../../config/many.js';
import { CrawlmapError } from '../../errors.js';
import type { ConfigSite, Overrides } from '../../run/config.js';
import { refuseBadSelectors } from '../../run/preflight.js';
import type { SiteResult, SitesResult } from '../../run/sites.js';
import { exitCodeOfRuns, type Interrupted, untilInterrupted } from '../exit.js';
import { addOptions, addOutputFlags, checkOptions, type OutputFlags } from '../options.js';
import { progressLine } from '../progress.js';
import { type RedisFlag, redisAddress, redisOption } from '../redis-option.js';
import { log, showSite, showSites } from '../site-results.js';
import { complain } from '../terminal.js';

// A site that takes hours must not keep the others from their times.
const scheduleSchema = z.strictObject(parallelShape(4));

type Flags = OutputFlags & RedisFlag;

/** Refuses the file before any site is crawled. */
async function readSites(file: string, overrides: Overrides): Promise<ConfigSite[]> {
  const { chooseSites, readConfig } = await import('../../run/config.js');
  const sites = chooseSites(file, readConfig(file), overrides);
  for (const { settings, where } of sites)
    await refuseBadSelectors(settings.ignore ?? [], `${file}: ${where('ignore')}`);
  return sites;
}

async function run(file: string, { json, quiet, redis: flag, ...given }: Flags): Promise<void> {
  const { parallel, ...overrides } = checkOptions(runSchema, given);
  const redis = flag === undefined ? undefined : redisAddress(flag);
  const signal = untilInterrupted();
  const line = quiet || parallel > 1 ? undefined : progressLine();
  const onResult = (site: SiteResult): void => {
    line?.clear();
    showSite(site, file, { json, quiet });
  };
  const chosen = await readSites(file, overrides);
  let total: number;
  let result: SitesResult;
  if (redis === undefined) {
    const sites = (await import('../../run/config.js')).loadConfig(file, process.env, chosen);
    const { crawlSites } = await import('../../run/sites.js');
    [total, result] = [sites.length, await crawlSites(sites, { parallel, signal, onResult, onProgress: line?.show })];
  } else {
    const { dispatch } = await import('../../fleet/dispatch.js');
    const onWarning = (message: string): void => complain(`Warning: ${message}`);
    [total, result] = [chosen.length, await dispatch(chosen, { redis, signal, onResult, onWarning })];
  }
  line?.clear();
  const left = total - result.sites.length;
  showSites(left > 0 ? { ...result, outcome: 'failed' } : result, { json, quiet });
  if (left > 0)
    complain(`crawlmap: Interrupted, with ${left} of ${total} sites not finished.${redis ? ' Their jobs go on.' : ''}`);
  process.exitCode = left > 0 ? (signal.reason as Interrupted).exitCode : exitCodeOfRuns(result.sites);
}

async function schedule(file: string, { json, quiet, redis, ...given }: Flags): Promise<void> {
  const { parallel } = checkOptions(scheduleSchema, given);
  const signal = untilInterrupted();
  const output = log({ json, quiet });
  if (redis !== undefined) {
    const hooks = { redis: redisAddress(redis), signal, ...output };
    await (await import('../../fleet/schedulers.js')).keepSchedulers(file, hooks);
    output.onNote('Stopped. The schedules stay in Redis, and the workers keep to them.');
    return;
  }
  const all = await readSites(file, { only: [], force: false, dryRun: false });
  const sites = (await import('../../run/config.js')).loadConfig(file, process.env, all);
  const untimed = sites.filter(({ timetable }) => !timetable);
  if (untimed.length === sites.length)
    throw new CrawlmapError('usage', `${file}: no site has a schedule. Add one, such as "schedule": "0 3 * * *".`);
  for (const { url } of untimed) output.onWarning(`${url} has no schedule, and will not be crawled.`);
  await (await import('../../fleet/schedule.js')).keepSchedule(sites, { parallel, signal, ...output });
  output.onNote('Stopped.');
}

/** The commands that take a config file. */
export function register(program: Command): void {
  const commands = [
    ['run', 'crawl the sites of a config file once', runSchema, run],
    ['schedule', 'stay up and crawl each site on its cron schedule', scheduleSchema, schedule],
  ] as const;
  for (const [name, description, schema, action] of commands) {
    const command = program.command(name).description(description).argument('<config>', 'a JSON file');
    command.addOption(redisOption('leave the crawling to the workers of this Redis').conflicts('parallel'));
    addOutputFlags(addOptions(command, schema.shape)).action(action);
  }
}
