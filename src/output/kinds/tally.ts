import type { Reason, Site } from '../../model.js';
import { isOnHost, publicUrl } from '../../rules/scope.js';
import type { Fates } from '../../store/fates.js';
import type { Outline, Verdict } from '../../store/outline.js';
import type { KindReason, UrlKind } from '../../summary.js';
import { type Census, type Counted, urlsWith } from './count.js';
import { type Cell, cellsOf } from './overlaps.js';
import { matcher, slugPattern, widePattern } from './pattern.js';

const MOST = { kinds: 300, hosts: 10, examples: 3, others: 3 };

/** Fewer slugs than these may all have a dash by chance. */
const LEAST_SLUGS = 5;

/** A site as its kinds of URL. It has no rules of its own: it counts stored reasons. */
export interface KindTally {
  /** The largest first. */
  kinds: UrlKind[];
  /** The kinds that are too small to be among those. */
  smaller: { kinds: number; listed: number; leftOut: number; lost: number };
  /** The other hosts that most links lead to. */
  hosts: { host: string; urls: number }[];
}

/** With what the report needs in order to work out a choice of kinds. */
export interface Tallied extends KindTally {
  cells: Cell[];
  /** The place in `kinds` of an id's kind, or -1. */
  rankOf(id: number): number;
}

const sum = <Item>(items: Item[], value: (item: Item) => number): number =>
  items.reduce((total, item) => total + value(item), 0);

const leftOutOf = (kind: Counted): number => kind.urls - urlsWith(kind, 'listed') - urlsWith(kind, 'waiting');

/** The narrower pattern, where it spares another kind. */
function patternOf(kind: Counted, all: Counted[]): string {
  const wide = widePattern(kind.name);
  const { isSlug } = kind;
  if (!isSlug || kind.urls < LEAST_SLUGS) return wide;
  const isWide = matcher(wide);
  const spares = all.some(({ firstKey }) => isWide(firstKey) && !isSlug(firstKey));
  return spares ? (slugPattern(kind.name) as string) : wide;
}

function reasonOf(site: Site, fates: Fates, reason: Reason, urls: number, first: [number, string][]): KindReason {
  const some = first.flatMap(([id]) => fates.get(id) ?? []).filter((fate) => fate.reason === reason);
  const times = (detail: string | null): number => some.filter((fate) => fate.detail === detail).length;
  const [typical] = some.toSorted((one, other) => times(other.detail) - times(one.detail));
  // A view that was never requested has no page to show for it.
  const shown = [typical, ...some].find((fate) => fate?.target) ?? typical;
  return {
    reason,
    urls,
    evidence: typical?.detail ?? null,
    example: publicUrl(site, shown?.key ?? first[0]?.[1] ?? ''),
    target: shown?.target ? publicUrl(site, shown.target) : null,
  };
}

function describe(site: Site, fates: Fates, kind: Counted): Omit<UrlKind, 'pattern' | 'alsoSelects'> {
  const bySize = [...kind.fates].sort(([, one], [, other]) => other.urls - one.urls);
  const examples = bySize.flatMap(([, { first }]) => first);
  const titles = examples.slice(0, 4 * MOST.examples).flatMap(([id]) => fates.get(id)?.title || []);
  return {
    name: kind.name,
    listed: urlsWith(kind, 'listed'),
    leftOut: leftOutOf(kind),
    waiting: urlsWith(kind, 'waiting'),
    requested: kind.requested,
    verdict: bySize[0]?.[0] as Verdict,
    reasons: bySize.flatMap(([verdict, { urls, first }]) =>
      verdict === 'listed' || verdict === 'waiting' ? [] : reasonOf(site, fates, verdict, urls, first),
    ),
    examples: examples.slice(0, MOST.examples).map(([, key]) => publicUrl(site, key)),
    titles: [...new Set(titles)].slice(0, MOST.examples),
    added: kind.added,
    lost: kind.removed - kind.moved,
    moved: kind.moved,
    lostFor: Object.fromEntries(bySize.flatMap(([verdict, { lost }]) => (lost > 0 ? [[verdict, lost]] : []))),
  };
}

function alsoSelected(rank: number, cells: Cell[], shown: Counted[]): UrlKind['alsoSelects'] {
  const others = cells.filter(({ kind, selectedBy }) => kind !== rank && selectedBy.includes(rank));
  const names = others
    .sort((one, other) => other.listed - one.listed || other.urls - one.urls)
    .flatMap(({ kind }) => shown[kind]?.name ?? []);
  return {
    urls: sum(others, ({ urls }) => urls),
    listed: sum(others, ({ listed }) => listed),
    kinds: [...new Set(names)].slice(0, MOST.others),
  };
}

export function tallyKinds(site: Site, fates: Fates, outline: Outline, census: Census): Tallied {
  const [overflow, ...counted] = census.counted as [Counted, ...Counted[]];
  counted.sort((one, other) => other.urls - one.urls || urlsWith(other, 'listed') - urlsWith(one, 'listed'));
  const own = counted.filter(({ name }) => isOnHost(name));
  const shown = own.slice(0, MOST.kinds);
  const rest = [...own.slice(MOST.kinds), ...(overflow.urls > 0 ? [overflow] : [])];
  const patterns = shown.map((kind) => patternOf(kind, own));
  const cells = cellsOf(outline, census, shown, patterns);
  const ranks = census.counted.map((kind) => shown.indexOf(kind));
  return {
    kinds: shown.map((kind, rank) => {
      const { name, ...counts } = describe(site, fates, kind);
      return { name, pattern: patterns[rank] as string, ...counts, alsoSelects: alsoSelected(rank, cells, shown) };
    }),
    smaller: {
      kinds: rest.length,
      listed: sum(rest, (kind) => urlsWith(kind, 'listed')),
      leftOut: sum(rest, leftOutOf) - urlsWith(overflow, 'off-site'),
      lost: sum(rest, ({ removed, moved }) => removed - moved),
    },
    hosts: counted
      .filter(({ name }) => /^https?:/.test(name))
      .slice(0, MOST.hosts)
      .map(({ name, urls }) => ({ host: name.replace(/^\w+:\/\/|\/\*$/g, ''), urls })),
    cells,
    rankOf: (id) => ranks[census.places[id] as number] as number,
  };
}
