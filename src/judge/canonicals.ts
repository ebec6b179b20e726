import { MAX_REDIRECTS } from '../limits.js';
import type { Page } from '../model.js';
import { type Block, isProse, listBlocks, shapesOf } from '../rules/blocks.js';
import { leadsEverDeeper } from '../rules/deeper.js';
import { normalizeEscapes } from '../rules/escapes.js';
import { inScope, publicUrl } from '../rules/scope.js';
import { folderOf, pathOf } from '../rules/url.js';
import { countListed } from '../store/listed.js';
import type { Known } from './context.js';
import { foldName } from './site/address.js';
import { Shown } from './site/shown.js';
import { CANONICALS, LIST } from './thresholds.js';
import { endOfRedirects } from './walls/error-redirects.js';

/** How often each thing has happened, with its first case. */
type Cases<Name> = Map<Name, { count: number; from: string; to: string }>;
const MOST_CASES = 1_000;

function note<Name>(cases: Cases<Name>, name: Name, from: string, to: string): void {
  const known = cases.get(name) ?? { count: 0, from, to };
  if (known.count++ === 0 && (cases.size < MOST_CASES || name === 0)) cases.set(name, known);
}

type Problem =
  | 'is not an HTTP address'
  | typeof DEEPER
  | 'disagrees with a second one that the page has'
  | 'is not listed'
  | 'leads in a loop'
  | 'is the homepage, which is another page';

const DEEPER = 'leads ever deeper, as a relative address does';

type Declared = (page: Page) => string | undefined;

/** Where a page's canonical ends: on a page that stays listed, or outside the scope. `canonicalOf` gives those that count. */
function chainEnd({ pages, urls }: Known, start: Page, canonicalOf: Declared): number | Problem {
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

/** A warning, if canonicals take out many pages in a way that is seldom meant: for another site, or all for one page. */
function takingsWarning({ db, pages, site, options }: Known, takings: Cases<number>): string[] {
  const [stays, most] = [...takings].sort(([, one], [, other]) => other.count - one.count)[0] ?? [];
  const { many } = CANONICALS;
  if (!most || most.count < many.pages || most.count < countListed(db, pages.run) * many.share) return [];
  return [
    `Canonical links take out ${most.count} pages: ${publicUrl(site, most.from)}, for one, names ${publicUrl(site, most.to)}. Mend them if that is not meant.` +
      (stays === 0 ? ' If that is the address to list, give it with --public-url.' : '') +
      (options.render ? '' : ' If scripts set the right ones, run again with --render.'),
  ];
}

/** Leaves out the pages whose canonical is another, and gives warnings of the canonicals that cannot be right. */
export function settleCanonicals(context: Known): string[] {
  const { pages, urls, facts, site, model } = context;
  const home = pages.get(urls.idOf(facts.home));
  const declared = ({ id, key, content }: Page): string | undefined => {
    const canonical = content?.declared.canonical;
    // A page at /x/ that names /x, which the server sends back to it, names itself.
    if (canonical === undefined || canonical === key || endOfRedirects(pages, urls.find(canonical) ?? 0) === id)
      return undefined;
    // /docs and /docs/ are one section's homepage, and one percent-encoding is as good as another.
    const meant = `${canonical}/` === site.folder ? facts.home : canonical;
    return meant === key || (key.includes('%') && meant === normalizeEscapes(key)) ? undefined : meant;
  };
  const homeKeys = new Set([facts.home, site.folder, home && declared(home)]);
  const isHome = (key: string | undefined): boolean => {
    if (key?.[0] !== '/') return false;
    if (homeKeys.has(key) || foldName(key) === foldName(site.folder)) return true;
    const page = pages.get(urls.find(key) ?? 0);
    return !!page && (page.target === home?.id || page.content?.textHash === (home?.content?.textHash ?? 0));
  };
  const wordsOf = ({ id, key, content }: Page): string =>
    String(content && new Shown(id, key, content, model).phrases.map(({ block }) => block.shape));
  const homeWords = home && wordsOf(home);
  const wronglyNamesHome = (page: Page): boolean => isHome(declared(page)) && wordsOf(page) !== homeWords;

  // The homepage for tablets has other menus, and nothing else.
  const isLayoutOfHome = ({ key, content }: Page): boolean => {
    if (!content || !home?.content || content.title !== home.content.title || !key.includes('?')) return false;
    const [shapes, kind] = [shapesOf(home.content.blocks), model.kindOf(key)];
    const isOwn = (block: Block): boolean =>
      isProse(block) && !shapes.has(block.shape) && !model.volatile.excludes(kind, block);
    return foldName(pathOf(key)) === foldName(pathOf(facts.home)) && !listBlocks(content).some(isOwn);
  };

  const texts = new Set<number | undefined>();
  for (const page of pages.each('withCanonical'))
    if (wronglyNamesHome(page) && !isLayoutOfHome(page) && texts.add(page.content?.textHash).size >= LIST.recurs) break;
  const faultOf = (page: Page): Problem | undefined => {
    if (page.content?.declared.isDisputed) return 'disagrees with a second one that the page has';
    return texts.size >= LIST.recurs && wronglyNamesHome(page) ? 'is the homepage, which is another page' : undefined;
  };
  const canonicalOf = (page: Page): string | undefined => (faultOf(page) ? undefined : declared(page));

  // Takings go by the id of the page that stays, or by 0 for any outside the site.
  const [problems, takings]: [Cases<Problem>, Cases<number>] = [new Map(), new Map()];
  for (const page of pages.each('withCanonical')) {
    if (declared(page) === undefined) continue;
    const end = faultOf(page) ?? chainEnd(context, page, canonicalOf);
    const to = typeof end === 'number' ? urls.keyOf(end) : page.key;
    if (typeof end === 'number') pages.judge(page.id, 'canonical', null, end);
    else note(problems, end, page.key, to);
    if (pathOf(to) !== pathOf(page.key)) note(takings, inScope(site, to) ? end : 0, page.key, to);
  }
  const warnings = [...problems].map(([problem, { count, from }]) => {
    const pages = count === 1 ? publicUrl(site, from) : `${count} pages, such as ${publicUrl(site, from)},`;
    return `The canonical link of ${pages} was ignored: it ${problem}.`;
  });
  return warnings.concat(takingsWarning(context, takings));
}
