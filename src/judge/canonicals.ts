import { MAX_REDIRECTS } from '../limits.js';
import type { Page } from '../model.js';
import { type Block, HAS_LINKS, LONG, listBlocks, shapesOf } from '../rules/blocks.js';
import { leadsEverDeeper } from '../rules/deeper.js';
import { normalizeEscapes } from '../rules/escapes.js';
import { inScope, publicUrl } from '../rules/scope.js';
import { folderOf, pathOf } from '../rules/url.js';
import { countListed } from '../store/listed.js';
import type { Context } from './context.js';
import { foldName } from './site/addresses.js';
import { Shown } from './site/shown.js';
import { CANONICALS, LIST } from './thresholds.js';

type CanonicalContext = Pick<Context, 'db' | 'pages' | 'urls' | 'facts' | 'site' | 'model' | 'options' | 'warn'>;

const MOST_TARGETS = 1_000;

type Problem =
  | 'is not an HTTP address'
  | 'leads ever deeper, as a relative address does'
  | 'disagrees with a second one that the page has'
  | 'is not listed'
  | 'leads in a loop'
  | 'is the homepage, which is another page';

const DEEPER: Problem = 'leads ever deeper, as a relative address does';

/** Where a page's canonical ends: on a page that stays listed, or outside the scope. `canonicalOf` gives those that count. */
function chainEnd(
  { pages, urls }: CanonicalContext,
  start: Page,
  canonicalOf: (page: Page) => string | undefined,
): number | Problem {
  const canonical = canonicalOf(start) as string;
  if (leadsEverDeeper(start.key, canonical)) return DEEPER;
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
      if (next !== undefined && leadsEverDeeper(page.key, next) && page.key === folderOf(start.key) + next) {
        // That address exists only through the same mistake.
        pages.judge(id, 'canonical', null, start.id);
        return DEEPER;
      }
      id = next === undefined ? undefined : urls.find(next);
    } else {
      id = page?.reason === 'redirect' || page?.reason === 'session id' ? (page.target ?? undefined) : undefined;
    }
  }
  return lastListed ?? 'is not listed';
}

/** A page at /x/ that names /x, which the server sends back to it, names itself. */
function redirectsTo({ pages, urls }: CanonicalContext, key: string, id: number): boolean {
  let at = urls.find(key);
  for (let hops = 0; at !== undefined && at !== id && hops < MAX_REDIRECTS; hops++) {
    const page = pages.fateOf(at)?.reason === 'redirect' ? pages.get(at) : undefined;
    at = page?.target ?? undefined;
  }
  return at === id;
}

/** Counts the pages that canonicals take out in a way that is seldom meant: for another site, or all for one page. */
class Takings {
  readonly #context: CanonicalContext;
  /** By the id of the page that stays, or 0 for any outside the site. */
  readonly #counts = new Map<number, { count: number; from: string; to: string }>();

  constructor(context: CanonicalContext) {
    this.#context = context;
  }

  add({ key }: Page, end: number): void {
    const { urls, site } = this.#context;
    const to = urls.keyOf(end);
    if (pathOf(to) === pathOf(key)) return;
    const group = inScope(site, to) ? end : 0;
    const taken = this.#counts.get(group);
    if (taken) taken.count++;
    else if (this.#counts.size < MOST_TARGETS || group === 0) this.#counts.set(group, { count: 1, from: key, to });
  }

  warn(): void {
    const { db, pages, site, options, warn } = this.#context;
    const [group, taken] = [...this.#counts].sort(([, one], [, other]) => other.count - one.count)[0] ?? [];
    if (
      !taken ||
      taken.count < CANONICALS.many.pages ||
      taken.count < countListed(db, pages.run) * CANONICALS.many.share
    )
      return;
    const advice = [
      group === 0 && 'If that is the address to list, give it with --public-url.',
      !options.render && 'If scripts set the right ones, run again with --render.',
    ];
    warn(
      [
        `Canonical links take out ${taken.count} pages: ${publicUrl(site, taken.from)}, for one, names ${publicUrl(site, taken.to)}. Mend them if that is not meant.`,
        ...advice.filter(Boolean),
      ].join(' '),
    );
  }
}

/** Leaves out the pages whose canonical is another, and warns of the canonicals that cannot be right. */
export function settleCanonicals(context: CanonicalContext): void {
  const { pages, urls, facts, site, model } = context;
  const home = pages.get(urls.idOf(facts.home));
  const declared = ({ id, key, content }: Page): string | undefined => {
    const canonical = content?.declared.canonical;
    if (canonical === undefined || redirectsTo(context, canonical, id)) return undefined;
    // /docs and /docs/ are one section's homepage, and one percent-encoding is as good as another.
    const meant = `${canonical}/` === site.folder ? facts.home : canonical;
    return meant === key || (key.includes('%') && meant === normalizeEscapes(key)) ? undefined : meant;
  };
  const homeKeys = new Set([facts.home, site.folder, home && declared(home)]);
  const isHome = (key: string | undefined): boolean => {
    if (key?.[0] !== '/') return false;
    if (homeKeys.has(key) || foldName(key) === foldName(site.folder)) return true;
    const page = pages.get(urls.find(key) ?? 0);
    return (
      page !== undefined && (page.target === home?.id || page.content?.textHash === (home?.content?.textHash ?? 0))
    );
  };
  const wordsOf = (page?: Page): string | undefined =>
    page?.content
      ? new Shown(page.id, page.key, page.content, model, model.kindOf(page.key)).phrases
          .map(({ block }) => block.shape)
          .join()
      : undefined;
  const homeWords = wordsOf(home);
  const wronglyNamesHome = (page: Page): boolean => isHome(declared(page)) && wordsOf(page) !== homeWords;

  // The homepage for tablets has other menus, and nothing else.
  const isLayoutOfHome = ({ key, content }: Page): boolean => {
    if (!content || !home?.content || content.title !== home.content.title || !key.includes('?')) return false;
    const [shapes, kind] = [shapesOf(home.content.blocks), model.kindOf(key)];
    const isOwn = (block: Block): boolean =>
      (block.flags & (LONG | HAS_LINKS)) === LONG && !shapes.has(block.shape) && !model.volatile.excludes(kind, block);
    return foldName(pathOf(key)) === foldName(pathOf(facts.home)) && !listBlocks(content).some(isOwn);
  };

  const texts = new Set<number | undefined>();
  for (const page of pages.each('withCanonical')) {
    if (wronglyNamesHome(page) && !isLayoutOfHome(page) && texts.add(page.content?.textHash).size >= LIST.recurs) break;
  }
  const faultOf = (page: Page): Problem | undefined => {
    if (page.content?.declared.isDisputed) return 'disagrees with a second one that the page has';
    return texts.size >= LIST.recurs && wronglyNamesHome(page) ? 'is the homepage, which is another page' : undefined;
  };
  const canonicalOf = (page: Page): string | undefined => (faultOf(page) ? undefined : declared(page));

  const problems = new Map<Problem, { count: number; example: string }>();
  const takings = new Takings(context);
  for (const page of pages.each('withCanonical')) {
    if (declared(page) === undefined) continue;
    const end = faultOf(page) ?? chainEnd(context, page, canonicalOf);
    if (typeof end === 'number') {
      pages.judge(page.id, 'canonical', null, end);
      takings.add(page, end);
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
  takings.warn();
}
