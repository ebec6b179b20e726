import type { Cause, Fingerprint } from '../../model.js';
import { slotOf } from '../../rules/blocks.js';
import { groupBy } from '../../rules/groups.js';
import { mix } from '../../rules/hash.js';
import { isSameDocument } from '../../rules/lines.js';
import type { Table } from '../../rules/table.js';
import type { Probe } from '../probe.js';
import { differenceOf, foundEnd, lostEnd } from '../site/difference.js';
import type { SiteModel } from '../site/model.js';
import { SITE, SWAPS, slotName } from '../site/volatile.js';
import { DATES } from '../thresholds.js';
import { causesOf } from './causes.js';
import { ALTERED, type Change, type Read, type Revision } from './changes.js';

const slotKey = ({ way, line }: Change): number => mix(slotOf(line), Math.abs(way));
const isFile = ({ served }: Read): boolean => served.etag !== undefined && served.modifiedAt !== undefined;

/** Asks again for the pages whose changes may be made for each request: a counter, a random pick or a broken reply. */
export class Rereads {
  /** By page: `whole` if the second reply had the end that the first lacked, `afresh` if it was yet another document. */
  readonly answers = new Map<number, 'page' | 'whole' | 'afresh'>();
  unanswered = 0;
  readonly #model: SiteModel;
  readonly #pages: Table;
  /** On how many pages a change has lasted; and for each slot, how many changes each page had that all passed. */
  readonly #lasted = new Map<number, number>();
  readonly #passed = new Map<number, number[]>();
  #asked = 0;

  constructor(model: SiteModel, pages: Table) {
    this.#model = model;
    this.#pages = pages;
  }

  /** An advert may share its slot with each page's own text. Then only a page with more changes there has an edit. */
  explain(revision: Revision): { causes: Map<Change, Cause>; open: Change[] } {
    const { page, kind, changes } = revision;
    const causes = causesOf(this.#model.volatile, revision, this.#pages.get(kind));
    const open = (): Change[] => changes.filter((change) => !causes.has(change));
    for (const [key, some] of groupBy(open(), slotKey)) {
      const sizes = this.answers.has(page.id) || isFile(page) ? [] : (this.#passed.get(key) ?? []);
      const isUsual = sizes.length >= DATES.endless && sizes.some((size) => size >= some.length);
      if (isUsual || this.answers.get(page.id) === 'afresh') for (const change of some) causes.set(change, 'request');
    }
    return { causes, open: open() };
  }

  /** Whether lines have been seen to take turns in a change's slot. */
  isRestless = (kind: number, { line }: Change): boolean => !!this.#model.volatile.get(kind, slotName(line, SWAPS));

  /** One at a time, since what each shows may explain all the others. */
  async ask(probe: Probe, revision: Revision): Promise<void> {
    const { page, previous, kind } = revision;
    const { open } = this.explain(revision);
    const keyOf = (change: Change): number => (change.way === ALTERED ? change.name : mix(kind, slotKey(change)));
    const lasts = (one: Change): boolean =>
      (this.#lasted.get(keyOf(one)) ?? 0) >= DATES.tries && !this.isRestless(kind, one);
    const isCut = lostEnd(revision.difference).length > 0;
    if (!isCut && (isFile(page) || open.every(lasts))) return;
    let left = open;
    for (let times = 0; times <= DATES.tries; times++) {
      const reading = await this.#reread(probe, page);
      if (!reading) return;
      const { before, after, removed, ...rest } = differenceOf(page.content, reading);
      // Without details of last night's document, only its bytes were compared.
      const isSame = previous.content.details.length > 0 ? isSameDocument(page.content, reading) : !removed[0];
      const isWhole = isCut && foundEnd({ before, after, removed, ...rest }).length > 0;
      this.answers.set(page.id, isWhole ? 'whole' : page.content.kind === 'page' || isSame ? 'page' : 'afresh');
      left = this.explain(revision).open;
      // A pick may have come again by chance, in a slot that has changed or has another order.
      const slots = new Set([...removed, ...after.filter(({ hash }, i) => hash !== before[i]?.hash)].map(slotOf));
      if (isWhole || !left.some(({ line }) => slots.has(slotOf(line)))) break;
    }
    const lasting = new Set(left.map(slotKey));
    for (const [key, { length }] of groupBy(open, slotKey))
      if (!lasting.has(key)) this.#passed.set(key, [...(this.#passed.get(key) ?? []), length]);
    for (const key of new Set(left.map(keyOf))) this.#lasted.set(key, (this.#lasted.get(key) ?? 0) + 1);
  }

  async #reread(probe: Probe, { key, content }: Read): Promise<Fingerprint | undefined> {
    const most = DATES.rereads.fixed + this.#pages.get(SITE) * DATES.rereads.share;
    if (++this.#asked > most || this.unanswered >= DATES.mostUnanswered) return undefined;
    const reading = await this.#model.reread(probe, key, content);
    if (!reading) this.unanswered++;
    return reading;
  }
}
