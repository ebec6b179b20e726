import type { Context } from '../judge/context.js';
import type { Content, Page, Trail } from '../model.js';
import { FORGET_AFTER_MS } from '../rules/page-state.js';
import { ACTION, COMMAND, GUESSED } from '../rules/phrases.js';
import { type Entry, Frontier, LANE, type Lane } from '../store/frontier.js';

/** New URLs come before known ones, so that a run which is cut short has them. */
const SERVED = [LANE.wanted, LANE.found, LANE.known];

/** Decides which URL is visited next, and sees that each is visited once. */
export class Queue {
  readonly frontier: Frontier;
  readonly #context: Context;

  constructor(context: Context) {
    const { db, before, marks, startedAt } = context;
    this.#context = context;
    this.frontier = new Frontier(db);
    for (const id of before ? this.frontier.addKnown(before.run, startedAt - FORGET_AFTER_MS) : [])
      marks.queued.add(id);
  }

  /** A URL that the user or robots.txt named. */
  start(id: number, referrer: number | null = null, depth: number | null = null): void {
    const { marks } = this.#context;
    marks.resting.delete(id);
    for (const mark of [marks.released, marks.clickable]) mark.add(id);
    if (marks.queued.add(id)) this.frontier.add(LANE.wanted, id, { referrer, depth, hops: 0, label: 0 });
  }

  /** Has a URL requested, although it has had its turn. */
  again(id: number, trail: Trail, lane: Lane = LANE.found): void {
    this.#reopen(id);
    this.frontier.add(lane, id, trail);
  }

  #reopen(id: number): void {
    const { marks } = this.#context;
    marks.wanted.add(id);
    for (const mark of [marks.taken, marks.waiting, marks.resting]) mark.delete(id);
  }

  /** Has the URLs requested that a round has chosen. */
  release(ids: number[]): void {
    const { marks, pages } = this.#context;
    for (const id of ids) {
      marks.released.add(id);
      this.#reopen(id);
    }
    this.frontier.addRecorded(LANE.found, pages.run, ids);
  }

  /** Queues what a page leads to. `before` is what it had last night, if its links are to be compared with those. */
  follow(page: Page, before?: Content | null): void {
    const { marks, urls, admission } = this.#context;
    const { id: referrer, depth, content, label, target } = page;
    // A redirect is no step of its own: its target takes its place, and is worth a request in any kind.
    if (target !== null && page.outcome !== 'ok') {
      // A link that lost its session id unasked is an action's as much as before.
      const carried = [marks.clickable, marks.linked, ...(page.checkedAt === null ? [marks.acts, marks.doubtful] : [])];
      for (const mark of carried) if (mark.has(referrer)) mark.add(target);
      this.#want(target, { referrer, depth, hops: page.hops + 1, label });
    }
    if (!content) return;

    const { links, labels, followed, declared } = content;
    const hops = declared.refresh === undefined ? 0 : page.hops + 1;
    const trail: Trail = { referrer, depth: depth === null ? null : depth + 1, hops, label: 0 };
    for (const key of [declared.canonical, declared.refresh, ...(declared.scripts ?? [])])
      if (key?.[0] === '/')
        this.#want(urls.idOf(key), key === declared.canonical ? { ...trail, hops: page.hops + 1 } : trail);
    const isPage = content.kind === 'page';
    for (let i = 0; i < links.length; i++) {
      const id = links[i] as number;
      const own = labels[i] ?? 0;
      if (!(own & GUESSED)) marks.clickable.add(id);
      if (own & COMMAND) marks.doubtful.add(id);
      if (own & ACTION && marks.acts.add(id)) admission.shun(urls.keyOf(id));
      if (isPage && id !== referrer) marks.linked.add(id);
      if (marks.queued.has(id) || !(i < followed ? marks.queued : marks.held).add(id)) continue;
      trail.label = own;
      if (i < followed) this.frontier.add(LANE.found, id, trail);
      else this.frontier.add(LANE.nofollow, id, { ...trail, depth: null });
    }
    if (before !== undefined && before !== content) this.#wake(content, before, trail);
  }

  /** A link that is new, or has a new label, may lead to a page now. */
  #wake({ links, labels, followed }: Content, before: Content | null, trail: Trail): void {
    const { marks } = this.#context;
    const had = new Map(Array.from(before?.links ?? [], (id, i) => [id, before?.labels[i]]));
    for (let i = 0; i < followed; i++) {
      const [id, label] = [links[i] as number, labels[i] as number];
      if (had.get(id) === label) continue;
      marks.fresh.add(id);
      if (marks.resting.has(id)) this.again(id, { ...trail, label });
    }
  }

  #want(id: number, trail: Trail): void {
    const { marks } = this.#context;
    marks.wanted.add(id);
    if (marks.waiting.has(id)) this.again(id, trail, LANE.wanted);
    else if (marks.queued.add(id)) this.frontier.add(LANE.wanted, id, trail);
  }

  next(): Entry | undefined {
    for (const lane of SERVED) {
      const entry = this.#take(lane);
      if (entry) return entry;
    }
    return undefined;
  }

  #take(lane: Lane): Entry | undefined {
    for (let entry = this.frontier.take(lane); entry; entry = this.frontier.take(lane))
      if (this.#context.marks.taken.add(entry.id)) return entry;
    return undefined;
  }

  /** The URLs that only links marked nofollow lead to. */
  *unfollowed(): Generator<Entry> {
    const { marks } = this.#context;
    for (let entry = this.frontier.take(LANE.nofollow); entry; entry = this.frontier.take(LANE.nofollow))
      if (!marks.queued.has(entry.id)) yield entry;
  }

  get waiting(): number {
    return this.frontier.waiting(...SERVED, LANE.retry);
  }
}
