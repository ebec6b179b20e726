import type { Content, Fingerprint, Learnt } from '../../model.js';
import { type Block, CLOCK, listBlocks, WORDLESS } from '../../rules/blocks.js';
import { hash32 } from '../../rules/hash.js';
import type { Urls } from '../../store/urls.js';
import type { Probe } from '../probe.js';
import { UrlKinds } from './kinds.js';
import { Volatile } from './volatile.js';

/** What a run knows of its site as a whole, beside its pages. */
export class SiteModel {
  readonly volatile: Volatile;
  /** The names of the fields of the site's search forms. */
  readonly searchFields = new Set<string>();
  readonly kinds = new UrlKinds();
  #clocks: Block[] = [];

  constructor(learnt: Learnt | undefined, urls: Urls) {
    this.volatile = new Volatile(learnt?.volatile);
    urls.watch(this.kinds.learn);
  }

  /** The hash of a key's kind. */
  kindOf = (key: string): number => hash32(this.kinds.nameOf(key));

  /** A departure may be at the time of the request by chance. A clock stands on the homepage, and is right on most pages that have it. */
  learnClocks(home: Fingerprint, sample: () => Fingerprint[]): void {
    const clocks = listBlocks(home).filter(({ flags }) => flags & CLOCK);
    const lines = clocks.length > 0 ? [home, ...sample()].flatMap(listBlocks) : [];
    const vote = (one: Block, { flags, place, shape }: Block): number =>
      shape === one.shape && (shape !== WORDLESS || place === one.place) ? (flags & CLOCK ? 1 : -1) : 0;
    this.#clocks = clocks.filter((one) => lines.reduce((sum, line) => sum + vote(one, line), 0) > 0);
  }

  isClock = ({ flags, place, shape }: Block): boolean =>
    this.#clocks.some((one) => (flags & CLOCK && one.place === place) || (shape !== WORDLESS && one.shape === shape));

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
