import type { Content, Fingerprint, Learnt } from '../../model.js';
import { hash32 } from '../../rules/hash.js';
import type { Pages } from '../../store/pages.js';
import type { Urls } from '../../store/urls.js';
import type { Probe } from '../probe.js';
import { UrlKinds } from './kinds.js';
import { Novelty } from './novelty.js';
import { Table } from './table.js';
import { Volatile } from './volatile.js';

/**
 * What a run knows of its site as a whole. The parts that last night's pages hold are read back from them when they are
 * first needed, so a night without news pays nothing for them.
 */
export class SiteModel {
  readonly volatile: Volatile;
  /** Some page had little that was new, so the pages have to be compared with each other. */
  hasRepeats = false;
  /** How many URLs each label leads to. */
  readonly labels = new Table(1 << 20);
  /** The names of the fields of the site's search forms. */
  readonly searchFields = new Set<string>();
  readonly #before: Pages | undefined;
  readonly #urls: Urls;
  #kinds: UrlKinds | undefined;
  #novelty: Novelty | undefined;

  constructor(learnt: Learnt | undefined, urls: Urls, before: Pages | undefined) {
    this.#urls = urls;
    this.volatile = new Volatile(learnt?.volatile);
    this.#before = before;
  }

  get kinds(): UrlKinds {
    if (this.#kinds) return this.#kinds;
    const kinds = new UrlKinds();
    this.#urls.watch((key) => kinds.learn(key));
    this.#kinds = kinds;
    return kinds;
  }

  get novelty(): Novelty {
    if (this.#novelty) return this.#novelty;
    this.#novelty = new Novelty();
    for (const { content } of this.#before?.each('read') ?? []) if (content) this.#novelty.observe(content, 0);
    return this.#novelty;
  }

  /** The hash of a key's kind. */
  kindOf(key: string): number {
    return hash32(this.kinds.nameOf(key));
  }

  /** Asks for a page once more, and learns what changes by itself. Gives the second reading, if there is one. */
  async reread(probe: Probe, key: string, page: Content): Promise<Fingerprint | undefined> {
    const finding = await probe.again(key);
    // Under another title it is another page: an error, or a random one.
    const words = (title: string | null): string | undefined => title?.replace(/\d+/g, '');
    if (finding.is !== 'page' || finding.reading.kind !== 'page' || words(finding.reading.title) !== words(page.title))
      return undefined;
    this.volatile.learn(this.kindOf(key), page, finding.reading);
    return finding.reading;
  }

  /** Frees what only the walk needs. */
  endWalk(): void {
    this.#novelty?.forget();
    this.#novelty = undefined;
    this.labels.clear();
  }
}
