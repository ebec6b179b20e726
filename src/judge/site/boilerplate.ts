import { phraseHash } from '../../extract/fingerprint.js';
import { hash32, mix } from '../../rules/hash.js';
import { LIST } from '../thresholds.js';
import { NOTHING, wordsIn } from './echoes.js';
import type { Phrase, Shown } from './shown.js';
import { type Survey, scriptOf } from './survey.js';

/** What most pages of the site, of one script or of one kind have. */
interface Common {
  marks: Set<number>;
  /** How many different pages show that. */
  pages: number;
}

/** A category's name is boilerplate in the menu, and not as its page's heading. */
const markOf = ({ hash, isLink }: Phrase): number => hash ^ Number(isLink);
const frameMark = (frame: number): number => mix(frame, 2);
const shapeMark = ({ block }: Phrase): number => mix(block.shape, 3);
const wordMark = (word: string): number => mix(hash32(word), 4);
const captionMark = (word: string, { block }: Phrase): number => mix(hash32(word), block.place);
const CAPTION_WORDS = 12;

/** A site has a few hundred kinds with pages that are compared. */
const MOST_CACHED = 2_000;

/** The template of a site and of each kind of its pages. A page's *own* content is what is left. */
export class Boilerplate {
  readonly #survey: Survey;
  readonly #commons = new Map<string, Common>();
  readonly #ofPage = new WeakMap<Shown, Common[]>();
  readonly #own = new WeakMap<Shown, Phrase[]>();
  #scripts: Map<string, number[]> | undefined;

  constructor(survey: Survey) {
    this.#survey = survey;
  }

  #common(scope: string, sample: () => number[]): Common {
    const known = this.#commons.get(scope);
    if (known) return known;
    const [counts, texts] = [new Map<number, number>(), new Set<number>()];
    for (const id of sample()) {
      const page = this.#survey.shown(id);
      if (!page || texts.size === texts.add(page.hash).size) continue;
      const marks = new Set(wordsIn(page.content.title ?? '').map(wordMark));
      for (const phrase of page.phrases) {
        marks.add(markOf(phrase));
        if (phrase.hasNumber) marks.add(shapeMark(phrase));
        const frame = page.frameOf(phrase);
        if (frame !== undefined) marks.add(frameMark(frame));
        for (const word of phrase.text.split(' ', CAPTION_WORDS)) marks.add(captionMark(word, phrase));
      }
      for (const mark of marks) counts.set(mark, (counts.get(mark) ?? 0) + 1);
    }
    const enough = Math.max(LIST.recurs, (texts.size + 1) / 2);
    const common = {
      marks: new Set([...counts.keys()].filter((mark) => (counts.get(mark) as number) >= enough)),
      pages: texts.size,
    };
    if (this.#commons.size >= MOST_CACHED) this.#commons.clear();
    this.#commons.set(scope, common);
    return common;
  }

  #ofScript(script: string): number[] {
    if (!this.#scripts) {
      this.#scripts = new Map();
      for (const { name, sample } of this.#survey.kinds.values())
        if (!this.#scripts.get(scriptOf(name))?.push(...sample)) this.#scripts.set(scriptOf(name), [...sample]);
    }
    const { lots } = this.#survey;
    return (this.#scripts.get(script) ?? [])
      .sort((one, other) => (lots[one] as number) - (lots[other] as number))
      .slice(0, LIST.sample.kind);
  }

  #scopes(page: Shown): Common[] {
    const known = this.#ofPage.get(page);
    if (known) return known;
    const { kind } = page.address;
    const scopes = [
      this.#common('', () => this.#survey.sample),
      this.#common(kind, () => this.#survey.kinds.get(kind)?.sample ?? []),
      this.#common(scriptOf(kind), () => this.#ofScript(scriptOf(kind))),
    ];
    this.#ofPage.set(page, scopes);
    return scopes;
  }

  #has(page: Shown, mark: number, fewestPages = 0): boolean {
    return this.#scopes(page).some(({ marks, pages }) => pages >= fewestPages && marks.has(mark));
  }

  isOfSite(page: Shown, phrase: Phrase): boolean {
    return (this.#scopes(page)[0] as Common).marks.has(markOf(phrase));
  }

  /** Whether so many pages have a phrase that it is a notice of the site's, and not the content of a page with a few addresses. */
  isNotice(page: Shown, phrase: Phrase): boolean {
    return this.#has(page, markOf(phrase), LIST.notice);
  }

  /** Whether a phrase is what the address says, alone or in words that most such pages have around it. */
  isEcho(page: Shown, phrase: Phrase): boolean {
    const frame = page.frameOf(phrase);
    return frame !== undefined && (frame === NOTHING || this.#has(page, frameMark(frame)));
  }

  /** Whether most such pages have the phrase's line, with whatever numbers. */
  hasShape(page: Shown, phrase: Phrase): boolean {
    return this.#has(page, shapeMark(phrase));
  }

  /** Whether a phrase is one of the other page's, within words that most such pages have around it: "Reply to Ann". */
  quotes(page: Shown, phrase: Phrase, other: Shown): boolean {
    const words = phrase.text.split(' ');
    const isOwn = (word: string): boolean => !this.#has(page, captionMark(word, phrase));
    const quote = words.slice(words.findIndex(isOwn), words.findLastIndex(isOwn) + 1);
    return quote.length > 0 && quote.length < words.length && other.has({ hash: phraseHash(quote.join(' ')) });
  }

  hasTitleWord(page: Shown, word: string): boolean {
    return this.#has(page, wordMark(word));
  }

  own(page: Shown): Phrase[] {
    const own = this.#own.get(page) ?? page.phrases.filter((phrase) => !this.#has(page, markOf(phrase)));
    this.#own.set(page, own);
    return own;
  }

  /** Its own phrases that say more than its address. */
  beyondAddress(page: Shown): Phrase[] {
    return this.own(page).filter((phrase) => !this.isEcho(page, phrase));
  }
}
