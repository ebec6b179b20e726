import type { Context } from '../judge/context.js';
import type { Content, Reading } from '../model.js';
import { sameNumbers } from '../rules/blocks.js';
import { roomForNumbers } from '../rules/numbers.js';
import { ACTION, COUNTS, GUESSED, LABEL_FLAGS, NOFOLLOW, nameIn, WORDED, wordsOf } from '../rules/phrases.js';
import { isOnHost } from '../rules/scope.js';

const isUnchanged = (content: Content, before: Content): boolean =>
  content.textHash === before.textHash &&
  content.linkHash === before.linkHash &&
  content.stamp === before.stamp &&
  content.kind === before.kind &&
  content.followed === before.followed &&
  sameNumbers(content.links, before.links) &&
  sameNumbers(content.labels, before.labels) &&
  sameNumbers(content.blocks, before.blocks) &&
  sameNumbers(content.places, before.places) &&
  sameNumbers(content.details, before.details) &&
  JSON.stringify(content.declared) === JSON.stringify(before.declared);

/** A link's second label, with the index and the words of its first. */
type Second = [index: number, first: number, label: number];

/** Each row of a board links its thread by an icon, and then by its title. What stands first on several links names none. */
function preferNames(labels: Int32Array, seconds: Second[]): void {
  const counts = new Map<number, number>();
  const once = [...new Map(seconds.toReversed().map((second) => [second[0], second])).values()];
  for (const [, first] of once) counts.set(first, (counts.get(first) ?? 0) + 1);
  for (const [index, first, label] of once)
    if ((counts.get(first) as number) > 1)
      labels[index] = wordsOf(label) | ((labels[index] as number) & LABEL_FLAGS & ~COUNTS);
}

/** Turns readings into the form in which they are stored, with ids for their links. */
export class Contents {
  readonly #context: Context;
  /** Where each URL stands among the links of the page in hand, to drop repeats without a Set for each page. */
  #slots = new Int32Array(1024);

  constructor(context: Context) {
    this.#context = context;
  }

  /** Gives back `before` itself if nothing differs, so that the runs share one row. */
  of(key: string, reading: Reading, before: Content | null | undefined): Content {
    const { urls } = this.#context;
    const { strip } = this.#context.sessions;
    const { kind, title, declared } = reading;
    if (declared.canonical) declared.canonical = strip(declared.canonical);
    if (declared.canonical === key) delete declared.canonical;
    if (declared.refresh) declared.refresh = strip(declared.refresh);
    // What a page names in its head is followed even where its links are not.
    const ids: number[] = [];
    const name = (to: string | undefined): void => {
      if (to && (isOnHost(to) || /^https?:/.test(to))) ids.push(urls.idOf(to));
    };
    name(declared.canonical);
    name(declared.refresh);
    for (const script of declared.scripts ?? []) name(script);
    for (const [, alternate] of declared.alternates ?? []) name(alternate);
    const named = ids.length;
    if (!declared.own || !this.#context.hasPublished) urls.idsOf(reading.links, strip, ids);
    const { followNofollow } = this.#context.options;
    const all = declared.nofollow && !followNofollow ? NOFOLLOW : 0;
    const labelAt = (i: number): number =>
      i < named ? 0 : ((reading.labels[i - named] ?? 0) & ~(followNofollow ? NOFOLLOW : 0)) | all;
    const { links, labels, followed } = this.#distinct(ids, labelAt);
    const { stamp } = this.#context;
    const { textHash, shapeHash, linkHash, blocks, places, details, phrases, texts } = reading;
    const content = {
      id: 0,
      stamp,
      kind,
      title,
      declared,
      textHash,
      shapeHash,
      linkHash,
      blocks,
      places,
      details,
      phrases,
      texts,
      links,
      labels,
      followed,
    };
    return before && isUnchanged(content, before) ? before : content;
  }

  /** Each URL once, those that are followed first. Of its labels it keeps the first that has words, unless that is a control. */
  #distinct(ids: number[], labelAt: (index: number) => number): Pick<Content, 'links' | 'labels' | 'followed'> {
    const all = roomForNumbers(ids.length * 2);
    const half = ids.length;
    let count = 0;
    let followed = 0;
    let hasHeld = false;
    const seconds: Second[] = [];
    for (let held = 0; held === 0 || (held === NOFOLLOW && hasHeld); held += NOFOLLOW) {
      for (let i = 0; i < half; i++) {
        const id = ids[i] as number;
        const label = labelAt(i);
        hasHeld ||= (label & NOFOLLOW) !== 0;
        if ((label & NOFOLLOW) !== held) continue;
        if (id >= this.#slots.length) this.#grow(id);
        const slot = this.#slots[id] as number;
        if (slot < count && all[slot] === id) {
          const first = all[half + slot] as number;
          const words = first & WORDED ? first : label;
          if (nameIn(label) !== 0 && wordsOf(words) !== wordsOf(label))
            seconds.push([half + slot, wordsOf(first), label]);
          all[half + slot] =
            (words & ~(GUESSED | NOFOLLOW)) |
            (first & NOFOLLOW) |
            ((first | label) & ACTION) |
            (first & label & GUESSED);
        } else {
          this.#slots[id] = count;
          all[count] = id;
          all[half + count++] = label;
        }
      }
      if (held === 0) followed = count;
    }
    if (seconds.length > 1) preferNames(all, seconds);
    return { links: all.subarray(0, count), labels: all.subarray(half, half + count), followed };
  }

  #grow(id: number): void {
    const slots = new Int32Array(id * 2);
    slots.set(this.#slots);
    this.#slots = slots;
  }
}
