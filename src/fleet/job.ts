import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { check } from '../config/check.js';
import type { WorkerSecrets } from '../config/many.js';
import { isFolderPath } from '../config/place.js';
import { crawlSchema, type Options } from '../config/schema.js';
import { SECRET_OPTIONS } from '../config/variables.js';
import { CrawlmapError } from '../errors.js';
import { refuseTornLogin, withoutLogin } from '../rules/login.js';
import type { ConfigSite, ReadySite } from '../run/config.js';

/** What is secret, says where a secret goes, or names a program. A job holds none of these. */
const PRIVATE = new Set<string>([...SECRET_OPTIONS, 'afterPublish', 'browser']);

/** Without these a crawl publishes the same files, so their lack is a warning. The lack of any other fails the site. */
const DISPENSABLE = new Set(['webhook', 'afterPublish', 'browser', 'indexnowUrl']);

const FOR_ONE_RUN = ['dryRun', 'force'] as const;

const CREDENTIALS = 'url credentials';

const jobSchema = z.strictObject({
  /** The site's name in storage. */
  name: z.string(),
  /** Without credentials. */
  url: z.string(),
  settings: z.record(
    z.string().refine((key) => !PRIVATE.has(key) && key !== 'url'),
    z.unknown(),
  ),
  /** The names of what the config gives and the job leaves out. */
  withheld: z.array(z.string()),
});

/** One site's run, as it stands in Redis. */
export type SiteJob = z.output<typeof jobSchema>;

/** A password in one of these has no effect, but an address may have been pasted with it. */
const ADDRESSES = new Set(['seed', 'publicUrl', 'sitemapUrl', 'includeSitemap']);

function withoutCredentials(value: unknown, name: string): unknown {
  if (Array.isArray(value)) return value.map((one) => withoutCredentials(one, name));
  refuseTornLogin(String(value), name);
  return withoutLogin(String(value));
}

export function jobFor({ name, url, settings: { url: given, ...rest } }: ConfigSite): SiteJob {
  const job: SiteJob = { name, url, settings: {}, withheld: given === url ? [] : [CREDENTIALS] };
  for (const [key, value] of Object.entries(rest)) {
    if (!PRIVATE.has(key))
      job.settings[key] = ADDRESSES.has(key) ? withoutCredentials(value, `The ${key} of ${url}`) : value;
    else if (String(value) !== '') job.withheld.push(key);
  }
  return job;
}

/** Anybody who can write to Redis can write a job, so it is checked like any input. */
export function readJob(data: unknown): SiteJob {
  const { data: job } = jobSchema.safeParse(data);
  if (job) return job;
  throw new CrawlmapError('failed', 'This job was not made by this release of crawlmap, and is refused.');
}

/** What a worker brings to each job. */
export interface Equipment {
  own: WorkerSecrets;
  /** The sites of its own config, by name. */
  sites: Map<string, ReadySite> | undefined;
}

/**
 * The options with which a worker runs a job. A site's secrets come with all its other options from the worker's own
 * config, so nothing in a job can steer where they go.
 */
export function equip(job: SiteJob, { own, sites }: Equipment): { options: Options; warnings: string[] } {
  const site = sites?.get(job.name);
  if (sites && !site)
    throw new CrawlmapError('failed', "This site is not in the worker's --config. Give every worker the current file.");
  if (!site && isFolderPath(job.url))
    throw new CrawlmapError('failed', 'A worker reads a built folder only if its own --config names it.');
  const options = { ...own, ...(site?.options ?? check(crawlSchema, { ...job.settings, url: job.url })) };
  // `crawlmap run` gives these for one run, whatever the config says.
  for (const key of FOR_ONE_RUN) if (job.settings[key] === true) options[key] = true;
  const known = site && jobFor(site);
  const lacking = job.withheld.filter((key) => !known?.withheld.includes(key) && !Object.hasOwn(own, key));
  const wayOut = site
    ? 'Give every worker the current config.'
    : 'Start the workers with --config and this config file.';
  const needed = lacking.filter((key) => !DISPENSABLE.has(key));
  if (needed.length > 0) {
    throw new CrawlmapError(
      'failed',
      `The site was not crawled, since the worker lacks its ${needed.join(' and ')}, and jobs carry no secrets. ${wayOut}`,
    );
  }
  const warnings = lacking.map((key) => `${key} was left out, since jobs carry no secrets and no commands. ${wayOut}`);
  // Paths depend on where each machine has the file.
  const differing = Object.keys({ ...known?.settings, ...job.settings }).filter(
    (key) =>
      known &&
      !['out', 'storage', ...FOR_ONE_RUN].includes(key) &&
      !isDeepStrictEqual(known.settings[key], job.settings[key]),
  );
  if (differing.length > 0) warnings.push(`The worker's config differs in ${differing.join(', ')}, and it counts.`);
  return { options, warnings };
}
