import type { Reason, Site } from '../../model.js';
import { publicUrl } from '../../rules/scope.js';
import type { Fate, Fates, Guessed } from '../../store/fates.js';
import { exactPattern } from '../report/advice.js';
import { evidenceOf, meaningOf } from '../report/wording.js';
import type { Census } from './count.js';
import { widePattern } from './pattern.js';

/** Groups the URLs that are left out on a guess, and puts first those that are most likely real pages. */

/** URLs that are left out for the same reason, and differ from their twins in the same words or not at all. */
export interface Guess {
  /** One of them. */
  url: string;
  title: string | null;
  reason: Reason;
  referrer: string | null;
  /** The listed page that stands in for it. */
  twin: string | null;
  twinTitle: string | null;
  /** The text that it has and its twin lacks. It is kept for the most doubtful only, so see `letters`. */
  differs: string | null;
  /** How long that text is. */
  letters: number;
  evidence: string | null;
  /** How many URLs the group has, and a few more of them. */
  urls: number;
  others: string[];
  /** Patterns for `allow` that overrule the guess. For a large group it is the pattern of the example's whole kind. */
  allow: string[];
  /** It is among the few that are worth a look. */
  isDoubtful: boolean;
}

/** Words that more pages than these add are their kind's own furniture, such as "Printable version". */
const FEW = 3;
/** What can be read in five minutes, and what is given at all. */
const MOST = { differing: 20, named: 5, unread: 5, given: 200 };

interface Group {
  kind: string;
  urls: number;
  /** The example, and then the others with the lowest keys. */
  first: Guessed[];
}

const exampleOf = ({ first }: Group): Guessed => first[0] as Guessed;
const lettersOf = (group: Group): number => exampleOf(group).differs?.letters ?? 0;
const byKey = (one: Guessed, other: Guessed): number => (one.key < other.key ? -1 : 1);
const hasText = ({ differs }: Guessed): number => Number(differs?.text !== undefined);

function groupsOf(fates: Fates, { counted, places }: Census): Group[] {
  const groups = new Map<string, Group>();
  const kindOf = ({ id, pattern }: Guessed): string => pattern ?? counted[places[id] as number]?.name ?? '';
  for (const guessed of fates.guessed()) {
    const name = `${guessed.reason} ${guessed.differs?.group ?? kindOf(guessed)}`;
    const group = groups.get(name) ?? { kind: '', urls: 0, first: [] };
    if (group.urls++ === 0) groups.set(name, group);
    group.first.push(guessed);
    group.first.sort((one, other) => hasText(other) - hasText(one) || byKey(one, other)).splice(FEW);
    group.kind = kindOf(exampleOf(group));
  }
  return [...groups.values()].sort((one, other) => other.urls - one.urls || byKey(exampleOf(one), exampleOf(other)));
}

/** More letters on fewer pages come first. Each further group of one kind counts for less, so that no kind fills the list. */
function byDoubt(groups: Group[]): Group[] {
  const taken = new Map<string, number>();
  return groups
    .map((group) => ({ group, doubt: lettersOf(group) / group.urls }))
    .sort((one, other) => other.doubt - one.doubt)
    .map(({ group, doubt }) => {
      const place = (taken.get(group.kind) ?? 0) + 1;
      taken.set(group.kind, place);
      return { group, doubt: doubt / place };
    })
    .sort((one, other) => other.doubt - one.doubt)
    .map(({ group }) => group);
}

function describe(site: Site, fates: Fates, group: Group, isDoubtful: boolean): Guess {
  const { id, reason, pattern, differs } = exampleOf(group);
  const { key, title, detail, targetId, referrer } = fates.get(id) as Fate;
  const twin = fates.get(targetId);
  const isFew = group.urls <= FEW || group.kind === '';
  return {
    url: publicUrl(site, key),
    title,
    reason,
    referrer: referrer && publicUrl(site, referrer),
    twin: twin ? publicUrl(site, twin.key) : null,
    twinTitle: twin?.title ?? null,
    differs: differs?.text ?? null,
    letters: differs?.letters ?? 0,
    evidence: pattern === null ? evidenceOf(site, reason, detail) : meaningOf(reason),
    urls: group.urls,
    others: group.first.slice(1).map((other) => publicUrl(site, other.key)),
    allow: pattern ? [pattern] : isFew ? group.first.map((one) => exactPattern(one.key)) : [widePattern(group.kind)],
    isDoubtful,
  };
}

export function rankGuesses(site: Site, fates: Fates, census: Census): Guess[] {
  const groups = groupsOf(fates, census);
  const withReason = (reason: Reason): Group[] => groups.filter((group) => exampleOf(group).reason === reason);
  const differing = byDoubt(groups.filter((group) => lettersOf(group) > 0));
  const rare = differing.filter(({ urls }) => urls <= FEW);
  const [named, unread] = [withReason('action'), withReason('not read')];
  const doubtful = new Set([
    ...rare.slice(0, MOST.differing),
    ...named.slice(0, MOST.named),
    ...unread.slice(0, MOST.unread),
  ]);
  return [...new Set([...doubtful, ...named, ...unread, ...differing, ...groups])]
    .slice(0, MOST.given)
    .map((group) => describe(site, fates, group, doubtful.has(group)));
}

export const doubtsAmong = (guesses: Guess[]): number => guesses.filter(({ isDoubtful }) => isDoubtful).length;
