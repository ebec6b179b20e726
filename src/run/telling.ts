import type { Options } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import { layoutFor } from '../output/indexes.js';
import { keyWarning, runAfterPublish, tellIndexNow, tellWebhook } from '../output/notify.js';
import { refuseTornLogin } from '../rules/login.js';
import { siteName } from '../rules/scope.js';
import { Alarms } from '../store/alarms.js';
import { Notices } from '../store/notices.js';
import type { Summary } from '../summary.js';
import { type Lease, type Workspace, withWorkspace } from './workspace.js';

/** Who hears of a crawl, and in which order. A dry run tells nobody. */

async function sendNotices({ db, publications }: Workspace, options: Options, summary: Summary): Promise<void> {
  const sitemapUrl = publications.get('current')?.layout.sitemapUrl ?? summary.site;
  const warning = await tellIndexNow(options, new Notices(db), summary.site, sitemapUrl);
  if (warning) summary.warnings.push(warning);
}

const hasNotices = ({ dryRun, indexnowKey }: Options, { publication }: Summary): boolean =>
  !dryRun && indexnowKey !== undefined && Boolean(publication);

/** The webhook hears of an alarm when it begins. One that it did not accept is sent again by the next run. */
async function tellAlarms({ db }: Workspace, options: Options, summary: Summary): Promise<void> {
  const alarms = new Alarms(db);
  summary.alarms = alarms.messages();
  const untold = options.dryRun || options.webhook === undefined ? [] : alarms.untold();
  if (untold.length === 0) return;
  const refusal = await tellWebhook(options, summary.site, 'needs a look', untold.join('\n'));
  if (refusal) summary.warnings.push(refusal);
  else alarms.markTold();
}

/** Tells what needs the site's storage. IndexNow waits if a command has yet to deploy the key and the pages. */
export async function tellChanges(workspace: Workspace, options: Options, summary: Summary): Promise<void> {
  await tellAlarms(workspace, options, summary);
  const isFirst = options.indexnowKey !== undefined && (options.dryRun || !summary.changes);
  const warning = isFirst && keyWarning(summary.site, layoutFor(options, summary.site).sitemapUrl);
  if (warning) summary.warnings.push(warning);
  if (hasNotices(options, summary) && options.afterPublish === undefined)
    await sendNotices(workspace, options, summary);
}

/** Runs `crawl`, which holds the site's locks, and then tells those who must not find them held. */
export async function withTelling(
  start: URL,
  options: Options,
  hooks: Lease & { signal?: AbortSignal | undefined },
  crawl: () => Promise<Summary>,
): Promise<Summary> {
  refuseTornLogin(options.webhook, '--webhook');
  refuseTornLogin(options.indexnowUrl, '--indexnow-url');
  refuseTornLogin(options.publicUrl, '--public-url');
  if (options.dryRun) return crawl();
  const summary = await crawl().catch(async (error) => {
    if (hooks.signal?.aborted) throw error;
    const untold = await tellWebhook(options, start.href, 'failed', String((error as Error)?.message));
    throw untold && error instanceof CrawlmapError
      ? new CrawlmapError(error.kind, `${error.message}\n${untold}`, { cause: error })
      : error;
  });
  const problem = await runAfterPublish(options, summary, hooks.signal);
  summary.afterPublishError = problem ?? null;
  if (problem) summary.warnings.push(problem);
  else if (hasNotices(options, summary) && options.afterPublish !== undefined)
    await withWorkspace(siteName(start), options, (workspace) => sendNotices(workspace, options, summary), hooks).catch(
      (error) => {
        if (!(error instanceof CrawlmapError)) throw error;
        summary.warnings.push(`IndexNow will be told next time. ${error.message}`);
      },
    );
  const trouble = summary.held ?? problem;
  const untold = trouble && (await tellWebhook(options, summary.site, summary.held ? 'held' : 'failed', trouble));
  if (untold) summary.warnings.push(untold);
  return summary;
}
