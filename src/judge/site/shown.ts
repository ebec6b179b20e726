import type { Content } from '../../model.js';
import { type Block, blockAt } from '../../rules/blocks.js';
import { hash32, join53, mix } from '../../rules/hash.js';
import { blockOf, HAS_NUMBER, HEADING, LINKED, lettersOf, MEDIA, TITLE } from '../../rules/phrases.js';
import { type Address, addressOf } from './address.js';
import { framer } from './echoes.js';
import type { SiteModel } from './model.js';

/** A sentence, a label, a number or a picture. */
export interface Phrase {
  hash: number;
  /** Its place among the page's phrases. */
  nth: number;
  /** Empty where it is not stored. */
  text: string;
  letters: number;
  block: Block;
  isLink: boolean;
  isHeading: boolean;
  isTitle: boolean;
  isPicture: boolean;
  hasNumber: boolean;
}

export type Read = Omit<Content, 'id' | 'stamp' | 'links' | 'labels' | 'followed'> & { links: Int32Array };

/** All that a page shows, but for what changes between two requests. It is how rules and the proof read a page. */
export class Shown {
  readonly id: number;
  readonly content: Read;
  readonly address: Address;
  /** The first part of its language tag, or empty. */
  readonly language: string;
  readonly phrases: Phrase[] = [];
  /** Equal for pages that show the same, in the same order. */
  readonly hash: number;
  /** For `perPage`. The values of a WeakMap would outlive the young generation. */
  readonly made = new Map<unknown, unknown>();
  readonly #texts: string[];
  #framer: ((nth: number) => number | undefined) | undefined;
  readonly #frames: (number | undefined)[] = [];
  #hashes: Set<number> | undefined;
  #shapes: Set<number> | undefined;

  constructor(id: number, key: string, content: Read, model: SiteModel) {
    const { kinds, volatile } = model;
    this.id = id;
    this.content = content;
    this.address = addressOf(key, kinds);
    const kind = hash32(this.address.kind);
    this.language = content.declared.language?.toLowerCase().split('-')[0] ?? '';
    this.#texts = content.texts ? content.texts.split('\n') : [];
    let [low, high] = [0, 0];
    let [block, isVolatile, counter] = [undefined as Block | undefined, false, undefined as number | undefined];
    for (let i = 0; i < content.phrases.length; i += 2) {
      const facts = content.phrases[i + 1] as number;
      if (block?.index !== blockOf(facts)) {
        block = blockAt(content, blockOf(facts));
        // A title or a heading with today's date is the page's own.
        isVolatile = (model.isClock(block) && !(facts & HEADING)) || volatile.excludes(kind, block);
        counter = volatile.counts(block) ? mix(block.shape, volatile.steadyFigures(block)) : undefined;
      }
      if (isVolatile) continue;
      const hash = counter !== undefined && facts & (HAS_NUMBER | MEDIA) ? counter : (content.phrases[i] as number);
      // Phrases have no signs, and -5 is not 5.
      low = mix(mix(low, hash), block.shape);
      high = mix(high, low);
      this.phrases.push({
        hash,
        nth: i / 2,
        text: this.#texts[i / 2] ?? '',
        letters: lettersOf(facts),
        block,
        isLink: (facts & LINKED) !== 0,
        isHeading: (facts & HEADING) !== 0,
        isTitle: (facts & TITLE) !== 0,
        isPicture: (facts & MEDIA) !== 0,
        hasNumber: (facts & HAS_NUMBER) !== 0,
      });
    }
    this.hash = content.kind === 'page' ? join53(high, low) : content.textHash;
  }

  /** The hash of one of its phrases without what the address says, if it has any of that. */
  frameOf({ nth, text }: Phrase): number | undefined {
    if (text === '') return undefined;
    this.#framer ??= framer(this.#texts, this.address, this.language);
    if (!(nth in this.#frames)) this.#frames[nth] = this.#framer(nth);
    return this.#frames[nth];
  }

  get hashes(): ReadonlySet<number> {
    this.#hashes ??= new Set(this.phrases.map((phrase) => phrase.hash));
    return this.#hashes;
  }

  has({ hash }: Pick<Phrase, 'hash'>): boolean {
    return this.hashes.has(hash);
  }

  /** Whether it has a block with these words, whatever its numbers. */
  hasShape({ shape }: Block): boolean {
    this.#shapes ??= new Set(this.phrases.map(({ block }) => block.shape));
    return this.#shapes.has(shape);
  }
}

/** Makes a value once for each page. An index of thousands of entries is the twin of each of them. */
export function perPage<Value, Rest extends unknown[]>(make: (page: Shown, ...rest: Rest) => Value): typeof make {
  return (page, ...rest) => (page.made.get(make) ?? page.made.set(make, make(page, ...rest)).get(make)) as Value;
}

export const lettersIn = (phrases: Phrase[]): number => phrases.reduce((sum, { letters }) => sum + letters, 0);
