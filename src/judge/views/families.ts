import { mix } from '../../rules/hash.js';
import { hasDate } from '../site/addresses.js';
import { Table } from '../site/table.js';
import { leaveOut } from '../verdict.js';
import { kindName, pageAt, type Scene } from './case.js';
import { hasEntries } from './lists.js';
import type { Own } from './own.js';

const MOST_DOUBTS = 200_000;
/** A record has a few sorts of view. */
const MOST_KINDS = 8;
const PACKED_DATE = /(?<!\d)(?:19|20)\d\d[01]\d(?:[0-3]\d)?(?!\d)/;

/** All pages that are no duplicates, those that are left out, and those of them whose twin is of another family. */
export const [PAGES, OUT, FOREIGN] = [1, 2, 3];
/** Those that are left out or add nothing, and those that have a name or are the home of a passage. */
export const [IDLE, SOUND] = [4, 5];
/** Dated pages with entries, and pages that show the text of several others. */
export const [LISTS, COMPOSITES] = [6, 7];

/** The pages of one kind are a *family*, and so are those that one control leads to. This keeps each family's record. */
export class Families {
  readonly #scene: Scene;
  readonly #tallies = new Table(1 << 19);
  /** The listed pages that no link names, in the order in which they were listed. */
  readonly doubts: number[] = [];
  /** For each page that others were left out for, the first few of their kinds. */
  readonly #standsFor = new Table(1 << 19);

  /** `earlier` are the pages whose verdicts stand from earlier nights. */
  constructor(scene: Scene, earlier: Iterable<[id: number, twin: number | null]>) {
    this.#scene = scene;
    for (const [id, twin] of earlier) this.leftOut(id, twin);
  }

  of(id: number, key = this.#scene.context.urls.keyOf(id)): [kind: number] | [kind: number, control: number] {
    const { survey, context } = this.#scene;
    // One parameter may take a day, a month and something else.
    const kind = mix(context.model.kindOf(key), PACKED_DATE.exec(key)?.[0].length ?? 0);
    const control = survey.labels.controlOf(id);
    return control === 0 ? [kind] : [kind, control];
  }

  /** Gives the last family's new tally. */
  count(families: number[], what: number): number {
    return families.reduce((_, family) => this.#tallies.add(mix(family, what)), 0);
  }

  tally(family: number, what: number): number {
    return this.#tallies.get(mix(family, what));
  }

  /** `isSure` if it is listed whatever its family does. */
  listed(own: Own, isSure: boolean): void {
    const { id, key } = own.page;
    const families = this.of(id, key);
    this.count(families, PAGES);
    if (hasDate(key) && hasEntries(this.#scene, own, own.links)) this.count(families, LISTS);
    if (isSure || this.#scene.survey.labels.isNamed(id)) this.count(families, SOUND);
    else if (this.doubts.length < MOST_DOUBTS) this.doubts.push(id);
  }

  /** A duplicate says nothing of its family. */
  leftOut(id: number, twin: number | null, isDuplicate = false): void {
    const families = this.of(id);
    for (let i = 0; twin !== null && i < MOST_KINDS; i++)
      if ([0, families[0]].includes(this.#standsFor.claim(mix(twin << 3, i), families[0]))) break;
    if (isDuplicate) return;
    for (const what of [PAGES, IDLE]) this.count(families, what);
    this.#countOut(id, twin);
  }

  /** Whether a page was listed in place of one of another kind, most of whose pages have content. Then it stays, or both would be lost. */
  #isStandIn(id: number): boolean {
    const isOfContent = (kind: number): boolean =>
      this.tally(kind, PAGES) - this.tally(kind, IDLE) >= Math.max(2, this.tally(kind, IDLE));
    const kinds = Array.from({ length: MOST_KINDS }, (_, i) => this.#standsFor.get(mix(id << 3, i)));
    return kinds.some((kind) => kind !== 0 && kind !== this.of(id)[0] && isOfContent(kind));
  }

  #countOut(id: number, twin: number | null): void {
    const families = this.of(id);
    // What is only a longer address of one of a family does not speak against that one.
    const near = [twin ?? 0, this.#scene.survey.bases[id] as number].flatMap((other) => (other ? this.of(other) : []));
    this.count(families, OUT);
    this.count(
      families.filter((family) => !near.includes(family)),
      FOREIGN,
    );
  }

  /** Leaves out a page that was listed. `home` has its text, or is zero if it has none. */
  drop(id: number, home: number): void {
    if (this.#isStandIn(id)) return;
    const scene = this.#scene;
    const page = pageAt(scene, id);
    const like = `like it (${kindName(scene, page)})`;
    const isOut =
      home === 0
        ? leaveOut(scene.context, page, 'blank', `nothing of its own, among the pages ${like}`)
        : leaveOut(
            scene.context,
            page,
            'view',
            `its text stands on that page, as that of most pages ${like} does on others`,
            home,
          );
    if (!isOut) return;
    scene.shown.remove(id, home);
    this.#countOut(id, home || null);
  }
}
