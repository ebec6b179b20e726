import type { Context } from '../judge/context.js';
import { MAX_REDIRECTS } from '../limits.js';
import { hreflangProblem } from '../rules/language.js';
import { inScope, publicUrl } from '../rules/scope.js';
import { Alternates } from '../store/alternates.js';
import type { Listing } from '../store/listing.js';
import type { Omissions } from './omissions.js';

const LINKS = ['hreflang link', 'hreflang links'] as const;
const SETS = ["page's set of hreflang links", "pages' sets of hreflang links"] as const;

const MOST_WARNINGS = 5;

/** Where an alternate's redirects end: on a listed page, on another site, or on a URL with a reason against it. */
function destination(
  { urls, site }: Context,
  alternates: Alternates,
  key: string,
): { id: number; isListed: boolean } | { reason: string } {
  let id = urls.idOf(key);
  if (!inScope(site, key)) return { id, isListed: false };
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const [reason = 'not reached', target = null] = alternates.fateOf(id) ?? [];
    if (reason === null) return { id, isListed: true };
    if (target === null || (reason !== 'redirect' && reason !== 'session id')) return { reason };
    const next = urls.keyOf(target);
    if (!inScope(site, next)) return /^(?:\/|https?:)/.test(next) ? { id: target, isListed: false } : { reason };
    id = target;
  }
  return { reason: 'redirect' };
}

/** Keeps the hreflang links that search engines accept: each page names itself, and listed pages name each other. */
export function settleAlternates(context: Context, listing: Listing, omissions: Omissions): Alternates {
  const { db, pages, site } = context;
  const alternates = new Alternates(db, pages.run);
  const link = (page: string, target: string): string => `${publicUrl(site, page)} to ${publicUrl(site, target)}`;

  const wrong = new Set<string>();
  for (const { id, key, declared } of listing.withAlternates()) {
    for (const [language] of declared.alternates ?? []) {
      const problem = hreflangProblem(language);
      if (!problem || wrong.has(problem) || wrong.size === MOST_WARNINGS) continue;
      wrong.add(problem);
      context.warn(
        `Search engines ignore hreflang="${language}", as on ${publicUrl(site, key)}: ${problem}. Mend it on the site.`,
      );
    }
    const ends = (declared.alternates ?? []).map(([language, to]) => ({
      language,
      to,
      ...destination(context, alternates, to),
    }));
    // Where a page gives one language to two URLs, its own keeps it.
    for (const end of ends) if ('id' in end && end.id === id) alternates.add(id, end.language, id, true);
    for (const end of ends) {
      if ('id' in end) alternates.add(id, end.language, end.id, end.isListed);
      else omissions.note(LINKS, `target not listed: ${end.reason}`, link(key, end.to));
    }
  }
  for (const { id, key, declared } of listing.withAlternates()) {
    if (declared.alternates?.some(([, to]) => to === key) || alternates.of(id)[0]?.[1] === key) continue;
    [...alternates.namesOf(id), declared.language].some((name) => name && alternates.add(id, name, id, true));
  }

  const nameless = alternates.dropNameless();
  if (nameless.first)
    omissions.note(SETS, "the page's own language is unknown", publicUrl(site, nameless.first.page), nameless.count);
  const { first, count } = alternates.dropOneSided();
  if (first) omissions.note(LINKS, 'not mutual', link(first.page, first.target), count);
  return alternates;
}
