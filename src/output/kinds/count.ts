import { UrlKinds } from '../../judge/site/kinds.js';
import { isOnHost } from '../../rules/scope.js';
import { MARK, type Outline, type Verdict, type Visitor } from '../../store/outline.js';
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

/** On a large site, the first so many URLs of a top folder or script teach what its kinds are, and then one in `THINNING`. */
const [LARGE_SITE, LEARNT_WHOLE, THINNING] = [100_000, 3_000, 17];

function learn(outline: Outline): UrlKinds {
  const kinds = new UrlKinds();
  let [stem, inStem] = ['', 0];
  outline.each((_, key) => {
    if (!isOnHost(key)) return;
    // Pages at the top, such as `/first-frost`, count as one folder.
    const own = stem !== '' && key.startsWith(stem) ? stem : (/^\/[^/?]*[/?](?=.)/.exec(key)?.[0] ?? '');
    if (own !== stem) [stem, inStem] = [own, 0];
    if (outline.size < LARGE_SITE || ++inStem <= LEARNT_WHOLE || inStem % THINNING === 0) kinds.learn(key);
  });
  return kinds;
}

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const [SLASH, EQUALS] = [47, 61];

/** Whether two keys differ only in the numbers that follow a `/` or a `=`, and so are of one kind. */
function differInNumbers(one: string, other: string): boolean {
  let [i, j] = [0, 0];
  while (i < one.length) {
    const code = one.charCodeAt(i++);
    if (code !== other.charCodeAt(j++)) return false;
    if ((code !== SLASH && code !== EQUALS) || !isDigit(one.charCodeAt(i)) || !isDigit(other.charCodeAt(j))) continue;
    while (isDigit(one.charCodeAt(i))) i++;
    while (isDigit(other.charCodeAt(j))) j++;
  }
  return j === other.length;
}

/** Gives a key's kind, and spares the work for one like either of the last two, as most of a large site's are. */
function namer(kinds: UrlKinds): (key: string) => string {
  let [last, before] = [
    { key: '', name: '' },
    { key: '', name: '' },
  ];
  return (key) => {
    if (!isOnHost(key)) return kinds.nameOf(key);
    if (differInNumbers(key, last.key)) return last.name;
    if (differInNumbers(key, before.key)) return before.name;
    [last, before] = [{ key, name: kinds.nameOf(key) }, last];
    return last.name;
  };
}

/** `alongside` hears of each URL too, which spares its caller a pass over the keys. */
export function takeCensus(outline: Outline, alongside?: Visitor): Census {
  const nameOf = namer(learn(outline));
  const counted = [counter('', '')];
  const byName = new Map<string, number>();
  const places = new Uint16Array(outline.size);
  outline.each((id, key, verdict) => {
    alongside?.(id, key, verdict);
    const name = nameOf(key);
    let place = byName.get(name) ?? 0;
    if (place === 0 && counted.length < MOST_COUNTED) {
      place = counted.push(counter(name, key)) - 1;
      byName.set(name, place);
    }
    places[id] = place;
    const kind = counted[place] as Counted;
    if (kind.urls++ === 0) kind.firstKey = key;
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
