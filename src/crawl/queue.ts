import type { LinkActions } from '../judge/actions/links.js';
import type { Context } from '../judge/context.js';
import { CLICKABLE, CUT, ENDORSED, HELD, NAMED, QUEUED, RESTING, TAKEN, WANTED } from '../judge/marks.js';
import { dueTonight, RESTING_REASONS } from '../judge/traps/rotation.js';
import type { Page, Trail } from '../model.js';
import { FORGET_AFTER_MS } from '../rules/page-state.js';
import { ACTION, GUESSED, nameIn, wordsOf } from '../rules/phrases.js';
import { type Entry, Frontier, LANE, type Lane } from '../store/frontier.js';

/** New names first, then other new URLs, then known ones, and last what promises little. */
const SERVED = [LANE.named, LANE.found, LANE.known, LANE.further, LANE.doubtful];

/** Decides which URL is visited next, and sees that each is visited once. */
export class Queue {
  readonly frontier: Frontier;
  readonly #context: Context;
  readonly #actions: LinkActions;
  readonly isRelearning: boolean;
  /** The URLs up to this id were met on an earlier night. */
  readonly #lastKnown: number;
  /** What is still to be queued of last night's URLs. */
  #later: 'rotation' | 'unlinked' | undefined;

  /** With `isRelearning`, last night's pages were read in another way, and are found through their links as on a first night. */
  constructor(context: Context, actions: LinkActions, isRelearning: boolean) {
    const { db, before, marks } = context;
    this.#context = context;
    this.#actions = actions;
    this.frontier = new Frontier(db);
    this.isRelearning = isRelearning;
    this.#lastKnown = before && !isRelearning ? before.lastId() : 0;
    this.#later = before && (isRelearning ? 'unlinked' : 'rotation');
    if (this.#later !== 'rotation') return;
    for (const [id, lane] of this.#addKnown(RESTING_REASONS))
      marks.add(id, lane === LANE.resting ? QUEUED | RESTING : QUEUED);
  }

  #addKnown(resting: string[]): Iterable<[id: number, lane: Lane]> {
    const { before, startedAt } = this.#context;
    return this.frontier.addKnown(before?.run ?? 0, startedAt - FORGET_AFTER_MS, resting);
  }

  /** Whether a known page is judged by its kind once more, as if it were new. */
  isRelearnt({ content }: Page): boolean {
    return this.isRelearning && content !== null;
  }

  /** A URL that the user or robots.txt named. */
  start(id: number, referrer: number | null = null, depth: number | null = null): void {
    const before = this.#context.marks.add(id, QUEUED | WANTED | CLICKABLE);
    if (!(before & QUEUED) || before & RESTING) this.again(id, { referrer, depth, hops: 0, label: 0 }, LANE.named);
  }

  /** Queues a URL once more, although it has had its turn. */
  again(id: number, trail: Trail, lane: Lane = LANE.found): void {
    this.#context.marks.remove(id, TAKEN | CUT | RESTING);
    this.frontier.add(lane, id, trail);
  }

  /** A page that was empty has come to life, so the next ones of its kind may have too. */
  wake({ id: referrer, key, depth, content }: Page): void {
    const { marks, model, urls } = this.#context;
    for (const id of content?.links.subarray(0, content.followed) ?? []) {
      if (marks.has(id, RESTING) && model.kindOf(urls.keyOf(id)) === model.kindOf(key))
        this.again(id, { referrer, depth: depth === null ? null : depth + 1, hops: 0, label: 0 });
    }
  }

  /** Queues what a page leads to. */
  follow(page: Page): void {
    const { marks } = this.#context;
    const { id: referrer, depth, content, label, target } = page;
    if (target !== null && page.outcome !== 'ok') {
      // A redirect is no step of its own: its target takes its place, and is worth a request in any kind.
      const bits = QUEUED | WANTED | (marks.has(referrer, CLICKABLE) ? CLICKABLE : 0);
      this.#add(
        target,
        marks.add(target, marks.has(target, RESTING) ? QUEUED : bits),
        LANE.named,
        { referrer, depth, hops: page.hops + 1, label },
        true,
      );
    }
    if (!content) return;

    const { links, labels, followed, declared } = content;
    const hops = declared.refresh === undefined ? 0 : page.hops + 1;
    const trail: Trail = { referrer, depth: depth === null ? null : depth + 1, hops, label: 0 };
    const bits = page.yielded ? QUEUED | ENDORSED : QUEUED;
    for (const key of [declared.canonical, declared.refresh, ...(declared.scripts ?? [])])
      if (key?.[0] === '/') this.#want(this.#context.urls.idOf(key), trail);
    let lastWords = -1;
    for (let i = 0; i < links.length; i++) {
      const id = links[i] as number;
      const own = labels[i] ?? 0;
      if (own & ACTION) this.#actions.note(id);
      const clickable = own & GUESSED ? 0 : CLICKABLE;
      const had = marks.add(id, (i < followed ? bits : HELD) | clickable);
      if ((had & (TAKEN | CUT)) === TAKEN) continue;
      trail.label = own;
      if (i >= followed) {
        if (!(had & (QUEUED | HELD))) this.frontier.add(LANE.nofollow, id, { ...trail, depth: null });
      } else if (!(had & QUEUED) || (id > this.#lastKnown && !(had & NAMED))) {
        const words = wordsOf(own);
        const namesakes = this.#countName(id, nameIn(own), had);
        if (namesakes === 2) marks.add(id, ENDORSED);
        if (namesakes === 1) {
          marks.add(id, NAMED);
          this.#add(id, had, LANE.named, trail, true);
        } else if (!(had & QUEUED)) {
          // The first of a row of like links is tried on several pages before the rest of any.
          this.frontier.add(
            words === lastWords && this.#context.model.hasRepeats ? LANE.further : LANE.found,
            id,
            trail,
          );
          lastWords = words;
        }
      }
    }
  }

  /**
   * How many URLs a name leads to with this one; zero if the link says nothing new. The second is worth as much as a
   * link from a page with content, since one title may lead to a chapter in two editions.
   */
  #countName(id: number, name: number, had: number): number {
    const { labels } = this.#context.model;
    return name === 0 || id <= this.#lastKnown || (had & QUEUED && labels.get(name) !== 0) ? 0 : labels.add(name);
  }

  #want(id: number, trail: Trail): void {
    const { marks } = this.#context;
    if (!marks.has(id, RESTING)) this.#add(id, marks.add(id, QUEUED | WANTED), LANE.named, trail, false);
  }

  /** `had` are the URL's marks before this link. With `isBetter`, the link moves it ahead. */
  #add(id: number, had: number, lane: Lane, trail: Trail, isBetter: boolean): void {
    if (had & CUT) this.again(id, trail, lane);
    else if (!(had & QUEUED) || (isBetter && !(had & (TAKEN | RESTING)) && id > this.#lastKnown))
      this.frontier.add(lane, id, trail);
  }

  next(): Entry | undefined {
    const { marks } = this.#context;
    for (const lane of SERVED) {
      for (let entry = this.frontier.take(lane); entry; entry = this.frontier.take(lane))
        if (!(marks.add(entry.id, TAKEN) & TAKEN)) return entry;
    }
    return undefined;
  }

  /** When the queue has run empty: adds those of last night's URLs that waited for that. False if there are none. */
  addLater(): boolean {
    const { marks, before } = this.#context;
    const later = this.#later;
    this.#later = undefined;
    if (later === 'unlinked') for (const [id] of this.#addKnown([])) marks.add(id, QUEUED);
    for (const id of later === 'rotation' ? [...dueTonight(this.#context)] : []) {
      if (marks.has(id, TAKEN) && !marks.has(id, CUT)) continue;
      marks.add(id, QUEUED | WANTED);
      this.again(id, before?.get(id) as Page, LANE.doubtful);
    }
    return later !== undefined;
  }

  /** The URLs of a lane that nothing has led to a visit of. */
  *left(lane: Lane): Generator<Entry> {
    for (let entry = this.frontier.take(lane); entry; entry = this.frontier.take(lane))
      if (!(this.#context.marks.add(entry.id, TAKEN) & TAKEN)) yield entry;
  }

  get waiting(): number {
    return this.frontier.waiting(...SERVED, LANE.retry);
  }
}
