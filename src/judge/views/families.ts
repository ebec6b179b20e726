import { HAS_LINKS, listBlocks } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';
import { hasDate } from '../site/addresses.js';
import { Table } from '../site/table.js';
import { leaveOut } from '../verdict.js';
import { caseOf, type Finding, kindName, pageAt, SAME_SHARE, type Scene, TEXT_LETTERS } from './case.js';
import { addsNothing, hasEntries, threadOf } from './idle.js';
import { type Own, ownContent } from './own.js';
import { FEWEST_VOTES, PASSAGE_LETTERS, VARIANT } from './survey.js';

/** Of a family's pages, this share has to add nothing. */
const MAJORITY = 0.6;
const MOST_DOUBTS = 200_000;
const PACKED_DATE = /(?<!\d)(?:19|20)\d\d[01]\d(?:[0-3]\d)?(?!\d)/;

const [PAGES, IDLE, OUT, LISTS, COMPOSITES] = [1, 2, 3, 4, 5];

interface Idler {
  id: number;
  families: number[];
  /** The page that has its text, or zero if it has none. */
  home: number;
  /** What a family of its own has to show for it to be left out. */
  needs: (family: number) => boolean;
}

/** The hashes of a page's blocks that have no links, numbers and all. */
const linesOf = ({ page }: Own): number[] =>
  listBlocks(page.content).flatMap(({ hash, flags }) => (flags & HAS_LINKS ? [] : hash));

/**
 * The pages of one kind are a *family*, and so are those that one control leads to. A page that adds next to nothing
 * gets the benefit of the doubt, but not where most of its family add nothing: the first print view is new by its frame alone.
 */
export class Families {
  readonly #scene: Scene;
  readonly #tallies = new Table(1 << 19);
  /** For each line of the pages with next to no text, the first to show it. */
  readonly #lines = new Table(1 << 19);
  readonly #doubts: number[] = [];
  /** The pages for which one of another kind was left out. They stay, or both would be lost. */
  readonly #subjects: Uint8Array;

  /** `earlier` are the pages whose verdicts stand from earlier nights. */
  constructor(scene: Scene, earlier: Iterable<[id: number, key: string]>) {
    this.#scene = scene;
    this.#subjects = new Uint8Array(scene.context.urls.lastId() + 1);
    for (const [id, key] of earlier) this.#countOut(id, key);
  }

  #of(id: number, key: string): number[] {
    const { survey, context } = this.#scene;
    // One parameter may take a day, a month and something else.
    const kind = mix(context.model.kindOf(key), PACKED_DATE.exec(key)?.[0].length ?? 0);
    const control = survey.labels.controlOf(id);
    return control === 0 ? [kind] : [kind, control];
  }

  #count(families: number[], what: number): void {
    for (const family of families) this.#tallies.add(mix(family, what));
  }

  /** `isSure` if it is listed whatever its family does. */
  listed(own: Own, isSure: boolean): void {
    const { id, key } = own.page;
    const families = this.#of(id, key);
    this.#count(families, PAGES);
    if (hasDate(key) && hasEntries(this.#scene, own, own.links)) this.#count(families, LISTS);
    for (const line of own.weight < PASSAGE_LETTERS ? linesOf(own) : [])
      if (this.#lines.get(line) === 0) this.#lines.set(line, id);
    if (!isSure && !this.#scene.survey.labels.isNamed(id) && this.#doubts.length < MOST_DOUBTS) this.#doubts.push(id);
  }

  leftOut({ page: { id, key }, kind }: Own, twin: number | null): void {
    const { model, urls } = this.#scene.context;
    if (twin !== null && model.kindOf(urls.keyOf(twin)) !== kind) this.#subjects[twin] = 1;
    this.#countOut(id, key);
  }

  #countOut(id: number, key: string): void {
    for (const what of [PAGES, IDLE, OUT]) this.#count(this.#of(id, key), what);
  }

  #tally(family: number, what: number): number {
    return this.#tallies.get(mix(family, what));
  }

  readonly #isIdle = (family: number): boolean =>
    this.#tally(family, IDLE) >= Math.max(FEWEST_VOTES, this.#tally(family, PAGES) * MAJORITY);

  /** Records of nothing but numbers all seem empty, so it takes pages that were left out on their own evidence. */
  readonly #isMostlyOut = (family: number): boolean =>
    this.#isIdle(family) && this.#tally(family, OUT) * 2 >= this.#tally(family, PAGES);

  /** A day with one post is as long as the post's own page. It is the days that now and then show two. */
  readonly #isIdleList = (family: number): boolean => this.#isIdle(family) && this.#tally(family, COMPOSITES) > 0;

  readonly #isOfLists = (family: number): boolean =>
    this.#tally(family, LISTS) >= Math.max(2, this.#tally(family, PAGES) / 4);

  #hasOwnLine(own: Own): boolean {
    return linesOf(own).some((line) => [0, own.page.id].includes(this.#lines.get(line)));
  }

  #weigh(id: number): Idler | [] {
    const scene = this.#scene;
    const { context, survey } = scene;
    const page = caseOf(scene, ownContent(context, survey, pageAt(scene, id)), true);
    const { key, yielded, reason } = page.page;
    const { isSuspect } = page;
    if (reason !== null) return [];
    const all = this.#of(id, key);
    if (page.known * SAME_SHARE > page.knownAtHome) this.#count(all, COMPOSITES);
    if (
      page.freshWords + page.known === 0 &&
      page.weight < TEXT_LETTERS &&
      hasDate(key) &&
      !hasEntries(scene, page, page.items)
    )
      return { id, families: all.slice(0, 1), home: 0, needs: this.#isOfLists };
    const thread = threadOf(scene, page);
    if (thread === 0 && !addsNothing(scene, page)) return [];
    const home = thread || (page.known >= TEXT_LETTERS ? page.home : 0);
    const mayBeRecord = thread === 0 && home !== 0 && !isSuspect;
    // Records of one family may share their text.
    const kin = mayBeRecord ? this.#of(home, context.urls.keyOf(home)) : [];
    const families = all.filter((family) => !kin.includes(family));
    // Many pages that repeat one are records with one text.
    const isRepeated = (family: number): boolean => mayBeRecord && this.#tallies.add(mix(mix(family, home), IDLE)) > 1;
    this.#count(
      families.filter((family) => !isRepeated(family)),
      IDLE,
    );
    if (home === 0) return { id, families, home, needs: this.#hasOwnLine(page) ? this.#isMostlyOut : this.#isIdle };
    const mayBeOriginal = mayBeRecord && (yielded || survey.isYielding(page.kind) || hasDate(context.urls.keyOf(home)));
    if (!mayBeOriginal) return { id, families, home, needs: this.#isIdle };
    // One control may lead to a lone page and to many copies.
    return { id, families: families.filter((family) => !yielded || family === all[0]), home, needs: this.#isIdleList };
  }

  /** Call it when every page has had its turn. */
  settle(): void {
    for (const { id, families, home, needs } of this.#doubts.flatMap((id) => this.#weigh(id))) {
      if (!families.some(needs) || (this.#subjects[id] && !this.#scene.survey.is(id, VARIANT))) continue;
      const page = pageAt(this.#scene, id);
      const like = `like it (${kindName(this.#scene, page)})`;
      const finding: Finding =
        home === 0
          ? ['blank', `nothing of its own, among the pages ${like}`, null]
          : ['view', `its text stands on that page, as that of most pages ${like} does on others`, home];
      leaveOut(this.#scene.context, page, ...finding);
    }
  }
}
