import type { Content, Fingerprint, Page } from '../../model.js';
import { type Block, listBlocks } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';
import type { Context } from '../context.js';
import type { Probe } from '../probe.js';
import { differenceOf, groupBy, lostEnd, shuffledBlocks } from '../site/difference.js';
import { hasPrice, slotOf } from '../site/volatile.js';
import type { Census, Changed } from './census.js';
import { type Change, changesOf, type Meanings } from './changes.js';

/** A pick among three comes twice running on so many pages once in 27 times. Further pages need no second request. */
const PROOFS = 3;
/** Of the 50 requests and 30% that a night may spend beside the listed pages, what unlisted URLs and decoys leave. */
const MOST_REQUESTS = { fixed: 15, share: 0.08 };
/** A site that has refused so many second requests gets no more. Each has had its retries. */
const MOST_UNANSWERED = 2;

export interface Revision extends Changed {
  page: Page & { content: Content };
  meanings: Meanings;
}

/** What second requests have shown of the changes in one slot, or of one figure. */
interface Trial {
  lasted: number;
  passed: number;
  /** The most changes that one page had there, all of which passed. */
  size: number;
}

const trialName = (kind: number, { sort, name, block }: Change): number =>
  sort === 'figure' ? name : mix(kind, slotOf(block));

function countByTrial({ kind, changes }: Changed): Map<number, number> {
  const counts = new Map<number, number>();
  for (const change of changes) counts.set(trialName(kind, change), (counts.get(trialName(kind, change)) ?? 0) + 1);
  return counts;
}

/** `passed` are the indexes of the blocks that a further reply has lacked. Two picks may have a price of one shape, which looks like a new price. */
const isStill =
  (passed: Set<number> | undefined) =>
  ({ sort, block }: Change): boolean =>
    sort === 'removed' || !passed?.has(block.index);

export function endLost(whole: Fingerprint, part: Fingerprint): Block[] {
  const { added, removed } = differenceOf(whole, part);
  return lostEnd(whole, part, removed, added);
}

/** Asks again for the pages whose changes may be made afresh for each request: a counter, a random pick or a broken reply. */
export class Rereads {
  readonly #context: Context;
  readonly #census: Census;
  readonly #trials = new Map<number, Trial>();
  /** The pages whose second reply had the end that the first lacked, and all that had a second reply. */
  readonly #flukes = new Set<number>();
  readonly #answered = new Set<number>();
  /** For each of those whose changes stand where it has changed again: the most blocks that did so in each slot. */
  readonly #turnovers = new Map<number, Map<number, number>>();
  readonly #passed = new Map<number, Set<number>>();
  #left: number;
  #unanswered = 0;

  constructor(context: Context, census: Census) {
    this.#context = context;
    this.#census = census;
    this.#left = MOST_REQUESTS.fixed + census.compared * MOST_REQUESTS.share;
  }

  /** One at a time, since what each shows may explain all the others. */
  async ask(probe: Probe, revision: Revision): Promise<void> {
    const { page, before, after } = revision;
    const isCut = endLost(before, after).length > 0;
    const isFile = page.served.etag !== undefined && page.served.modifiedAt !== undefined;
    if (this.#left < 1 || this.#unanswered >= MOST_UNANSWERED || (isFile && !isCut)) return;
    if (!isCut && this.unexplained(revision).every((change) => this.#isLasting(revision.kind, change))) return;
    const reading = await this.#reread(probe, revision);
    if (!reading) return;
    this.#answered.add(page.id);
    if (isCut && endLost(reading, after).length > 0) {
      this.#flukes.add(page.id);
      return;
    }
    const left = countByTrial({ ...revision, changes: await this.#outlasting(probe, revision, reading) });
    for (const [name, count] of countByTrial(revision)) {
      const trial = this.#trials.get(name) ?? { lasted: 0, passed: 0, size: 0 };
      this.#trials.set(name, trial);
      if (left.get(name) === count) trial.lasted++;
      else if (!left.has(name)) Object.assign(trial, { passed: trial.passed + 1, size: Math.max(trial.size, count) });
    }
  }

  async #reread(probe: Probe, { page, after }: Revision): Promise<Fingerprint | undefined> {
    this.#left--;
    const reading = await this.#context.model.reread(probe, page.key, after);
    if (!reading) this.#unanswered++;
    return reading;
  }

  /** The changes that further requests do not explain. Where a slot has changed again, a pick may have come twice by chance. */
  async #outlasting(probe: Probe, revision: Revision, second: Fingerprint): Promise<Change[]> {
    const { page, before, after, meanings } = revision;
    const turnover = new Map<number, number>();
    const passed = new Set<number>();
    this.#passed.set(page.id, passed);
    for (let reading: Fingerprint | undefined = second, times = 1; ; times++) {
      const { added = [], removed = [], altered = [] } = reading ? differenceOf(after, reading) : {};
      for (const blocks of [added, removed, altered.map(([block]) => block)])
        for (const [slot, { length }] of groupBy(blocks, slotOf))
          turnover.set(slot, Math.max(turnover.get(slot) ?? 0, length));
      for (const { index } of [...removed, ...(reading ? this.#movedPicks(after, reading, altered) : [])])
        passed.add(index);
      const changes = changesOf(this.#context, page.key, before, after, meanings).filter(isStill(passed));
      const restless = changes.filter(({ block }) => turnover.has(slotOf(block)));
      if (restless.length > 0) this.#turnovers.set(page.id, turnover);
      // Another order may be a whole list's, or that of picks which have all come again.
      const shuffled = new Set((reading ? shuffledBlocks(after, reading) : []).map(({ place }) => place));
      const isOpen =
        restless.some(({ sort }) => sort !== 'removed') || changes.some(({ block }) => shuffled.has(block.place));
      if (!reading || times > PROOFS || this.#left < 1 || !isOpen) return changes;
      reading = await this.#reread(probe, revision);
    }
  }

  /** The blocks that have left a box of picks for another place, as "Call for price" does with its product. */
  #movedPicks(after: Fingerprint, reading: Fingerprint, altered: [Block, Block][]): Block[] {
    const stayed = new Set(
      [...listBlocks(reading), ...altered.map(([block]) => block)].map(({ hash, place }) => mix(hash, place)),
    );
    const { volatile } = this.#context.model;
    return listBlocks(after).filter(
      ({ hash, place }) => volatile.rotatesSomewhere(place) && !stayed.has(mix(hash, place)),
    );
  }

  /** Last night's picks may not come again in a few requests. No more can have gone than the box is seen to hold. */
  #withoutOldPicks({ page, kind, changes }: Revision): Change[] {
    const { volatile } = this.#context.model;
    const turnover = this.#turnovers.get(page.id);
    if (!turnover) return changes;
    const gone = groupBy(
      changes.flatMap(({ sort, block }) => (sort === 'removed' ? block : [])),
      slotOf,
    );
    const isPick = (slot: number): boolean => (gone.get(slot)?.length ?? 0) <= (turnover.get(slot) ?? 0);
    // A few prices come with many picks, and so again and again.
    const isPicksPrice = ({ sort, block, isFact }: Change): boolean =>
      sort === 'added' &&
      !isFact &&
      hasPrice(block) &&
      turnover.has(slotOf(block)) &&
      volatile.rotates(kind, block.place);
    return changes.filter((change) =>
      change.sort === 'removed' ? !isPick(slotOf(change.block)) : !isPicksPrice(change),
    );
  }

  #isLasting(kind: number, change: Change): boolean {
    const trial = this.#trials.get(trialName(kind, change));
    return trial !== undefined && trial.lasted >= PROOFS && trial.passed === 0;
  }

  /** An advert may share its slot with each page's own text. Then only a page with more changes there has an edit. */
  unexplained(revision: Revision): Change[] {
    const { page, kind, changes } = revision;
    if (this.#answered.has(page.id)) return this.#withoutOldPicks(revision).filter(isStill(this.#passed.get(page.id)));
    const counts = countByTrial(revision);
    return changes.filter((change) => {
      const name = trialName(kind, change);
      const { passed = 0, size = 0 } = this.#trials.get(name) ?? {};
      return passed < PROOFS || (counts.get(name) as number) > size || !this.#census.isRestless(change.block, kind);
    });
  }

  /** Whether tonight's reply was cut short: the second was longer, or it lacks the end that the homepage has. */
  isCut(revision: Revision): boolean {
    return this.#flukes.has(revision.page.id) || this.#census.hasLostEnd(revision);
  }

  /** Whether changes look like a counter or an advert, and the site would not answer the request that could tell. */
  isInDoubt({ page, kind }: Revision, changes: Change[]): boolean {
    const mayPass = (change: Change): boolean =>
      !change.isFact &&
      !this.#isLasting(kind, change) &&
      (change.sort === 'figure' || this.#census.isRestless(change.block, kind));
    return this.#unanswered > 0 && !this.#answered.has(page.id) && changes.length > 0 && changes.every(mayPass);
  }
}
