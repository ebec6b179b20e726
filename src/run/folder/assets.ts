import { Resolver } from '../../extract/links.js';
import type { Context } from '../../judge/context.js';
import type { Page } from '../../model.js';
import { absent } from '../../rules/page-state.js';
import { inScope } from '../../rules/scope.js';
import { Batch } from '../../store/database.js';
import { resolved } from './addresses.js';
import { isHtml, type SiteFiles } from './files.js';
import { type References, referencesIn } from './references.js';

const PAGES_BETWEEN_BREATHS = 200;

/** The pictures, styles and scripts that the folder lacks, each with the first page by address that loads it. */
async function missingIn(
  { site, pages, signal }: Context,
  files: SiteFiles,
): Promise<Map<string, Pick<Page, 'id' | 'key'>>> {
  const resolver = new Resolver(site);
  const present = new Set<string>();
  const missing = new Map<string, Pick<Page, 'id' | 'key'>>();
  const lacking = (key: string, references: References): string[] =>
    resolved(resolver, key, references, references.assets).filter((asset) => {
      if (present.has(asset) || !inScope(site, asset) || (missing.get(asset)?.key ?? key) < key) return false;
      if (files.find(asset, site.folder)) present.add(asset);
      return !present.has(asset);
    });
  let read = 0;
  for (const { id, key, outcome, idleSince } of pages.each('all')) {
    const found = outcome === 'ok' && idleSince === null ? files.find(key, site.folder) : undefined;
    if (typeof found !== 'object' || !isHtml(found.file)) continue;
    if (lacking(key, referencesIn(found.file, 'likely assets')).length > 0)
      for (const asset of lacking(key, referencesIn(found.file, 'assets'))) missing.set(asset, { id, key });
    if (++read % PAGES_BETWEEN_BREATHS === 0) await new Promise(setImmediate);
    signal.throwIfAborted();
  }
  return missing;
}

/** Enters what a settled run's pages load and the folder lacks as broken links. The walk does not ask for such files. */
export async function recordMissingAssets(context: Context, files: SiteFiles): Promise<void> {
  const { db, pages, urls, admission } = context;
  const missing = await missingIn(context, files);
  const batch = new Batch(db);
  try {
    for (const [key, referrer] of missing) {
      if (admission.refusal(key)?.[0] === 'excluded') continue;
      const id = urls.idOf(key);
      const blank = { depth: null, hops: 0, label: 0, yielded: false, lastmod: null, lastmodSource: null, shard: null };
      const known = pages.get(id);
      const gone = absent('gone', '404', known, { status: 404, checkedAt: Date.now() });
      pages.put({ ...blank, ...known, ...gone, id, key, referrer: referrer.id, idleSince: null });
    }
  } finally {
    batch.end();
  }
}
