import { HAS_LINKS, listBlocks } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';
import { hasDate } from '../site/addresses.js';
import { Table } from '../site/table.js';
import { type Case, caseOf, ownAt, SAME_SHARE, type Scene, TEXT_LETTERS, WORD_LETTERS } from './case.js';
import { COMPOSITES, type Families, IDLE, LISTS, OUT, PAGES } from './families.js';
import { hasEntries, listsNews } from './lists.js';
import type { Own } from './own.js';
import { FEWEST_VOTES, PASSAGE_LETTERS } from './survey.js';

/** Of a family's pages, this share has to add nothing. */
const MAJORITY = 0.6;

interface Idler {
  id: number;
  families: number[];
  /** The page that has its text, or zero if it has none. */
  home: number;
  /** What a family of its own has to show for it to be left out. */
  needs: (family: number) => boolean;
}

/** It has no text, or another page is the narrowest home of its text, and it is no list. */
function addsNothing(scene: Scene, page: Case): boolean {
  const { known, freshText, freshBody, items, isSuspect } = page;
  const { id, yielded } = page.page;
  if (known < TEXT_LETTERS) {
    if (freshText > 0 || freshBody >= WORD_LETTERS || ((yielded || page.isNumbered) && !isSuspect)) return false;
    const isControlled = scene.survey.labels.hasOnlyControls(id) && page.names.length === 0;
    return (items.length <= 1 || isSuspect || isControlled) && !listsNews(scene, page);
  }
  const most = Math.max(freshText, freshBody);
  if (freshText >= PASSAGE_LETTERS || (most * 2 > known && (most >= TEXT_LETTERS || (freshBody > 0 && !isSuspect))))
    return false;
  const home = ownAt(scene, page.home);
  // A post is its title's home, though the month that has no other post is no longer.
  if (page.title.some((part) => home.headings.includes(part) && !home.title.includes(part))) return false;
  const isList = page.knownAtHome < known * SAME_SHARE && items.length > 1;
  return !isList || (isSuspect && !listsNews(scene, page));
}

/** For one post without a heading of its own: the only page that links to it, if that has a name and shows the post. Else zero. */
function threadOf(scene: Scene, { page: { id }, text, headings }: Case): number {
  const { survey, shown } = scene;
  const carrier = survey.targetOf(survey.labels.onlyCarrierOf(id));
  if (headings.length > 0 || !shown.has(carrier)) return 0;
  const thread = ownAt(scene, carrier);
  const shows = new Set(thread.page.content.phrases);
  const more = text.reduce(
    (sum, { hash, letters, isCaption }) => sum + (isCaption || shows.has(hash) ? 0 : letters),
    0,
  );
  const hasText = text.some(({ hash, isCaption }) => !isCaption && shows.has(hash));
  return thread.names.length > 0 && thread.page.key !== scene.context.facts.home && hasText && more < WORD_LETTERS * 3
    ? carrier
    : 0;
}

/** The hashes of a page's blocks that have no links, numbers and all. */
const linesOf = ({ page }: Own): number[] =>
  listBlocks(page.content).flatMap(({ hash, flags }) => (flags & HAS_LINKS ? [] : hash));

/**
 * A page that adds next to nothing gets the benefit of the doubt, but not where most of its family add nothing: the
 * first print view is new by its frame alone.
 */
export class Idlers {
  readonly #scene: Scene;
  readonly #families: Families;
  /** For each line of the pages with next to no text, the first to show it. */
  readonly #lines = new Table(1 << 19);

  constructor(scene: Scene, families: Families) {
    this.#scene = scene;
    this.#families = families;
  }

  listed(own: Own): void {
    for (const line of own.weight < PASSAGE_LETTERS ? linesOf(own) : []) this.#lines.claim(line, own.page.id);
  }

  readonly #isIdle = (family: number): boolean =>
    this.#families.tally(family, IDLE) >= Math.max(FEWEST_VOTES, this.#families.tally(family, PAGES) * MAJORITY);

  /** Records of nothing but numbers all seem empty, so it takes pages that were left out on their own evidence. */
  readonly #isMostlyOut = (family: number): boolean =>
    this.#isIdle(family) && this.#families.tally(family, OUT) * 2 >= this.#families.tally(family, PAGES);

  /** A day with one post is as long as the post's own page. It is the days that now and then show two. */
  readonly #isIdleList = (family: number): boolean =>
    this.#isIdle(family) && this.#families.tally(family, COMPOSITES) > 0;

  readonly #isOfLists = (family: number): boolean =>
    this.#families.tally(family, LISTS) >= Math.max(2, this.#families.tally(family, PAGES) / 4);

  #hasOwnLine(own: Own): boolean {
    return linesOf(own).some((line) => [0, own.page.id].includes(this.#lines.get(line)));
  }

  #weigh(id: number): Idler | [] {
    const [scene, record] = [this.#scene, this.#families];
    const { context, survey } = scene;
    const page = caseOf(scene, ownAt(scene, id), true);
    const { key, yielded, reason } = page.page;
    const { isSuspect } = page;
    if (reason !== null) return [];
    const all = record.of(id, key);
    if (page.known * SAME_SHARE > page.knownAtHome) record.count(all, COMPOSITES);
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
    const kin: number[] = mayBeRecord ? record.of(home) : [];
    const families = all.filter((family) => !kin.includes(family));
    // Many pages that repeat one are records with one text.
    const isRepeated = (family: number): boolean => mayBeRecord && record.count([mix(family, home)], IDLE) > 1;
    record.count(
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
    const record = this.#families;
    const idlers = record.doubts.flatMap((id) => this.#weigh(id)).filter(({ families, needs }) => families.some(needs));
    for (const { id, home } of idlers) record.drop(id, home);
  }
}
