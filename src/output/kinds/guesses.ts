import type { Reason, Site } from '../../model.js';
import { publicUrl } from '../../rules/scope.js';
import type { Fate, Fates, Guessed } from '../../store/fates.js';
import { exactPattern } from '../report/advice.js';
import { evidenceOf } from '../report/wording.js';
import type { Census } from './count.js';
import { generalise, widePattern } from './pattern.js';

/** Groups the URLs that are left out on a guess, and puts first those that are most likely real pages. */

/** URLs that are left out for the same reason, and differ from their twins in the same words, numbers aside, or not at all. */
export interface Guess {
  /** One of them. */
  url: string;
  title: string | null;
  reason: Reason;
  referrer: string | null;
  /** The listed page that stands in for it. */
  twin: string | null;
  twinTitle: string | null;
  /** The text that it has and its twin lacks. It may be cut short or missing, so see `letters`. */
  differs: string | null;
  /** How long that text is. */
  letters: number;
  evidence: string | null;
  /** How many URLs the group has, and a few more of them. */
  urls: number;
  others: string[];
  /** Patterns for `allow` that overrule the guess. For more than three URLs they have a `*`, which may select others too. */
  allow: string[];
  /** It is among the few that are worth a look. */
  isDoubtful: boolean;
}

/** Words that more pages than these add are their kind's own furniture, such as "Printable version". */
const FEW = 3;
/** What can be read in five minutes, and what is given at all. */
const MOST = { differing: 20, named: 5, unread: 5, given: 200 };

/** Dates, sizes and counts are the usual difference between two views, so a digit weighs less than a letter. */
const DIGIT_WEIGHT = 0.3;

const PASSED_OVER: Partial<Record<Reason, string>> = {
  'not read': 'a fair sample of its kind brought no page',
  trap: 'its kind has no end, and has stopped bringing pages',
};

interface Group {
  kind: string;
  urls: number;
  /** The example, and then the others with the lowest keys. */
  first: Guessed[];
  /** Its addresses with `*` where they differ, for the first few forms of address. */
  forms: string[];
  /** Few pages add the example's very words. */
  isRare: boolean;
}

const exampleOf = ({ first }: Group): Guessed => first[0] as Guessed;
const byKey = (one: Guessed, other: Guessed): number => (one.key < other.key ? -1 : 1);
const hasText = ({ differs }: Guessed): number => Number(differs?.text !== undefined);

function join(groups: Map<string, Group>, name: string, group: Group): void {
  const known = groups.get(name);
  if (!known) return void groups.set(name, group);
  known.urls += group.urls;
  known.first.push(...group.first);
  known.first.sort((one, other) => hasText(other) - hasText(one) || byKey(one, other)).splice(FEW);
  for (const form of group.forms) {
    const wider = known.forms.map((one) => generalise(one, form));
    const at = wider.findIndex(Boolean);
    if (at >= 0) known.forms[at] = wider[at] as string;
    else if (known.forms.length < FEW) known.forms.push(form);
  }
  known.isRare &&= group.isRare;
  if (exampleOf(known) === exampleOf(group)) known.kind = group.kind;
}

/** The largest first. Pages of one kind whose additions differ only in their numbers are one group too. */
function groupsOf(fates: Fates, { counted, places }: Census): Group[] {
  const [same, alike] = [new Map<string, Group>(), new Map<string, Group>()];
  for (const guessed of fates.guessed()) {
    const kind = guessed.pattern ?? counted[places[guessed.id] as number]?.name ?? '';
    join(same, `${guessed.reason} ${guessed.differs?.group ?? kind}`, {
      kind,
      urls: 1,
      first: [guessed],
      forms: [exactPattern(guessed.key).slice(0, -1)],
      isRare: true,
    });
  }
  for (const [name, group] of same) {
    const { reason, differs } = exampleOf(group);
    group.isRare = group.urls <= FEW;
    const words = group.isRare && /\d/.test(differs?.text ?? '') && (differs?.text?.match(/\p{L}+/gu) ?? []);
    join(alike, words ? `${reason} ${group.kind} ${[...new Set(words)]} 0` : name, group);
  }
  return [...alike.values()].sort((one, other) => other.urls - one.urls || byKey(exampleOf(one), exampleOf(other)));
}

function weightOf(group: Group): number {
  const { letters = 0, text = '' } = exampleOf(group).differs ?? {};
  const digits = Math.min(letters, text.replace(/\D/g, '').length);
  return (letters - digits * (1 - DIGIT_WEIGHT)) / group.urls;
}

/** More letters on fewer pages come first. Each further group of one kind counts for less, so that no kind fills the list. */
function byDoubt(groups: Group[]): Group[] {
  const taken = new Map<string, number>();
  return groups
    .map((group) => ({ group, doubt: weightOf(group) }))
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
  const isFew = group.urls <= FEW;
  return {
    url: publicUrl(site, key),
    title,
    reason,
    referrer: referrer && publicUrl(site, referrer),
    twin: twin ? publicUrl(site, twin.key) : null,
    twinTitle: twin?.title ?? null,
    differs: differs?.text ?? null,
    letters: differs?.letters ?? 0,
    evidence: PASSED_OVER[reason] ?? evidenceOf(site, reason, detail),
    urls: group.urls,
    others: group.first.slice(1).map((other) => publicUrl(site, other.key)),
    allow: pattern ? [pattern] : isFew ? group.first.map((one) => exactPattern(one.key)) : group.forms.map(widePattern),
    isDoubtful,
  };
}

export function rankGuesses(site: Site, fates: Fates, census: Census): Guess[] {
  const groups = groupsOf(fates, census);
  const withReason = (reason: Reason): Group[] => groups.filter((group) => exampleOf(group).reason === reason);
  const differing = byDoubt(groups.filter((group) => exampleOf(group).differs));
  const rare = differing.filter(({ isRare }) => isRare);
  const [named, unread] = [withReason('action'), withReason('not read')];
  const doubtful = new Set([
    ...rare.slice(0, MOST.differing),
    ...named.slice(0, MOST.named),
    ...unread.slice(0, MOST.unread),
  ]);
  return [...new Set([...doubtful, ...named, ...differing, ...unread, ...groups])]
    .slice(0, MOST.given)
    .map((group) => describe(site, fates, group, doubtful.has(group)));
}

export const doubtsAmong = (guesses: Guess[]): number => guesses.filter(({ isDoubtful }) => isDoubtful).length;
