import type { Context } from '../judge/context.js';
import type { Page, Trail } from '../model.js';
import { FORGET_AFTER_MS } from '../rules/page-state.js';
import { FULL_CREDIT } from '../rules/traps.js';
import { type Entry, Frontier, LANE } from '../store/frontier.js';
import { FRESH, HELD, Marks, QUEUED, STOPPED, VOUCHED } from './marks.js';

/** Decides which URL is visited next, and sees that each is queued once. */
export class Queue {
  readonly marks = new Marks();
  readonly frontier: Frontier;

  constructor({ db, before, startedAt }: Context) {
    this.frontier = new Frontier(db);
    if (before)
      for (const id of this.frontier.addKnown(before.run, startedAt - FORGET_AFTER_MS)) this.marks.add(id, QUEUED);
  }

  /** A URL that the user or robots.txt named, or a script. Like a fresh page, they are no trap. */
  start(id: number, referrer: number | null = null, depth: number | null = null): void {
    if (this.marks.add(id, QUEUED | VOUCHED) & QUEUED) return;
    this.frontier.add(LANE.found, id, { referrer, depth, hops: 0, credit: FULL_CREDIT, afterDuplicate: false });
  }

  /** Queues what a page leads to. */
  follow(page: Page, isDuplicate: boolean): void {
    const { marks, frontier } = this;
    const { id: referrer, depth, credit, content } = page;
    if (page.fresh) marks.add(referrer, FRESH);
    if (page.target !== null && page.outcome !== 'ok') {
      // A redirect is no step of its own: its target takes its place.
      const bits = QUEUED | (marks.has(referrer, VOUCHED) ? VOUCHED : 0);
      const trail = { referrer, depth, hops: page.hops + 1, credit, afterDuplicate: page.afterDuplicate };
      if (!(marks.add(page.target, bits) & QUEUED)) frontier.add(LANE.found, page.target, trail);
    }
    if (!content) return;

    const { links } = content;
    const isStopped = marks.has(referrer, STOPPED);
    const followed = isStopped ? 0 : content.followed;
    const bits = page.fresh ? QUEUED | VOUCHED : QUEUED;
    const hops = content.declared.refresh === undefined ? 0 : page.hops + 1;
    const trail: Trail = {
      referrer,
      depth: depth === null ? null : depth + 1,
      hops,
      credit,
      afterDuplicate: isDuplicate,
    };
    for (let i = 0; i < followed; i++) {
      const id = links[i] as number;
      if (!(marks.add(id, bits) & QUEUED)) frontier.add(LANE.found, id, trail);
    }
    for (let i = followed; i < links.length; i++) {
      const id = links[i] as number;
      if (!(marks.add(id, HELD) & (QUEUED | HELD)))
        frontier.add(i < content.followed ? LANE.stopped : LANE.nofollow, id, { ...trail, depth: null });
    }
  }

  /** New URLs first, then known ones. */
  next(): Entry | undefined {
    return this.frontier.take(LANE.found) ?? this.frontier.take(LANE.known);
  }

  /** The URLs that only links which are not followed have led to. */
  *held(): Generator<Entry> {
    for (const lane of [LANE.nofollow, LANE.stopped]) {
      for (let entry = this.frontier.take(lane); entry; entry = this.frontier.take(lane)) {
        if (!this.marks.has(entry.id, QUEUED)) yield entry;
      }
    }
  }

  get waiting(): number {
    return this.frontier.waiting(LANE.found) + this.frontier.waiting(LANE.known) + this.frontier.waiting(LANE.retry);
  }
}
