import { compilePatterns } from '../../rules/robots.js';
import type { Known } from '../context.js';
import { parametersOf, withShortHashes } from '../site/address.js';
import type { Boilerplate } from '../site/boilerplate.js';
import type { Shown } from '../site/shown.js';
import type { Survey } from '../site/survey.js';

const LANGUAGE_CODE = /(?<=[/=.])([a-z]{2})(?:[-_][a-z]{2})?(?=[/&;.]|$)/gi;

/** An English text under /da/ is a translation that was never made. */
function missesLanguage({ address, language }: Shown): boolean {
  const codes = Array.from(address.key.matchAll(LANGUAGE_CODE), ([, code]) => code?.toLowerCase());
  return language !== '' && codes.length > 0 && !codes.includes(language);
}

/** What is compared, the weightiest first. Lower is better. */
type Rank = number[];

/**
 * Says which of two addresses an owner would give out: among pages that show the same, and then among all. A page is held
 * against those before it, so it comes before its print view, and a month before its days. Nothing here leaves a page out.
 */
export function ranker(context: Known, survey: Survey, boilerplate: Boilerplate): (page: Shown) => [Rank, Rank] {
  const { options, facts, marks, before, urls } = context;
  const preferred = compilePatterns(options.prefer);
  const home = survey.shown(urls.idOf(facts.home));
  const shared = (page: Shown | undefined): number => page?.phrases.filter((phrase) => home?.has(phrase)).length ?? 0;
  const counts = survey.sample.map((id) => shared(survey.shown(id))).sort((one, other) => one - other);
  // How many of the homepage's phrases a page with the site's layout has.
  const layout = counts[counts.length >> 1] ?? 0;
  const linked = before ? [...survey.suspects].filter((id) => marks.linked.has(id)) : [];
  let spellings: Set<string> | undefined;
  return (page) => {
    const { id, address } = page;
    const { key, kind, isDated } = address;
    const isNew = before?.fateOf(id)?.reason !== null;
    // A published address stays linked while the site writes its hash in another length.
    if (!isNew && !marks.linked.has(id)) spellings ??= new Set(linked.map((own) => withShortHashes(urls.keyOf(own))));
    const isLinked = marks.linked.has(id) || (!isNew && spellings?.has(withShortHashes(key)));
    const given = [key !== facts.home, preferred(key) === undefined, !survey.canonicals.has(id)];
    // A pager adds a small number to its list's address, where a sort order adds a word.
    const plainness = [parametersOf(kind).filter((pair) => !pair.includes('*')).length, parametersOf(key).length];
    const entries = isDated ? boilerplate.beyondAddress(page).filter(({ isLink }) => isLink).length : 0;
    return [
      [...given, !isLinked, missesLanguage(page), isNew, ...plainness].map(Number),
      [...given, shared(page) * 2 < layout, isDated, -entries, ...plainness, isNew].map(Number),
    ];
  };
}
