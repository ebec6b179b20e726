import type { Places, RollbackOptions } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import { runAfterPublish } from '../output/notify.js';
import { publish } from '../output/publish.js';
import { survey } from '../output/survey.js';
import { siteAt } from '../rules/scope.js';
import { presentOut } from '../store/folder.js';
import { Publications } from '../store/publications.js';
import type { Restored, Written } from '../summary.js';
import { recordReplacement } from './aftermath.js';
import { tidy } from './ledger.js';
import { linesMissingFrom } from './live.js';
import { withStoredSite } from './stored.js';
import { withWorkspace } from './workspace.js';

function restore(name: string, places: Places): Promise<Written> {
  return withWorkspace(name, places, async (workspace) => {
    const { publications, runs, destination, warnings } = workspace;
    const previous = publications.get('previous');
    if (!previous)
      throw new CrawlmapError(
        'failed',
        'There is no earlier publication of this site to go back to. Only the one before the last change is kept.',
      );
    const files = previous.files.filter(({ role }) => role !== 'index');
    if (!(await workspace.hasStaged(files))) {
      throw new CrawlmapError(
        'failed',
        `The earlier files are missing from ${workspace.folder.files}, so they cannot be restored.`,
      );
    }
    const base = new URL(runs.get(previous.run)?.site ?? previous.layout.sitemapUrl);
    const robots = runs.factsOf(publications.get('current')?.pagesRun ?? 0)?.robots;
    const site = runs.factsOf(previous.pagesRun ?? 0)?.site ?? siteAt(base.origin, base.pathname);
    const found = await survey(destination, publications, site, previous.layout.sitemapUrl);
    const publication = await publish(
      workspace,
      { ...previous, files, run: runs.begin('rollback', site.publicBase).id, isRollback: true },
      found,
    );
    tidy(workspace);
    await recordReplacement(workspace, { site: site.publicBase, outcome: 'rollback' });
    const robotsMissing = linesMissingFrom(robots, publication.robotsLines);
    return { site: site.publicBase, listed: previous.listed, ...publication, robotsMissing, warnings };
  });
}

/** Publishes again what was published before the last change, goes back to that run's pages, and deploys the files. */
export async function rollbackSite(address: string, options: RollbackOptions): Promise<Restored> {
  const { name, storage, out, configured } = await withStoredSite(address, options, (site) => {
    const current = new Publications(site.db).get('current');
    return { ...site, out: current && presentOut(site.folder, current.out) };
  });
  const written = await restore(name, { storage, out: options.out ?? out });
  const { site, listed, warnings } = written;
  const afterPublish = options.afterPublish ?? configured?.settings.afterPublish;
  const problem = await runAfterPublish({ afterPublish }, { site, listed, changes: null, publication: written });
  if (problem) warnings.push(problem);
  if (afterPublish === undefined)
    warnings.push(`Nothing was uploaded. If the site is not served from ${written.out} itself, deploy it now.`);
  return { ...written, afterPublishError: problem ?? null };
}
