import { MAX_REDIRECTS } from '../limits.js';
import type { Page } from '../model.js';
import { publicUrl } from '../rules/scope.js';
import { foldName } from '../rules/twins.js';
import type { Context } from './context.js';

/** So many differing pages that name the homepage are a template's mistake. */
const TEMPLATE_PAGES = 3;

type Problem =
  'is not an HTTP address' | 'is not listed' | 'leads in a loop' | 'is the homepage, which is another page';

/** Where a page's canonical ends: on a page that stays listed, or outside the scope. `canonicalOf` gives those that count. */
function chainEnd(
  { pages, urls }: Context,
  start: Page,
  canonicalOf: (page: Page) => string | undefined,
): number | Problem {
  const canonical = canonicalOf(start) as string;
  if (!/^(?:\/|https?:\/\/)/.test(canonical)) return 'is not an HTTP address';
  const passed = [start.id];
  let lastListed: number | undefined;
  for (let id = urls.find(canonical); id !== undefined; ) {
    if (id === start.id || passed.length > MAX_REDIRECTS) return 'leads in a loop';
    // The pages of a loop all stay.
    if (passed.includes(id)) return lastListed ?? 'leads in a loop';
    passed.push(id);
    const page = pages.get(id);
    if (page?.reason === 'off-site' || page?.reason === 'out of scope') return id;
    if (page?.reason === null || page?.reason === 'canonical') {
      lastListed = id;
      const next = canonicalOf(page);
      id = next === undefined ? undefined : urls.find(next);
    } else {
      id = page?.reason === 'redirect' || page?.reason === 'session id' ? (page.target ?? undefined) : undefined;
    }
  }
  return lastListed ?? 'is not listed';
}

/** Leaves out the pages whose canonical is another, and warns of the canonicals that cannot be right. */
export function settleCanonicals(context: Context): void {
  const { pages, urls, facts, site } = context;
  const home = pages.get(urls.idOf(facts.home));
  const declared = (page: Page): string | undefined => page.content?.declared.canonical;
  const homeKeys = new Set([facts.home, site.folder, home && declared(home)]);
  const isHome = (key: string | undefined): boolean => {
    if (key?.[0] !== '/') return false;
    if (homeKeys.has(key) || foldName(key) === foldName(site.folder)) return true;
    const page = pages.get(urls.find(key) ?? 0);
    return (
      page !== undefined && (page.target === home?.id || page.content?.textHash === (home?.content?.textHash ?? 0))
    );
  };
  const wronglyNamesHome = (page: Page): boolean =>
    page.content?.shapeHash !== home?.content?.shapeHash && isHome(declared(page));

  const texts = new Set<number | undefined>();
  for (const page of pages.each('withCanonical')) {
    if (wronglyNamesHome(page) && texts.add(page.content?.textHash).size >= TEMPLATE_PAGES) break;
  }
  const canonicalOf = (page: Page): string | undefined =>
    texts.size >= TEMPLATE_PAGES && wronglyNamesHome(page) ? undefined : declared(page);

  const problems = new Map<Problem, { count: number; example: string }>();
  for (const page of pages.each('withCanonical')) {
    const end =
      canonicalOf(page) === undefined ? 'is the homepage, which is another page' : chainEnd(context, page, canonicalOf);
    if (typeof end === 'number') {
      pages.judge(page.id, 'canonical', null, end);
    } else {
      const problem = problems.get(end) ?? { count: 0, example: publicUrl(site, page.key) };
      problems.set(end, { ...problem, count: problem.count + 1 });
    }
  }
  for (const [problem, { count, example }] of problems) {
    context.warn(
      `The canonical link of ${count === 1 ? example : `${count} pages, such as ${example},`} was ignored: it ${problem}.`,
    );
  }
}
