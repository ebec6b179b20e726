import { type Arrival, arrive } from '../crawl/arrive.js';
import { OpeningFetcher } from '../crawl/closed-staging.js';
import { Fetcher } from '../crawl/fetcher.js';
import { validators } from '../crawl/served.js';
import { settle } from '../crawl/settle.js';
import { unnamedRoots } from '../crawl/sources.js';
import { stampOf, walkSettings } from '../crawl/stamp.js';
import { rootsOf, type Start } from '../crawl/start.js';
import { walk } from '../crawl/walk.js';
import { PooledReader } from '../extract/pool.js';
import { Admission } from '../judge/admission.js';
import type { Context } from '../judge/context.js';
import { Excerpts } from '../judge/lastmod/excerpts.js';
import { Marks } from '../judge/marks.js';
import { probeOf } from '../judge/probe.js';
import { Sessions } from '../judge/sessions/tokens.js';
import { SiteModel } from '../judge/site/model.js';
import type { Facts } from '../model.js';
import type { Http } from '../net/http.js';
import { layoutFor } from '../output/indexes.js';
import { checkpointAside } from '../store/checkpoint.js';
import { Pages } from '../store/pages.js';
import type { IndexLayout } from '../store/publications.js';
import { Trouble } from '../store/trouble.js';
import type { Urls } from '../store/urls.js';
import type { Progress } from '../summary.js';
import { type Ending, recordStart } from './aftermath.js';
import type { Baseline } from './baseline.js';
import { baselineOf } from './baseline.js';
import { excuseOwnFiles } from './fail-on.js';
import type { SiteFiles } from './folder/files.js';
import { openRun, tidy } from './ledger.js';
import { warnOfDeadSeeds } from './seeds.js';
import type { Workspace } from './workspace.js';

/** What lasts for one run, from before the first request. */
export interface Job extends Pick<Context, 'options' | 'client' | 'signal' | 'stop'> {
  budget: AbortSignal | undefined;
  start: Start;
  /** Of the folder that `http` answers from. */
  files: SiteFiles | undefined;
  http: Http;
  workspace: Workspace;
  urls: Urls;
  report(progress: Partial<Progress>): void;
  ledger: Ending;
  /** Called when the run ends, however it ends. */
  closers: (() => Promise<void>)[];
}

/** A run whose pages are all recorded and judged. */
export interface Explored {
  context: Context;
  layout: IndexLayout;
  baseline: Baseline;
  isResumed: boolean;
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

/** Walks one site from its start URL, and decides what is listed. */
export async function explore(job: Job): Promise<Explored> {
  const { workspace, options, client, urls, files, ledger, report } = job;
  const { db, runs, warnings } = workspace;
  const isRendered = options.render || options.renderOnly.length > 0;
  const rendererFor = isRendered ? await (await import('../crawl/render/start.js')).startBrowser(job) : undefined;
  const { site, home, robots, replies, known } = await findSite(job);
  if (options.alias.length > 0) site.otherHosts = options.alias;
  const layout = layoutFor(options, site.publicBase);
  const { run, isResumed } = openRun(
    workspace,
    site.publicBase,
    // The next build is another site, so a folder's run is never resumed.
    files ? crypto.randomUUID() : walkSettings(options, site.origin, client.user.headers),
  );
  Object.assign(ledger, { run: run.id, isWalking: true });
  await recordStart(workspace, site.publicBase);
  tidy(workspace, run.id);
  const baseline = await baselineOf(workspace, urls, site, layout.sitemapUrl);

  const { exclude, unlisted, allow, include, dropParam } = options;
  const { sessions = [], errorPages = [], model, unasked } = known ?? {};
  const facts: Facts = {
    site,
    home,
    robots,
    patterns: { exclude, unlisted, allow, include, dropParam },
    sessions,
    unasked,
    ...(model && { model }),
    errorPages,
  };
  const context: Context = {
    ...job,
    ...baseline,
    db,
    site,
    facts,
    admission: new Admission(facts, files !== undefined),
    sessions: new Sessions(sessions, (key) => context.admission.isAllowed(key), dropParam),
    model: new SiteModel(model, urls),
    marks: new Marks(),
    stamp: stampOf(options),
    budget: job.budget ? AbortSignal.any([job.budget, client.walled]) : client.walled,
    pages: new Pages(db, run.id),
    trouble: new Trouble(db),
    startedAt: run.startedAt,
    warn: (message) => void warnings.push(message),
  };
  const { images, videos, news, ignore } = options;
  const reader = new PooledReader({ site, images, videos, news, ignore });
  job.closers.push(() => reader.close());
  const fetcher = new (options.closedStaging ? OpeningFetcher : Fetcher)(client, site, reader, rendererFor?.(context));
  for (const means of fetcher instanceof OpeningFetcher ? await fetcher.learnClosure(home) : [])
    context.warn(
      `The homepage is noindex by ${means}, which --closed-staging has passed over on every page. Open the site at the launch.`,
    );
  // No number of clicks leads to an orphan.
  const unlinked =
    files && options.maxDepth === undefined ? (await import('./folder/addresses.js')).pageKeys(files, site) : [];
  const plan = {
    fetcher,
    probe: probeOf(context, (key, request) => fetcher.fetch(key, request)),
    excerpts: new Excerpts(context, reader),
    given: replies,
    roots: [
      ...rootsOf(context, job.start),
      ...(await unnamedRoots(context, baseline.inherited, replies)),
      ...unlinked.map((key) => ({ id: urls.idOf(key), referrer: null })),
    ],
    isResumed,
    report,
  };

  // So that the walk can be explained before it has ended.
  runs.save(run.id, 'facts', facts);
  report({ phase: 'crawling' });
  await walk(context, plan);
  urls.forget();
  void reader.close();
  const checkpoint = checkpointAside(db);
  job.closers.push(() => checkpoint);
  report({ phase: 'deciding' });
  await settle(context, plan);
  if (files) await (await import('./folder/assets.js')).recordMissingAssets(context, files);
  if (files || options.failOn.includes('broken')) excuseOwnFiles(context, layout);
  warnOfDeadSeeds(context);
  runs.save(run.id, 'facts', facts);
  ledger.isWalking = false;
  return { context, layout, baseline, isResumed };
}
