import type { Context } from '../judge/context.js';
import type { Content, Page } from '../model.js';
import { WHOLE_SITE } from '../rules/families.js';
import { creditThrough, FULL_CREDIT, SeenShapes, Traps } from '../rules/traps.js';
import { type Entry, LANE } from '../store/frontier.js';
import { Facets } from './facets.js';
import type { Fetcher } from './fetcher.js';
import { CUT, FILLER, FRESH, QUEUED, STOPPED, VOUCHED } from './marks.js';
import type { Queue } from './queue.js';
import { Rows } from './rows.js';

/** So many links from the homepage, a page's new text is checked against what the server makes up. */
const SUSPECT_DEPTH = 100;

/** Applies the trap rules to a walk. docs/judgements.md explains them. */
export class TrapWatch {
  readonly #context: Context;
  readonly #queue: Queue;
  readonly #traps: Traps;
  readonly #shapes = new SeenShapes();
  readonly #rows: Rows;
  readonly #facets: Facets;

  constructor(context: Context, queue: Queue, fetcher: Fetcher) {
    this.#context = context;
    this.#queue = queue;
    this.#facets = new Facets(context);
    this.#rows = new Rows(context, fetcher, this.#shapes);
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
    return this.#traps.cutting(this.#context.urls.keyOf(referrer), key, this.#queue.marks.has(referrer, FILLER));
  }

  /** Whether a page that answered has brought something new. `from` is its referrer's key. */
  async isFresh(
    entry: Entry,
    from: string,
    content: Content,
    previous: Page | undefined,
    isCopy: boolean,
  ): Promise<boolean> {
    const { id, key, referrer, credit, depth } = entry;
    const { marks } = this.#queue;
    const before = previous?.content;
    const isIndex = content.kind === 'feed' || content.kind === 'sitemap';
    const found = isIndex
      ? { all: Number(this.#shapes.namesNew(content)), long: 0 }
      : this.#shapes.newIn(content, before);
    if (previous?.reason === 'trap' && before) marks.add(id, FILLER);
    // A known page keeps its standing, and does not move the counts: a trap is judged by what lies beyond it.
    if (before && (previous.fresh || content.shapeHash === before.shapeHash) && !isIndex) return previous.fresh;
    if (before && isIndex) return previous.fresh || (found.all > 0 && content.id !== before.id);
    if (referrer === null) return true;

    const isPage = content.kind === 'page';
    let isNew = found.all > 0 && !isCopy;
    if (isNew && isPage) isNew = !this.#facets.explain(referrer, from, key, content, found.long);
    if (isNew && isPage && (depth ?? 0) >= SUSPECT_DEPTH)
      isNew = !(await this.#rows.isMadeUp(from, key, content, found.all));
    // A page with credit need not prove itself, unless its links would be cut.
    const isAtStake = !isNew && isPage && !isCopy && (credit === 0 || this.#traps.cutPattern(key) !== undefined);
    const standing =
      isAtStake && !this.#facets.has(referrer, from, key, content)
        ? await this.#rows.standing(from, key, content)
        : undefined;
    if (isNew || standing === 'record' || this.#context.admission.isAllowed(key)) {
      this.#traps.noteFresh(key);
      if (!before) this.#creditReferrer(referrer);
      return true;
    }
    if (standing === 'filler') marks.add(id, FILLER);
    // A page that leads nowhere new cannot make a trap by itself.
    const leadsOn =
      standing === 'unsure' ? content.links.some((link) => !marks.has(link, QUEUED)) : content.links.length > 0;
    if (!before && credit === 0 && (leadsOn || standing === 'filler')) this.#traps.noteStale(key);
    return false;
  }

  #creditReferrer(referrer: number): void {
    const { marks } = this.#queue;
    if (marks.add(referrer, FRESH) & FRESH) return;
    const page = this.#context.pages.get(referrer);
    if (!page) return;
    this.#traps.noteFresh(page.key);
    this.#context.pages.put({ ...page, fresh: true });
    // As the next run will, which knows from the start that this page is fresh.
    if (marks.has(referrer, STOPPED)) return;
    for (const id of page.content?.links.subarray(0, page.content.followed) ?? []) marks.add(id, VOUCHED);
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
        if (pattern === undefined || !cuts.has(pattern)) continue;
        if (pattern !== WHOLE_SITE || this.#queue.marks.has(id, FILLER)) pages.judge(id, 'trap', pattern);
      }
    }
    facts.cuts = [...cuts].sort();
  }
}
