import { setMaxListeners } from 'node:events';
import type { Options } from '../config/schema.js';
import { type Arrival, arrive } from '../crawl/arrive.js';
import type { Context } from '../crawl/context.js';
import { ErrorPages } from '../crawl/error-pages.js';
import { Fetcher } from '../crawl/fetcher.js';
import { validators } from '../crawl/served.js';
import { stampOf, walkSettings } from '../crawl/stamp.js';
import { parseStart, rootsOf, type Start, userHeaders } from '../crawl/start.js';
import { walk } from '../crawl/walk.js';
import { CrawlmapError } from '../errors.js';
import { PooledReader } from '../extract/pool.js';
import type { Facts, Progress, Summary } from '../model.js';
import { Client, Identity } from '../net/client.js';
import { Http } from '../net/http.js';
import { Throttle } from '../net/throttle.js';
import { layoutFor } from '../output/indexes.js';
import { runAfterPublish, tellIndexNow, tellWebhook } from '../output/notify.js';
import { Admission } from '../rules/admission.js';
import { siteName } from '../rules/scope.js';
import { Sessions } from '../rules/sessions.js';
import { folderOf, keyOf } from '../rules/url.js';
import { settle } from '../settle/settle.js';
import { Notices } from '../store/notices.js';
import { Pages } from '../store/pages.js';
import { Trouble } from '../store/trouble.js';
import { Urls } from '../store/urls.js';
import { type Ending, recordFailure, recordSummary } from './aftermath.js';
import { baselineOf } from './baseline.js';
import { conclude } from './conclude.js';
import { openRun, tidy } from './ledger.js';
import { type Tenure, type Workspace, withWorkspace } from './workspace.js';

export interface Hooks extends Tenure {
  /** Stops the run, which then publishes nothing and rejects with the signal's reason. The next run goes on from there. */
  signal?: AbortSignal | undefined;
  /** Called when the phase changes, and at most ten times a second while crawling. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** What lasts for one run, from before the first request. */
interface Job extends Pick<Context, 'options' | 'client' | 'signal' | 'budget' | 'stop'> {
  start: Start;
  http: Http;
  workspace: Workspace;
  urls: Urls;
  report(progress: Partial<Progress>): void;
  ledger: Ending;
  /** Called when the run ends, however it ends. */
  closers: (() => Promise<void>)[];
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

async function findSite({
  workspace,
  start,
  client,
  options,
  urls,
}: Job): Promise<Arrival & { known: Facts | undefined }> {
  const published = workspace.publications.get('current')?.pagesRun;
  const known = published ? workspace.runs.factsOf(published) : undefined;
  const pages = new Pages(workspace.db, published ?? 0);
  const validatorsFor = (key: string): Record<string, string> | undefined => {
    const page = pages.get(urls.find(key) ?? 0);
    // A 304 shows neither where a refresh leads, nor always the cookie that the other pages may need back.
    const needsBody = page?.content?.declared.refresh !== undefined || page?.served.setsCookie;
    return needsBody ? undefined : validators(page, stampOf(options));
  };
  return { ...(await arrive(start, { client, options, facts: known, validatorsFor })), known };
}

/** One site, from its start URL to its published files. */
async function crawlAndPublish(job: Job): Promise<Summary> {
  const { workspace, options, client, urls, ledger, report } = job;
  const { db, runs, warnings } = workspace;
  const began = performance.now();
  report({ phase: 'starting' });
  const isRendered = options.render || options.renderOnly.length > 0;
  const rendererFor = isRendered ? await (await import('../crawl/render/start.js')).startBrowser(job) : undefined;
  const { site, home, robots, replies, known } = await findSite(job);
  const layout = layoutFor(options, site.publicBase);
  const { run, isResumed } = openRun(
    workspace,
    site.publicBase,
    walkSettings(options, site.origin, client.user.headers),
  );
  Object.assign(ledger, { run: run.id, isWalking: true });
  tidy(workspace, run.id);
  const baseline = await baselineOf(workspace, urls, site, layout.sitemapUrl);

  const { exclude, unlisted, allow } = options;
  const { sessions = [], cuts = [], templates = [], errorPages = [] } = known ?? {};
  const facts: Facts = {
    site,
    home,
    robots,
    patterns: { exclude, unlisted, allow },
    sessions,
    cuts,
    templates,
    errorPages,
  };
  const context: Context = {
    ...job,
    ...baseline,
    db,
    site,
    facts,
    admission: new Admission(facts),
    sessions: new Sessions(sessions, (key) => context.admission.isAllowed(key)),
    pages: new Pages(db, run.id),
    trouble: new Trouble(db),
    startedAt: run.startedAt,
    warn: (message) => void warnings.push(message),
  };
  const { images, videos, news } = options;
  const reader = new PooledReader({ site, images, videos, news });
  job.closers.push(() => reader.close());
  const fetcher = new Fetcher(client, site, reader, rendererFor?.(context));
  const plan = {
    fetcher,
    errorPages: new ErrorPages(context, fetcher),
    given: replies,
    roots: rootsOf(context, job.start),
    isResumed,
    report,
  };

  report({ phase: 'crawling' });
  await walk(context, plan);
  urls.forget();
  void reader.close();
  report({ phase: 'deciding' });
  await settle(context, plan);
  runs.save(run.id, 'facts', facts);
  ledger.isWalking = false;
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
  const warning = summary.publication && (await tellIndexNow(options, new Notices(db), site, layout.sitemapUrl));
  if (warning) warnings.push(warning);
  await recordSummary(workspace, run.id, summary, baseline.before?.run);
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
  let summary: Summary;
  try {
    summary = await withWorkspace(
      siteName(start.url),
      options,
      (workspace) => crawlIn(workspace, start, options, hooks),
      hooks,
    );
  } catch (error) {
    const warning = hooks.signal?.aborted
      ? undefined
      : await tellWebhook(options, start.url.href, 'failed', String((error as Error)?.message));
    throw warning && error instanceof CrawlmapError
      ? new CrawlmapError(error.kind, `${error.message}\n${warning}`, { cause: error })
      : error;
  }
  const problem = await runAfterPublish(options, summary, hooks.signal);
  const trouble = summary.held ?? problem;
  const untold =
    trouble === undefined
      ? undefined
      : await tellWebhook(options, summary.site, summary.held ? 'held' : 'failed', trouble);
  summary.warnings.push(...[problem, untold].filter((warning) => warning !== undefined));
  return summary;
}
