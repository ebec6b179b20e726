import { phraseHash } from '../../extract/fingerprint.js';
import { hash32, mix } from '../../rules/hash.js';
import { Shares } from '../../rules/shares.js';
import { LIST } from '../thresholds.js';
import { NOTHING, wordsIn } from './echoes.js';
import { type Phrase, perPage, type Shown } from './shown.js';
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
const loginMarks = ({ content: { declared } }: Shown): number[] =>
  declared.passwords ? [mix(declared.passwords, 6)] : [];
const CAPTION_WORDS = 12;

/** Of the links that stand on a page for the second time. */
function repeatMarks({ phrases }: Shown): number[] {
  const seen = new Set<number>();
  const links = phrases.filter(({ isLink, hasNumber }) => isLink && !hasNumber);
  return links.flatMap(({ hash }) => (seen.size === seen.add(hash).size ? mix(hash, 5) : []));
}

function marksOf(page: Shown): number[] {
  const marks = [...wordsIn(page.content.title ?? '').map(wordMark), ...repeatMarks(page), ...loginMarks(page)];
  for (const phrase of page.phrases) {
    marks.push(markOf(phrase));
    if (phrase.hasNumber) marks.push(shapeMark(phrase));
    if (phrase.text === '') continue;
    const frame = page.frameOf(phrase);
    if (frame !== undefined) marks.push(frameMark(frame));
    for (const word of phrase.text.split(' ', CAPTION_WORDS)) marks.push(captionMark(word, phrase));
  }
  return marks;
}

/** About 30 MB. A site may have 100,000 kinds, and few of those have any mark. */
const MOST_CACHED_MARKS = 1_000_000;
const NONE: Common = { marks: new Set(), pages: 0 };

/** The template of a site and of each kind of its pages. A page's *own* content is what is left. */
export class Boilerplate {
  readonly #survey: Survey;
  readonly #commons = new Map<number[], Common>();
  #cached = 0;
  /** The sample of all the kinds of a script. */
  readonly #scripts = new Map<string, number[]>();

  constructor(survey: Survey) {
    this.#survey = survey;
    for (const { name, sample } of survey.kinds.values()) {
      const others = this.#scripts.get(scriptOf(name));
      this.#scripts.set(scriptOf(name), others?.concat(sample).sort(survey.byLot).slice(0, LIST.sample.kind) ?? sample);
    }
  }

  #common(sample: number[] = []): Common {
    const known = sample.length < LIST.recurs ? NONE : this.#commons.get(sample);
    if (known) return known;
    const [shares, texts] = [new Shares(), new Set<number>()];
    for (const id of sample) {
      const page = this.#survey.shown(id);
      if (page && texts.size < texts.add(page.hash).size) shares.add(marksOf(page));
    }
    const marks = shares.inAtLeast(Math.max(LIST.recurs, (texts.size + 1) / 2));
    const common = marks.size > 0 ? { marks, pages: texts.size } : NONE;
    if (this.#cached > MOST_CACHED_MARKS) this.#commons.clear();
    this.#cached = marks.size + (this.#commons.size > 0 ? this.#cached : 0);
    this.#commons.set(sample, common);
    return common;
  }

  readonly #scopes = perPage(({ address: { kind } }): [Common, Common, Common] => [
    this.#common(this.#survey.sample),
    this.#common(this.#survey.kinds.get(kind)?.sample),
    this.#common(this.#scripts.get(scriptOf(kind))),
  ]);

  #has(page: Shown, mark: number, fewestPages = 0): boolean {
    return this.#scopes(page).some(({ marks, pages }) => pages >= fewestPages && marks.has(mark));
  }

  isOfSite = (page: Shown, phrase: Phrase): boolean => this.#scopes(page)[0].marks.has(markOf(phrase));
  /** Whether so many pages have a phrase that it is a notice of the site's, and not the content of a page with a few addresses. */
  isNotice = (page: Shown, phrase: Phrase): boolean => this.#has(page, markOf(phrase), LIST.notice);
  /** Whether most such pages have the phrase's line, with whatever numbers. */
  hasShape = (page: Shown, phrase: Phrase): boolean => this.#has(page, shapeMark(phrase));
  hasTitleWord = (page: Shown, word: string): boolean => this.#has(page, wordMark(word));
  /** A login box that most pages of the site have is the template's. */
  hasLogin = (page: Shown): boolean => loginMarks(page).some((mark) => !this.#scopes(page)[0].marks.has(mark));
  /** Whether a page has a link twice that most pages have once. */
  repeatsLink = (page: Shown): boolean => repeatMarks(page).some((mark) => !this.#has(page, mark));

  /** Whether a phrase is what the address says, alone or in words that most such pages have around it. */
  isEcho(page: Shown, phrase: Phrase): boolean {
    const frame = page.frameOf(phrase);
    return frame !== undefined && (frame === NOTHING || this.#has(page, frameMark(frame)));
  }

  /** Whether a phrase is words of the other page's, within words that most such pages have around it: "Reply to Ann". */
  quotes(page: Shown, phrase: Phrase, other: Shown): boolean {
    if (!phrase.text.includes(' ')) return false;
    const words = phrase.text.split(' ');
    const isOwn = (word: string): boolean => !this.#has(page, captionMark(word, phrase));
    const quote = words.slice(words.findIndex(isOwn), words.findLastIndex(isOwn) + 1).join(' ');
    return /\p{L}/u.test(quote) && quote !== phrase.text && other.has({ hash: phraseHash(quote) });
  }

  readonly own = perPage((page): Phrase[] => {
    const [site, kind, script] = this.#scopes(page);
    const isOwn = (mark: number): boolean => !site.marks.has(mark) && !kind.marks.has(mark) && !script.marks.has(mark);
    return page.phrases.filter((phrase) => isOwn(markOf(phrase)));
  });

  /** Its own phrases that say more than its address. */
  readonly beyondAddress = perPage((page) => this.own(page).filter((phrase) => !this.isEcho(page, phrase)));
  /** Whether it has none of those. The first one ends the search. */
  isHollow = (page: Shown): boolean => this.own(page).every((phrase) => this.isEcho(page, phrase));
}
