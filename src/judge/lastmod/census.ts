import type { Page } from '../../model.js';
import { isLink, LONG, listBlocks, WORDLESS } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';
import { openingName, textName } from '../../rules/lines.js';
import { Table } from '../../rules/table.js';
import { type Slot, sizeOf } from '../site/difference.js';
import { BOX, SITE, SWAPS, slotName, type Volatile } from '../site/volatile.js';
import { DATES } from '../thresholds.js';
import { ALTERED, type Change, COME, GONE, type Revision } from './changes.js';

const isHalfReplaced = ({ come, gone, after }: Slot): boolean =>
  !!gone[0] && !!come[0] && come.length * 2 >= after.length;

/** Counts on how many pages the same has changed tonight, and enters what that shows in the table. */
export class Census {
  readonly #volatile: Volatile;
  readonly #counts = new Table();
  /** How many pages were read again tonight, of each kind and of the site. */
  readonly pages = new Table(1 << 18);
  /** The hashes and shapes of the homepage's lines. What it shares with other pages is their template. */
  readonly home: Set<number>;

  constructor(volatile: Volatile, kinds: number[], home: Page | undefined) {
    this.#volatile = volatile;
    this.home = new Set(home?.content ? listBlocks(home.content).flatMap(({ hash, shape }) => [hash, shape]) : []);
    this.home.delete(WORDLESS);
    for (const kind of kinds) for (const scope of [kind, SITE]) this.pages.add(scope);
  }

  #count = (scope: number, name: number): number => this.#counts.get(mix(name, scope));
  #moves = (name: number): number[] => [COME, GONE].map((way) => this.#count(SITE, mix(name, way)));
  #reaches = (scope: number, name: number, { pages, share }: Record<'pages' | 'share', number>): boolean =>
    this.#count(scope, name) >= Math.max(pages, this.pages.get(scope) * share);

  #tally(kind: number, names: number[]): void {
    for (const name of new Set(names)) for (const scope of [kind, SITE]) this.#counts.add(mix(name, scope));
  }

  /** Every page goes through this, and then every page through `learn`. */
  count({ kind, changes }: Revision): void {
    const namesOf = ({ way, line, name, exact, alike, cause }: Change): number[] =>
      cause ? [] : [exact, mix(name, way), ...(alike ? [alike, mix(openingName(line), way)] : [])];
    this.#tally(kind, changes.flatMap(namesOf));
  }

  learn(revision: Revision): void {
    const { kind, changes, slots, newLinks } = revision;
    for (const change of changes) {
      if (change.tells === 'presence') this.#volatile.add(SITE, openingName(change.line), 'presence');
      if (change.cause) continue;
      for (const scope of [kind, SITE]) this.#learnSpread(scope, change);
      if (change.way !== ALTERED && change.role !== 'price') this.#learnRotation(revision, change);
    }
    const replaced = [...slots.values()].filter(isHalfReplaced);
    const picks = new Set(replaced.filter((slot) => this.#holdsPicks(slot, newLinks)));
    // The prices and captions of picks are as many as their links.
    const sizes = new Set([...picks].flatMap(({ after }) => (after.length > 1 ? after.length : [])));
    for (const slot of replaced.filter((one) => picks.has(one) || sizes.has(one.after.length))) {
      const name = slotName(slot.line, BOX);
      const size = Math.min(Math.max(sizeOf(slot), this.#counts.get(name)), DATES.picks.largest);
      this.#counts.set(name, size);
      this.#tally(kind, [name]);
      if ([kind, SITE].some((scope) => this.#reaches(scope, name, DATES.picks)))
        this.#volatile.addBox(kind, slot, 'rotation', size);
    }
  }

  #learnSpread(scope: number, { way, line, exact, alike, role }: Change): void {
    const most = scope === SITE ? DATES.most.site : DATES.most.kind;
    const same = line.inSidebar && isLink(line) ? DATES.most.sidebar : most;
    // "Free delivery from €50" is on the homepage too.
    const mayBeTemplate = role !== 'price' || this.home.has(way === GONE ? line.shape : line.hash);
    if (mayBeTemplate && this.#reaches(scope, exact, same)) this.#volatile.add(scope, exact, 'template');
    if (!alike) return;
    if (this.#reaches(scope, alike, { ...most, pages: DATES.most.kind.pages }))
      this.#volatile.add(scope, alike, 'most pages');
    const isCount = role === 'plain' && this.#count(scope, exact) * 2 < this.#count(scope, alike);
    if (isCount && this.#reaches(scope, alike, DATES.many)) this.#volatile.add(SITE, alike, 'many pages');
  }

  /** One of a few quotes comes to some pages and leaves others. From one page to one other, an editor has moved it. */
  #learnRotation({ kind, newLinks }: Revision, { line, name }: Change): void {
    if (line.edges?.opening && newLinks === 0 && Math.min(...this.#moves(openingName(line))) > 1)
      this.#volatile.add(SITE, openingName(line), 'rotation');
    const [came = 0, went = 0] = this.#moves(name);
    if (!(line.flags & LONG) || came * went < 2) return;
    this.#volatile.add(SITE, name, 'rotation');
    this.#volatile.add(kind, slotName(line, SWAPS), 'rotation');
  }

  /** A list's entries are new pages, or have moved on from one other page. */
  #holdsPicks({ line, come, after }: Slot, newLinks: number): boolean {
    const moves = come.map((one) => this.#moves(textName(one)));
    if ((newLinks + moves.filter(([came, went]) => came === 1 && went === 1).length) * 2 > come.length) return false;
    return isLink(line) || (!!(line.flags & LONG) && come.length === after.length && moves.every(([, went]) => went));
  }
}
