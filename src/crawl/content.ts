import type { Context } from '../judge/context.js';
import type { Content, Reading } from '../model.js';
import { sameNumbers } from '../rules/blocks.js';
import { isOnHost } from '../rules/scope.js';
import { stampOf } from './stamp.js';

const isUnchanged = (content: Content, before: Content): boolean =>
  content.textHash === before.textHash &&
  content.linkHash === before.linkHash &&
  content.stamp === before.stamp &&
  content.kind === before.kind &&
  content.followed === before.followed &&
  sameNumbers(content.links, before.links) &&
  sameNumbers(content.blocks, before.blocks) &&
  JSON.stringify(content.declared) === JSON.stringify(before.declared);

/** Turns readings into the form in which they are stored, with ids for their links. */
export class Contents {
  readonly #context: Context;
  readonly #stamp: string;
  /** Marks the links of the page in hand, to drop repeats without a Set for each page. */
  #marks = new Int32Array(1024);
  #mark = 0;

  constructor(context: Context) {
    this.#context = context;
    this.#stamp = stampOf(context.options);
  }

  /** Gives back `before` itself if nothing differs, so that the runs share one row. */
  of(key: string, reading: Reading, before: Content | null | undefined): Content {
    const { urls } = this.#context;
    const { strip } = this.#context.sessions;
    const { kind, title, declared, textHash, shapeHash, linkHash, blocks } = reading;
    if (declared.canonical) declared.canonical = strip(declared.canonical);
    if (declared.canonical === key) delete declared.canonical;
    if (declared.refresh) declared.refresh = strip(declared.refresh);
    const named = [
      declared.canonical,
      declared.refresh,
      ...(declared.scripts ?? []),
      ...(declared.alternates?.map(([, key]) => key) ?? []),
    ];

    // What a page names in its head is followed even where its links are not.
    const ids = named.flatMap((key) => (key && (isOnHost(key) || /^https?:/.test(key)) ? urls.idOf(key) : []));
    const isMute = declared.own && this.#context.hasPublished;
    if (!declared.nofollow && !isMute) urls.idsOf(reading.links, strip, ids);
    this.#mark++;
    const followed = this.#dropRepeats(ids, 0);
    if (declared.nofollow) urls.idsOf(reading.links, strip, ids);
    this.#dropRepeats(urls.idsOf(reading.nofollowLinks, strip, ids), followed);

    const links = new Int32Array(ids);
    const content = {
      id: 0,
      stamp: this.#stamp,
      kind,
      title,
      declared,
      textHash,
      shapeHash,
      linkHash,
      blocks,
      links,
      followed,
    };
    return before && isUnchanged(content, before) ? before : content;
  }

  #dropRepeats(ids: number[], from: number): number {
    let kept = from;
    for (let i = from; i < ids.length; i++) {
      const id = ids[i] as number;
      if (id >= this.#marks.length) {
        const marks = new Int32Array(id * 2);
        marks.set(this.#marks);
        this.#marks = marks;
      }
      if (this.#marks[id] === this.#mark) continue;
      this.#marks[id] = this.#mark;
      ids[kept++] = id;
    }
    ids.length = kept;
    return kept;
  }
}
