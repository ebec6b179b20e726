import type { Content, Page } from '../../model.js';
import { LONG, listBlocks, shapesOf } from '../../rules/blocks.js';
import { folderOf, pathOf } from '../../rules/url.js';
import type { Known } from '../context.js';
import type { Probe } from '../probe.js';
import { isIndexFile } from '../site/address.js';
import { SOFT_404 } from '../thresholds.js';
import { HUGE_ID, reachOf, type Scope } from './decoys.js';
import type { ErrorPage } from './error-pages.js';

export type Trial = {
  /** `isUnasked` if last night's question got no answer, so that its pages were listed untried. */
  scope: Scope & { isUnasked: boolean };
  errorPage: ErrorPage;
  /** The pages that look like it, how many do not, and the first of those. */
  matching: number[];
  others: number;
  other?: Content;
};

/** An error page that visitors are redirected to is one only as long as no page links to it. */
function isOnlyRedirectedTo({ pages }: Known, page: Page): boolean {
  const referrer = pages.get(page.referrer ?? 0);
  if (referrer?.reason !== 'redirect' || (folderOf(referrer.key) === referrer.key && page.key.startsWith(referrer.key)))
    return false;
  for (const { content } of pages.each('linking'))
    if (content?.kind === 'page' && !content.declared.refresh && content.links.includes(page.id)) return false;
  return true;
}

const longShapes = (content: Content): number[] =>
  listBlocks(content).flatMap(({ shape, flags }) => (flags & LONG ? shape : []));
const hasLongText = (one: Content, lacking: Content): boolean => {
  const shapes = shapesOf(lacking.blocks);
  return longShapes(one).some((shape) => !shapes.has(shape));
};

/** Whether a page showed something else on an earlier night, and so has turned into the error page. */
function hadOwnContent({ content }: Page, old: Page | undefined): boolean {
  if (old?.reason === 'soft 404') return true;
  if (!old?.content || !content || old.content.stamp !== content.stamp || old.reason !== null) return false;
  // The record that a server shows for unknown ids may be edited, but keeps its title or most of its text.
  const hasLessText = longShapes(content).length < longShapes(old.content).length && hasLongText(old.content, content);
  return old.content.title !== content.title || hasLessText;
}

/** Whether a page is the last record of a script that keeps ids within its range: an id of zero gets another answer. */
async function isLastRecord({ urls }: Known, probe: Probe, page: Page, trial: Trial): Promise<boolean> {
  const [content, other] = [page.content, trial.other] as [Content, Content];
  const leadsOut = (id: number): boolean => !other.links.includes(id) && pathOf(urls.keyOf(id)) !== pathOf(page.key);
  const { decoy, matches } = trial.errorPage;
  if (decoy.token !== HUGE_ID || !(hasLongText(content, other) || content.links.some(leadsOut))) return false;
  const key = decoy.key.replace(HUGE_ID, '0');
  const finding = await probe.ask(key);
  return finding.is !== 'page' || !(await matches(key, finding.reading));
}

/** The pages of a trial that are errors. */
export async function errorsOf(context: Known, probe: Probe, trial: Trial): Promise<Page[]> {
  const [{ pages, before }, { scope, errorPage, matching, others }] = [context, trial];
  const { redirectsTo, isEcho } = errorPage;
  const found = matching.map((id) => pages.get(id) as Page);
  const target = found.find(({ key }) => redirectsTo !== undefined && pathOf(key) === pathOf(redirectsTo));
  const errors = target && !isOnlyRedirectedTo(context, target) ? found.filter((page) => page !== target) : found;
  if (scope.kind === 'root' || redirectsTo !== undefined) return errors;
  // If every page is alike, the server ignores this part of the address, and they are duplicates unless it repeats that.
  const isPlain = scope.kind === 'id' || !isEcho;
  if (others === 0 && isPlain) return [];
  // A server may show a real record for ids that it does not know.
  if (errors.length <= 1 && isPlain) return errors.filter((page) => hadOwnContent(page, before?.get(page.id)));
  if (scope.kind === 'id') {
    if (isEcho && errors.length > others * SOFT_404.errorsForEachPage) return [];
    errors.sort((one, two) => one.key.length - two.key.length || (one.key < two.key ? -1 : 1));
    if (await isLastRecord(context, probe, errors[0] as Page, trial)) errors.shift();
  }
  return errors.filter(({ id, key, content }) => {
    const old = before?.get(id);
    const isAsPublished = !scope.isUnasked && old?.reason === null && old.content?.id === content?.id;
    return !isAsPublished && !(scope.kind === 'folder' && isIndexFile(key) && folderOf(key) === reachOf(scope));
  });
}

/** Whether a page is the soft 404 that it was last night: it shows what it showed, but for numbers. */
export function isStillSoft404(now: Content | null, previous: Page | undefined): previous is Page {
  const old = previous?.outcome === 'ok' && previous.reason === 'soft 404' ? previous.content : null;
  return !!old && now?.stamp === old.stamp && now.shapeHash === old.shapeHash && now.links.length === old.links.length;
}
