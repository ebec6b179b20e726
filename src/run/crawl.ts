import { setMaxListeners } from 'node:events';
import type { EntryHooks } from '../config/entry.js';
import type { Options } from '../config/schema.js';
import { userHeaders } from '../crawl/start.js';
import { CrawlmapError } from '../errors.js';
import { Client, Identity } from '../net/client.js';
import { Http } from '../net/http.js';
import { Throttle } from '../net/throttle.js';
import { siteName } from '../rules/scope.js';
import { folderOf, keyOf } from '../rules/url.js';
import { Urls } from '../store/urls.js';
import type { Progress, Summary } from '../summary.js';
import { recordFailure, recordSummary, recordUndeployed } from './aftermath.js';
import { conclude } from './conclude.js';
import { explore, type Job } from './explore.js';
import { askIfLive, linesMissingFrom } from './live.js';
import { refuseBadSelectors, strayOutWarnings } from './preflight.js';
import { lastSummary, repeatsAmong } from './repeats.js';
import { robotsAmender, type Source, sourceOf } from './source.js';
import { tellChanges, withTelling } from './telling.js';
import { type Lease, type Workspace, withWorkspace } from './workspace.js';

export interface Hooks extends Lease {
  /** Stops the run, which then publishes nothing and rejects with the signal's reason. The next run goes on from there. */
  signal?: AbortSignal | undefined;
  /** Called when the phase changes, and at most ten times a second while crawling. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

function reporter(onProgress: Hooks['onProgress'], throttle: Throttle): Job['report'] {
  const progress: Progress = { phase: 'starting', done: 0, queued: 0, requests: 0 };
  let reportedAt = 0;
  return (update) => {
    if (!onProgress) return;
    Object.assign(progress, update);
    if (!update.phase && performance.now() - reportedAt < 100) return;
    reportedAt = performance.now();
    onProgress({ ...progress, requests: throttle.requests });
  };
}

interface Crawled {
  run: number;
  summary: Summary;
}

/** One site, from its start URL to its published files. */
async function crawlAndPublish(job: Job, hooks: EntryHooks): Promise<Crawled> {
  const { workspace, options, client, files, report } = job;
  const { warnings } = workspace;
  const began = performance.now();
  const last = lastSummary(workspace.runs);
  report({ phase: 'starting' });
  const { context, layout, baseline, isResumed } = await explore(job);
  const { site, pages, facts } = context;
  const wasLive = files ? null : await askIfLive(context, workspace, last);
  report({ phase: 'publishing' });
  const conclusion = await conclude(context, workspace, layout, baseline, hooks);
  for (const failing of files ? conclusion.failedOn : []) {
    const found = failing.referrer && files?.find(failing.referrer.slice(site.origin.length), site.folder);
    if (found && found !== 'unslashed') failing.file = found.file;
  }

  const seconds = Math.round(performance.now() - began) / 1000;
  const summary: Summary = {
    site: site.publicBase,
    folder: files?.root ?? null,
    ...conclusion,
    kinds: { count: 0, first: [] },
    doubts: 0,
    warnings,
    alarms: [],
    repeatedWarnings: [],
    wasLive,
    robotsMissing: linesMissingFrom(facts.robots, conclusion.publication?.robotsLines ?? []),
    afterPublishError: null,
    report: null,
    resumed: isResumed,
    requests: client.throttle.requests,
    seconds,
  };
  await tellChanges(workspace, options, summary);
  summary.repeatedWarnings = repeatsAmong(warnings, last?.warnings ?? []);
  await recordSummary(workspace, pages.run, summary, baseline.before?.run);
  return { run: pages.run, summary };
}

async function crawlIn(workspace: Workspace, source: Source, hooks: Hooks & EntryHooks): Promise<Crawled> {
  const { start, files, options } = source;
  const stopper = new AbortController();
  const signal = hooks.signal ? AbortSignal.any([hooks.signal, stopper.signal]) : stopper.signal;
  setMaxListeners(0, signal);
  const user = new Identity(userHeaders(options, start));
  const http = files
    ? new (await import('./folder/host.js')).FolderHost(files, start.url, { ...options, signal })
    : new Http({ ...options, signal });
  const throttle = new Throttle(options.concurrency);
  const job: Job = {
    start,
    files,
    http,
    options,
    workspace,
    signal,
    budget: options.timeBudget ? AbortSignal.timeout(Math.ceil(options.timeBudget * 1000)) : undefined,
    stop: () => stopper.abort(),
    client: Object.assign(new Client(http, throttle, user, signal), {
      amendRobots: robotsAmender(source, workspace.warnings),
    }),
    urls: new Urls(workspace.db),
    report: reporter(hooks.onProgress, throttle),
    closers: [() => http.close()],
    ledger: { site: start.url.origin + folderOf(keyOf(start.url)) },
  };
  try {
    return await crawlAndPublish(job, hooks);
  } catch (error) {
    await recordFailure(workspace, job.ledger, error, hooks.signal?.aborted === true);
    throw error;
  } finally {
    job.stop();
    await Promise.all(job.closers.map((close) => close()));
  }
}

/** Crawls one site, publishes unless the guard objects, and tells whoever is to be told. */
export async function crawlSite(given: Options, hooks: Hooks & EntryHooks = {}): Promise<Summary> {
  hooks.signal?.throwIfAborted();
  const source = await sourceOf(given);
  const { start, options } = source;
  await refuseBadSelectors(options.ignore);
  const inWorkspace = <Result>(work: (workspace: Workspace) => Promise<Result>): Promise<Result> =>
    withWorkspace(siteName(start.url), options, work, hooks);
  let run = 0;
  const summary = await withTelling(start.url, options, hooks, async () => {
    const warnings = [...source.warnings, ...strayOutWarnings(options)];
    const crawled = await inWorkspace((workspace) => {
      workspace.warnings.push(...warnings);
      return crawlIn(workspace, source, hooks);
    });
    run = crawled.run;
    return crawled.summary;
  });
  if (summary.afterPublishError)
    await inWorkspace((workspace) => recordUndeployed(workspace, run, summary)).catch((error) => {
      // Another run has the site by now, and will tell its own story.
      if (!(error instanceof CrawlmapError)) throw error;
    });
  return summary;
}
