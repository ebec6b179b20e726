import type { Content, Fingerprint, Learnt } from '../../model.js';
import { type Block, CLOCK, listBlocks, WORDLESS } from '../../rules/blocks.js';
import { groupBy } from '../../rules/groups.js';
import { hash32 } from '../../rules/hash.js';
import type { Urls } from '../../store/urls.js';
import type { Probe } from '../probe.js';
import { UrlKinds } from './kinds.js';
import { Volatile } from './volatile.js';

const showsNow = ({ flags }: Block): boolean => (flags & CLOCK) !== 0;
const lineOf = ({ shape, place }: Block): number => (shape === WORDLESS ? place : shape);

/** What a run knows of its site as a whole, beside its pages. */
export class SiteModel {
  readonly volatile: Volatile;
  /** The names of the fields of the site's search forms. */
  readonly searchFields = new Set<string>();
  readonly kinds = new UrlKinds();
  #clocks = new Set<number>();

  constructor(learnt: Learnt | undefined, urls: Urls) {
    this.volatile = new Volatile(learnt?.volatile);
    urls.watch(this.kinds.learn);
  }

  /** The hash of a key's kind. */
  kindOf = (key: string): number => hash32(this.kinds.nameOf(key));

  /** A departure may be at the time of the request by chance. A clock has a place on the homepage, and is mostly right. */
  learnClocks(home: Fingerprint, sample: () => Fingerprint[]): void {
    const places = listBlocks(home).flatMap((block) => (showsNow(block) ? block.place : []));
    const lines = groupBy(places.length > 0 ? [home, ...sample()].flatMap(listBlocks) : [], lineOf);
    const right = [...lines].filter(([, all]) => all.filter(showsNow).length * 2 > all.length);
    this.#clocks = new Set(right.flatMap(([line, all]) => (all.some((one) => places.includes(one.place)) ? line : [])));
  }

  isClock = (block: Block): boolean => this.#clocks.has(lineOf(block)) && (block.shape !== WORDLESS || showsNow(block));

  /** Asks for a page once more, and learns what changes by itself. Gives the second reading, if there is one. */
  async reread(probe: Probe, key: string, page: Content): Promise<Fingerprint | undefined> {
    const finding = await probe.again(key);
    // Under another title it is another page: an error, or a random one.
    const words = (title: string | null): string | undefined => title?.replace(/\d+/g, '');
    const reading = finding.is === 'page' ? finding.reading : undefined;
    if (reading?.kind !== page.kind || words(reading.title) !== words(page.title)) return undefined;
    if (page.kind === 'page') this.volatile.learn(this.kindOf(key), page, reading);
    return reading;
  }
}
