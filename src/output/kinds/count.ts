import { UrlKinds } from '../../judge/site/kinds.js';
import { isOnHost } from '../../rules/scope.js';
import { MARK, type Outline, type Verdict } from '../../store/outline.js';
import { matcher, slugPattern } from './pattern.js';

/** Sorts a run's URLs into kinds. */

/** Further kinds are counted as one. */
const MOST_COUNTED = 20_000;
const EXAMPLES = 5;

export interface Counted {
  name: string;
  urls: number;
  /** For each fate, its count, how many of those are lost, and its first few ids and keys. */
  fates: Map<Verdict, { urls: number; lost: number; first: [id: number, key: string][] }>;
  requested: number;
  added: number;
  removed: number;
  moved: number;
  firstKey: string;
  lastKey: string;
  /** A test for the narrower pattern, while every URL has passed it. */
  isSlug: ((key: string) => boolean) | undefined;
}

export interface Census {
  /** In the order in which they were met. The first stands for all that were one too many. */
  counted: Counted[];
  /** For each id, its place in `counted`. */
  places: Uint16Array;
}

function counter(name: string, key: string): Counted {
  const narrow = slugPattern(name);
  const counts = { urls: 0, requested: 0, added: 0, removed: 0, moved: 0 };
  return {
    name,
    ...counts,
    fates: new Map(),
    firstKey: key,
    lastKey: key,
    isSlug: narrow ? matcher(narrow) : undefined,
  };
}

export const urlsWith = ({ fates }: Counted, verdict: Verdict): number => fates.get(verdict)?.urls ?? 0;

/** A folder's or a script's first so many URLs teach what its kinds are. Of the rest, one in `THINNING` is learnt. */
const [LEARNT_WHOLE, THINNING] = [10_000, 16];

function learn(outline: Outline): UrlKinds {
  const kinds = new UrlKinds();
  let [stem, inStem] = ['', 0];
  outline.each((_, key) => {
    if (!isOnHost(key)) return;
    if (stem === '' || !key.startsWith(stem)) [stem, inStem] = [/^\/[^/?]*[/?]?/.exec(key)?.[0] as string, 0];
    if (stem === '/') stem = '';
    if (++inStem <= LEARNT_WHOLE || inStem % THINNING === 0) kinds.learn(key);
  });
  return kinds;
}

export function takeCensus(outline: Outline): Census {
  const kinds = learn(outline);
  const counted = [counter('', '')];
  const byName = new Map<string, number>();
  const places = new Uint16Array(outline.size);
  outline.each((id, key, verdict) => {
    const name = kinds.nameOf(key);
    let place = byName.get(name) ?? 0;
    if (place === 0 && counted.length < MOST_COUNTED) {
      place = counted.push(counter(name, key)) - 1;
      byName.set(name, place);
    }
    places[id] = place;
    const kind = counted[place] as Counted;
    kind.urls++;
    kind.lastKey = key;
    if (kind.isSlug?.(key) === false) kind.isSlug = undefined;
    if (outline.has(id, MARK.requested)) kind.requested++;
    if (outline.has(id, MARK.added)) kind.added++;
    if (outline.has(id, MARK.removed)) kind.removed++;
    if (outline.has(id, MARK.moved)) kind.moved++;
    const fate = kind.fates.get(verdict) ?? { urls: 0, lost: 0, first: [] };
    if (fate.urls === 0) kind.fates.set(verdict, fate);
    if (fate.urls++ < EXAMPLES) fate.first.push([id, key]);
    if (outline.has(id, MARK.removed) && !outline.has(id, MARK.moved)) fate.lost++;
  });
  return { counted, places };
}
