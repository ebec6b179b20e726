import { compilePatterns } from '../../rules/robots.js';
import type { Context } from '../context.js';
import { LINKED } from '../marks.js';
import { withShortHashes } from '../site/address.js';
import { parametersOf } from '../site/addresses.js';
import type { Boilerplate } from '../site/boilerplate.js';
import type { Shown } from '../site/shown.js';
import type { Survey } from '../site/survey.js';

/** Which of two addresses an owner would give out. Nothing here leaves a page out. */

export type OrderContext = Pick<Context, 'options' | 'facts' | 'marks' | 'before' | 'urls'>;

/** What is compared, the weightiest first. Lower is better. */
export type Rank = number[];

const LANGUAGE_CODE = /(?<=[/=.])([a-z]{2})(?:[-_][a-z]{2})?(?=[/&;.]|$)/gi;

/** An English text under /da/ is a translation that was never made. */
function missesLanguage({ address, language }: Shown): boolean {
  const codes = Array.from(address.key.matchAll(LANGUAGE_CODE), ([, code]) => code?.toLowerCase());
  return language !== '' && codes.length > 0 && !codes.includes(language);
}

export class Order {
  readonly #context: OrderContext;
  readonly #survey: Survey;
  readonly #boilerplate: Boilerplate;
  readonly #preferred: (key: string) => string | undefined;
  readonly #homePhrases: Set<number>;
  /** How many of the homepage's phrases a page with the site's layout has. */
  readonly #layout: number;
  #linked: Set<string> | undefined;

  constructor(context: OrderContext, survey: Survey, boilerplate: Boilerplate) {
    this.#context = context;
    this.#survey = survey;
    this.#boilerplate = boilerplate;
    this.#preferred = compilePatterns(context.options.prefer);
    this.#homePhrases = new Set(survey.shown(context.urls.idOf(context.facts.home))?.phrases.map(({ hash }) => hash));
    const counts = survey.sample.map((id) => this.#sharedPhrases(survey.shown(id))).sort((one, other) => one - other);
    this.#layout = counts[Math.floor(counts.length * 0.75)] ?? 0;
  }

  #sharedPhrases(page: Shown | undefined): number {
    return page?.phrases.filter(({ hash }) => this.#homePhrases.has(hash)).length ?? 0;
  }

  #given({ id, address }: Shown): Rank {
    const isHome = address.key === this.#context.facts.home;
    return [isHome, this.#preferred(address.key) !== undefined, this.#survey.canonicals.has(id)].map((is) =>
      Number(!is),
    );
  }

  /** A pager adds a small number to its list's address, where a post's link adds a large one and a sort order a word. */
  #plainness({ address }: Shown): Rank {
    const pairs = parametersOf(address.key);
    const constants = pairs.length === 0 ? 0 : parametersOf(address.kind).filter((pair) => !pair.includes('*')).length;
    return [constants, pairs.length];
  }

  #isNew({ id }: Shown): boolean {
    return this.#context.before?.fateOf(id)?.reason !== null;
  }

  /** A published address stays linked while the site writes its hash in another length. */
  #isLinked(page: Shown): boolean {
    const { marks, urls } = this.#context;
    if (marks.has(page.id, LINKED) || this.#isNew(page)) return marks.has(page.id, LINKED);
    this.#linked ??= new Set(
      [...this.#survey.suspects].filter((id) => marks.has(id, LINKED)).map((id) => withShortHashes(urls.keyOf(id))),
    );
    return this.#linked.has(withShortHashes(page.address.key));
  }

  /** Among pages that show the same. */
  ofCopy(page: Shown): Rank {
    const flaws = [!this.#isLinked(page), missesLanguage(page), this.#isNew(page)];
    return [...this.#given(page), ...flaws.map(Number), ...this.#plainness(page)];
  }

  /** Among all: a page is held against those before it, so the page comes before its print view and a month before its days. */
  ofPage(page: Shown): Rank {
    const { isDated } = page.address;
    const isBare = this.#sharedPhrases(page) * 2 < this.#layout;
    const size = isDated
      ? -this.#boilerplate.own(page).filter((phrase) => phrase.isLink && !this.#boilerplate.isEcho(page, phrase)).length
      : 0;
    return [
      ...this.#given(page),
      Number(isBare),
      Number(isDated),
      size,
      ...this.#plainness(page),
      Number(this.#isNew(page)),
    ];
  }
}
