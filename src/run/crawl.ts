import { setMaxListeners } from 'node:events';
import type { Options } from '../config/schema.js';
import { parseStart, type Start, userHeaders } from '../crawl/start.js';
import { Client, Identity } from '../net/client.js';
import { Http } from '../net/http.js';
import { Throttle } from '../net/throttle.js';
import { siteName } from '../rules/scope.js';
import { folderOf, keyOf } from '../rules/url.js';
import { Urls } from '../store/urls.js';
import type { Progress, Summary } from '../summary.js';
import { recordFailure, recordSummary } from './aftermath.js';
import { conclude } from './conclude.js';
import { explore, type Job } from './explore.js';
import { tellChanges, withTelling } from './telling.js';
import { type Tenure, type Workspace, withWorkspace } from './workspace.js';

export interface Hooks extends Tenure {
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

/** One site, from its start URL to its published files. */
async function crawlAndPublish(job: Job): Promise<Summary> {
  const { workspace, options, client, report } = job;
  const { warnings } = workspace;
  const began = performance.now();
  report({ phase: 'starting' });
  const { context, layout, baseline, isResumed } = await explore(job);
  const { site, pages } = context;
  report({ phase: 'publishing' });
  const conclusion = await conclude(context, workspace, layout, baseline);

  const seconds = Math.round(performance.now() - began) / 1000;
  const summary: Summary = {
    site: site.publicBase,
    ...conclusion,
    warnings,
    report: null,
    resumed: isResumed,
    requests: client.throttle.requests,
    seconds,
  };
  await tellChanges(workspace, options, summary);
  await recordSummary(workspace, pages.run, summary, baseline.before?.run);
  return summary;
}

async function crawlIn(workspace: Workspace, start: Start, options: Options, hooks: Hooks): Promise<Summary> {
  const stopper = new AbortController();
  const signal = hooks.signal ? AbortSignal.any([hooks.signal, stopper.signal]) : stopper.signal;
  setMaxListeners(0, signal);
  const user = new Identity(userHeaders(options, start));
  const http = new Http({ ...options, signal });
  const throttle = new Throttle(options.concurrency);
  const job: Job = {
    start,
    http,
    options,
    workspace,
    signal,
    budget: options.timeBudget ? AbortSignal.timeout(Math.ceil(options.timeBudget * 1000)) : undefined,
    stop: () => stopper.abort(),
    client: new Client(http, throttle, user, signal),
    urls: new Urls(workspace.db),
    report: reporter(hooks.onProgress, throttle),
    closers: [() => http.close()],
    ledger: { site: start.url.origin + folderOf(keyOf(start.url)) },
  };
  try {
    return await crawlAndPublish(job);
  } catch (error) {
    await recordFailure(workspace, job.ledger, error, hooks.signal?.aborted === true);
    throw error;
  } finally {
    job.stop();
    await Promise.all(job.closers.map((close) => close()));
  }
}

/** Crawls one site, publishes unless the guard objects, and tells whoever is to be told. */
export async function crawlSite(options: Options, hooks: Hooks = {}): Promise<Summary> {
  hooks.signal?.throwIfAborted();
  const start = parseStart(options.url);
  return withTelling(start.url, options, hooks, () =>
    withWorkspace(siteName(start.url), options, (workspace) => crawlIn(workspace, start, options, hooks), hooks),
  );
}
