import type { Content, Page, Reading } from '../model.js';
import { shapesOf } from '../rules/blocks.js';
import { type FarOff, farOff, isCombination, narrowPattern, WHOLE_SITE } from '../rules/families.js';
import { creditThrough, FULL_CREDIT, SeenShapes, Traps } from '../rules/traps.js';
import { type Entry, LANE } from '../store/frontier.js';
import type { Context } from './context.js';
import type { Fetcher } from './fetcher.js';
import { CUT, FRESH, STOPPED, VOUCHED } from './marks.js';
import type { Queue } from './queue.js';

/** `ends`, `endless`, or the shapes of the page that the row shows, with a link onward, once its records have run out. */
type Horizon = 'ends' | 'endless' | Set<number>;

const MOST_ROWS = 2_000;

/** Applies the trap rules to a walk. docs/judgements.md explains them. */
export class TrapWatch {
  readonly #context: Context;
  readonly #queue: Queue;
  readonly #fetcher: Fetcher;
  readonly #traps: Traps;
  readonly #shapes = new SeenShapes();
  readonly #horizons = new Map<string, Promise<Horizon>>();

  constructor(context: Context, queue: Queue, fetcher: Fetcher) {
    this.#context = context;
    this.#queue = queue;
    this.#fetcher = fetcher;
    this.#traps = new Traps(context.site.folder, context.facts.cuts);
  }

  /** The credit of a URL whose turn has come. An entry holds its referrer's, but for a known URL or a redirect's target. */
  creditOf({ id, key, lane, referrer, credit, hops }: Entry): number {
    const { marks } = this.#queue;
    if (marks.has(id, VOUCHED) || referrer === null || (lane !== LANE.known && marks.has(referrer, FRESH)))
      return FULL_CREDIT;
    return lane === LANE.found && hops === 0 && credit > 0
      ? creditThrough(credit, this.#context.urls.keyOf(referrer), key)
      : credit;
  }

  /** The pattern that cuts a URL which was never fetched. */
  cutting({ id, key, referrer, credit }: Entry): string | undefined {
    const pattern = credit > 0 || referrer === null ? undefined : this.#cutting(referrer, key);
    if (pattern !== undefined) this.#queue.marks.add(id, CUT);
    return pattern;
  }

  #cutting(referrer: number, key: string): string | undefined {
    if (!this.#traps.hasCut || this.#queue.marks.has(referrer, FRESH) || this.#context.admission.isAllowed(key))
      return undefined;
    return this.#traps.cutting(this.#context.urls.keyOf(referrer), key);
  }

  /** Whether a page that answered has brought something new. */
  async isFresh(entry: Entry, content: Content, previous: Page | undefined, isDuplicate: boolean): Promise<boolean> {
    const { key, referrer } = entry;
    const from = (): string => (referrer === null ? '' : this.#context.urls.keyOf(referrer));
    const mayCombine = key.includes('&') || key.split('/').length > 3;
    const isNew =
      content.kind === 'feed' || content.kind === 'sitemap'
        ? this.#shapes.namesNew(content)
        : this.#shapes.bringsNew(content, mayCombine && isCombination(from(), key), previous?.content);
    // A known page keeps its standing, and does not move the counts: a trap is judged by what lies beyond it.
    if (previous?.content) return previous.fresh || (isNew && content.id !== previous.content.id);
    if (referrer === null) return true;

    const isPage = content.kind === 'page' && !isDuplicate;
    if (
      isNew ||
      this.#context.admission.isAllowed(key) ||
      (isPage && entry.credit === 0 && (await this.#isInFiniteRow(from(), key, content)))
    ) {
      this.#traps.noteFresh(key);
      this.#creditReferrer(referrer);
      return true;
    }
    if (entry.credit === 0 && content.links.length > 0) this.#traps.noteStale(key);
    return false;
  }

  #creditReferrer(referrer: number): void {
    if (this.#queue.marks.add(referrer, FRESH) & FRESH) return;
    const page = this.#context.pages.get(referrer);
    if (!page) return;
    this.#traps.noteFresh(page.key);
    this.#context.pages.put({ ...page, fresh: true });
  }

  /** Pages that differ only in numbers are a catalogue if their row has an end, and a trap if it has none. */
  async #isInFiniteRow(from: string, key: string, content: Content): Promise<boolean> {
    const experiment = farOff(from, key, Date.now());
    if (!experiment || this.#context.budget?.aborted) return false;
    if (!this.#horizons.has(experiment.row)) {
      if (this.#horizons.size >= MOST_ROWS) return false;
      this.#horizons.set(experiment.row, this.#lookAhead(experiment));
    }
    const horizon = (await this.#horizons.get(experiment.row)) as Horizon;
    if (horizon === 'endless') this.#horizons.set(narrowPattern(key), Promise.resolve(horizon));
    // One number of an address may end, as months do, while another runs on.
    if (horizon === 'endless' || this.#horizons.has(narrowPattern(key))) return false;
    return horizon === 'ends' || [...shapesOf(content.blocks)].some((shape) => !horizon.has(shape));
  }

  async #lookAhead({ isDate, probes }: FarOff): Promise<Horizon> {
    const onward: Reading[] = [];
    for (const { key, leadsOn } of probes) {
      if (this.#context.admission.refusal(key)) return 'endless';
      const reading = await this.#fetcher.peek(key);
      if (reading?.links.split('\n').some(leadsOn)) onward.push(reading);
      else if (!isDate) return 'ends';
    }
    const [one, other] = onward;
    if (!one) return 'ends';
    return isDate || one.shapeHash !== other?.shapeHash ? 'endless' : shapesOf(one.blocks);
  }

  /** Queues again what was cut although, as it has turned out, a page that is in no trap links to it. */
  release(): boolean {
    const { pages, urls } = this.#context;
    const { marks, frontier } = this.#queue;
    let hasReleased = false;
    if (!this.#traps.hasCut) return false;
    for (const { id: referrer, depth, content } of pages.each('linking')) {
      if (!content || marks.has(referrer, STOPPED)) continue;
      for (const id of content.links.subarray(0, content.followed)) {
        if (!marks.has(id, CUT) || this.#cutting(referrer, urls.keyOf(id)) !== undefined) continue;
        marks.remove(id, CUT);
        frontier.add(LANE.found, id, {
          referrer,
          depth: depth === null ? null : depth + 1,
          hops: 0,
          credit: 0,
          afterDuplicate: false,
        });
        hasReleased = true;
      }
    }
    return hasReleased;
  }

  /** Leaves out the pages that were fetched on the way into a trap, and notes the cut patterns for the next run. */
  close(): void {
    const { pages, facts } = this.#context;
    const cuts = new Set<string>();
    if (this.#traps.hasCut) {
      for (const { id, referrer, detail } of pages.each('cut')) {
        if (!this.#queue.marks.has(id, CUT) || referrer === null) continue;
        cuts
          .add(detail as string)
          .add(this.#traps.cutPattern(this.#context.urls.keyOf(referrer)) ?? (detail as string));
      }
      for (const { id, key, referrer } of pages.each('stale')) {
        const pattern =
          referrer === null || this.#queue.marks.has(id, VOUCHED) ? undefined : this.#cutting(referrer, key);
        if (pattern !== undefined && pattern !== WHOLE_SITE && cuts.has(pattern)) pages.judge(id, 'trap', pattern);
      }
    }
    facts.cuts = [...cuts].sort();
  }
}
