import type { Places } from '../config/schema.js';
import { CrawlmapError } from '../errors.js';
import { publish } from '../output/publish.js';
import { survey } from '../output/survey.js';
import { siteAt } from '../rules/scope.js';
import { Publications } from '../store/publications.js';
import { tidy } from './ledger.js';
import { withStoredSite } from './stored.js';
import { withWorkspace } from './workspace.js';
import type { Written } from './write.js';

/** Publishes again what was published before the last change, and goes back to that run's pages. */
export async function rollbackSite(address: string, places: Places): Promise<Written> {
  const { name, out } = await withStoredSite(address, places.storage, ({ name, db }) => ({
    name,
    out: new Publications(db).get('current')?.out,
  }));
  return withWorkspace(name, { ...places, out: places.out ?? out }, async (workspace) => {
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
    const site = runs.factsOf(previous.pagesRun ?? 0)?.site ?? siteAt(base.origin, base.pathname);
    const found = await survey(destination, publications, site, previous.layout.sitemapUrl);
    const publication = await publish(
      workspace,
      { ...previous, files, run: runs.begin('rollback', site.publicBase).id, isRollback: true },
      found,
    );
    tidy(workspace);
    return { site: site.publicBase, listed: previous.listed, ...publication, warnings };
  });
}
