import type { Reason } from '../../model.js';
import { GUESSED } from '../../rules/phrases.js';
import { pathOf } from '../../rules/url.js';
import type { Context } from '../context.js';
import { parametersOf } from '../site/addresses.js';
import { type Own, ownContent } from './own.js';
import { itemsOf, type Overlap, type Shown } from './shown.js';
import { differInFigures } from './steady.js';
import {
  BARE,
  FEWEST_VOTES,
  PASSAGE_LETTERS,
  REWRITTEN,
  type Read,
  SEARCH,
  SENTENCE_LETTERS,
  type Survey,
  VARIANT,
} from './survey.js';

/** Why a page is left out, and the listed page that shows the same. */
export type Finding = [reason: Reason, evidence: string, twin: number | null];

/** About six words. */
const TEXT_LETTERS = 30;
/** A one-word answer on a thread's last page. */
const WORD_LETTERS = 4;
/** A form explains itself in a few sentences. */
const FORM_LETTERS = 400;
/** A page with less than this share of another's text is a part of it, and with more than its inverse, a list. */
const SAME_SHARE = 0.6;

/** More than the views of one page. Up to here, the first page to show a text may be its home. */
const MANY_PAGES = 10;

const STRIPPED = "the same text without the site's layout";

/** One page, as it stands to those that are listed so far. */
interface Case extends Own, Overlap {
  /** The listed pages and the files that it links to. */
  items: number[];
  mayBeList: boolean;
  isSuspect: boolean;
  isBare: boolean;
  /** A heading or a part of its title that no listed page has. */
  hasOwnHeading: boolean;
}

/** Holds one page against those that are listed so far. docs/judgements.md has the rules with examples. */
export class Evidence {
  readonly #context: Context;
  readonly #survey: Survey;
  readonly #shown: Shown;
  /** The homepage's password fields are the layout's. */
  readonly #passwords: number;

  constructor(context: Context, survey: Survey, shown: Shown) {
    const { pages, urls, facts } = context;
    this.#context = context;
    this.#survey = survey;
    this.#shown = shown;
    this.#passwords = pages.get(urls.idOf(facts.home))?.content?.declared.passwords ?? 0;
  }

  /** Undefined if the page is to be listed. Until `areItemsKnown`, a list has no entries, and a finding holds only for now. */
  against(own: Own, areItemsKnown: boolean): Finding | undefined {
    const [survey, shown] = [this.#survey, this.#shown];
    const { id, yielded, content } = own.page;
    const asksForPassword = (content.declared.passwords ?? 0) > this.#passwords && !survey.hasPasswords(own.kind);
    const isBare = survey.is(id, BARE);
    const common =
      asksForPassword || (isBare && (!yielded || own.weight < PASSAGE_LETTERS))
        ? FEWEST_VOTES
        : isBare
          ? MANY_PAGES
          : undefined;
    const page: Case = Object.assign(own, shown.overlapOf(own, common), {
      items: areItemsKnown ? itemsOf(own, survey, shown) : [],
      mayBeList: areItemsKnown ? itemsOf(own, survey, shown).length > 0 : own.links.length > 0,
      isSuspect: survey.isSuspect(id, own.kind, yielded),
      isBare,
      hasOwnHeading: own.headings.some((heading) => shown.pageHeaded(heading) === 0 && shown.homeOf(heading) <= 0),
    });
    if (asksForPassword && page.freshParagraphs < FORM_LETTERS && page.known < FORM_LETTERS)
      return ['blank', 'a form that asks for a password', null];
    const { label, served, referrer } = own.page;
    if (
      label & GUESSED &&
      served.guessed &&
      content.title === null &&
      own.links.length > 0 &&
      referrer !== null &&
      page.freshParagraphs < FORM_LETTERS
    )
      return ['view', 'a further part that a control loads into that page', referrer];
    const namesake = isBare && page.freshSentences < SENTENCE_LETTERS * 2 && this.#namesakeOf(page);
    if (namesake) return ['view', STRIPPED, namesake];
    if (this.#hasOwnName(page)) return undefined;
    if (survey.isNotice(own.page) && !survey.isYielding(own.kind) && page.items.length === 0) {
      shown.dismiss(own);
      return ['blank', 'several scripts answer with this notice', null];
    }
    if (
      survey.is(id, SEARCH) &&
      survey.bases[id] !== 0 &&
      !survey.isYielding(own.kind) &&
      !page.mayBeList &&
      page.weight < PASSAGE_LETTERS
    )
      return ['blank', 'a search without results', null];
    // A thread's last page may have one short answer. Where a page repeats another, a changed word is its markup's.
    if (page.freshBody >= WORD_LETTERS && page.freshBody * 2 >= page.known && !this.#isFrame(page)) return undefined;
    if (survey.is(id, SEARCH) && page.known >= TEXT_LETTERS && page.freshParagraphs * 2 < page.known)
      return ['view', 'a search, whose results stand on listed pages', page.home];
    if (this.#isFrame(page))
      return ['blank', `${this.#kindOf(page.page)} shows this frame under several addresses`, null];
    return this.#asSatellite(page) ?? (page.known >= TEXT_LETTERS ? this.#asRepeat(page) : this.#asOriginal(page));
  }

  #kindOf({ key }: Read): string {
    return this.#context.model.kinds.nameOf(key);
  }

  #read(id: number): Read {
    return this.#context.pages.get(id) as Read;
  }

  /** A page in the site's layout that has this one's name, and that this one links to. */
  #namesakeOf({ names, page }: Case): number | undefined {
    const [survey, shown] = [this.#survey, this.#shown];
    const linked = new Set(Array.from(page.content.links, (id) => survey.targetOf(id)));
    return names.map((name) => shown.pageHeaded(name)).find((id) => linked.has(id) && !survey.is(id, BARE));
  }

  /** A link calls it by its heading. A copy may be called so too, by its page's name or its control's: "Printable version". */
  #hasOwnName(page: Case): boolean {
    const isTaken = (name: number): boolean =>
      this.#shown.hasName(name) || (page.isBare && this.#shown.pageHeaded(name) !== 0);
    if (page.names.every(isTaken)) return false;
    const isCopy = page.known >= Math.max(PASSAGE_LETTERS, page.weight * SAME_SHARE);
    return !(isCopy && (page.isBare || this.#survey.is(page.page.id, REWRITTEN)) && this.#hasTitleOf(page, page.home));
  }

  /** Whether a page's title holds the name of another page. */
  #hasTitleOf({ title, headings }: Own, id: number): boolean {
    const other = ownContent(this.#context, this.#survey, this.#read(id));
    const hasPart = (hash: number): boolean => title.includes(hash) || headings.includes(hash);
    return other.page.key !== this.#context.facts.home && other.title.length > 0 && other.title.every(hasPart);
  }

  /** One message for many addresses: "You are not logged in", "Nothing was found". */
  #isFrame({ page: { id }, kind, known, items, fresh }: Case): boolean {
    const survey = this.#survey;
    if (survey.template.copiesOf(survey.signatures[id] as number) < FEWEST_VOTES) return false;
    if (known >= PASSAGE_LETTERS || fresh === 0 || survey.isYielding(kind)) return false;
    const base = survey.is(id, VARIANT) ? this.#read(survey.bases[id] as number) : undefined;
    const usual = new Set(Array.from(base?.content.links ?? [], (link) => survey.targetOf(link)));
    if (items.some((item) => item !== base?.id && !usual.has(item))) return false;
    return (survey.isCut(kind) && survey.template.varietyOf(kind) <= 2) || (!!base && fresh < PASSAGE_LETTERS * 2);
  }

  /** A form or a pop-up about a listed page, under that page's id. */
  #asSatellite(page: Case): Finding | undefined {
    const [survey, shown] = [this.#survey, this.#shown];
    const { id } = page.page;
    const { subjects, records } = survey;
    if (records[id] === 0 || page.freshParagraphs >= PASSAGE_LETTERS) return undefined;
    const isOtherKind = (other: number): boolean =>
      shown.has(other) && this.#context.model.kindOf(this.#context.urls.keyOf(other)) !== page.kind;
    const isEmpty = page.freshWords < WORD_LETTERS;
    const namesakes = isEmpty
      ? [page.home, ...page.links, page.isBare && !page.page.yielded ? shown.recordOf(records[id] as number) : 0]
      : [];
    const subject = [
      survey.targetOf(subjects[id] as number),
      ...namesakes.filter((other) => records[other] === records[id]),
    ].find(isOtherKind);
    // An album may have its artist's id, and lists its own tracks.
    const listsMore = page.items.filter((item) => shown.listerOf(item) === 0 && item !== subject).length > 1;
    if (subject === undefined || listsMore) return undefined;
    const isCopy = page.isBare && page.known >= shown.weightOf(subject) * SAME_SHARE;
    return ['view', isCopy ? STRIPPED : 'a form, a pop-up or a copy about that page', subject];
  }

  /** For a page that repeats no listed text. */
  #asOriginal(page: Case): Finding | undefined {
    const { isSuspect, fresh, freshWords, freshSentences } = page;
    const hasText = freshWords >= WORD_LETTERS || fresh >= (isSuspect ? PASSAGE_LETTERS : TEXT_LETTERS);
    // Among the variants of a list, a new line is the caption of its order or its filter.
    const isCaptioned =
      isSuspect && page.mayBeList && freshSentences < PASSAGE_LETTERS && !this.#survey.isYielding(page.kind);
    if (
      hasText &&
      !isCaptioned &&
      (!isSuspect || page.page.yielded || freshSentences > 0 || (page.hasOwnHeading && !page.page.key.includes('?')))
    )
      return undefined;
    // An entry of a few words, which its list shows whole.
    const isEntry = page.known >= WORD_LETTERS * 3 && page.weight < this.#shown.weightOf(page.home) * SAME_SHARE;
    return isEntry && !isSuspect ? undefined : this.#asList(page);
  }

  #asRepeat(page: Case): Finding | undefined {
    const [survey, shown] = [this.#survey, this.#shown];
    const { home, isSuspect, hasOwnHeading, kind } = page;
    const isYielding = survey.isYielding(kind);
    const enough = page.isBare || (isSuspect && !isYielding) ? PASSAGE_LETTERS : TEXT_LETTERS;
    if (page.freshSentences >= enough) return undefined;
    const other = this.#read(home);
    const share = page.weight / shown.weightOf(home);
    const isStripped = page.isBare && !survey.is(home, BARE);
    const isOtherKind = this.#context.model.kindOf(other.key) !== kind;

    if (share < SAME_SHARE) {
      // An answer may quote all of a message, under its title.
      const isPart =
        ((isSuspect || isOtherKind) && this.#hasTitleOf(page, home)) ||
        (isSuspect && (isStripped || !isYielding || (survey.is(page.page.id, REWRITTEN) && !hasOwnHeading)));
      return isPart ? ['view', 'a part of that page', home] : undefined;
    }
    if (isStripped) return ['view', STRIPPED, home];
    if (share > 1 / SAME_SHARE)
      return isSuspect && !this.#listsNews(page) ? ['view', 'its entries stand on listed pages', home] : undefined;
    // The pages of a list share its introduction.
    const news = page.items.filter(
      (item) => item !== home && !other.content.links.includes(item) && shown.listerOf(item, this.#scopeOf(page)) === 0,
    );
    if (
      news.length > 0 &&
      (pathOf(other.key) === pathOf(page.page.key) || !isSuspect) &&
      news.length * 2 >= page.items.length
    )
      return undefined;
    if (
      (isSuspect && !(isYielding && page.page.yielded && !survey.is(page.page.id, REWRITTEN))) ||
      (isOtherKind && survey.isEndless(kind) && !hasOwnHeading)
    )
      return this.#hasOwnFigures(page, other) ? undefined : ['view', 'the same text', home];
    if (hasOwnHeading) return undefined;
    if (isOtherKind) {
      const isLonger = pathOf(other.key).length > 1 && page.page.key.startsWith(other.key);
      const isView = isLonger || (!page.isNumbered && this.#hasTitleOf(page, home));
      return isView && !this.#hasOwnFigures(page, other) ? ['view', 'the same text', home] : undefined;
    }
    if (page.isNumbered) return undefined;
    // Two records may share their text. Two addresses that share an id, or a title and every number, are one record.
    const sharesId = parametersOf(page.page.key).some(
      (pair) => /=.*\d/.test(pair) && parametersOf(other.key).includes(pair),
    );
    const isSameRecord =
      sharesId || (page.title.length > 0 && page.fresh === 0 && !differInFigures(this.#context, page.page, other));
    return isSameRecord && page.page.content.title === other.content.title
      ? ['view', 'the same record under another address', home]
      : undefined;
  }

  /** The same words as another page of its script, with other numbers in them: prices in another currency, another year's table. */
  #hasOwnFigures({ page, kind, items, isNumbered }: Case, other: Read): boolean {
    const isAlike = page.content.shapeHash === other.content.shapeHash && pathOf(page.key) === pathOf(other.key);
    return (
      isAlike &&
      !this.#survey.isCut(kind) &&
      (isNumbered || items.length === 0) &&
      differInFigures(this.#context, page, other)
    );
  }

  /** A further page of a list is held against the other pages of its script, and any other list against all. */
  #scopeOf({ page: { id, key, yielded } }: Case): string | undefined {
    const survey = this.#survey;
    const base = survey.bases[id] as number;
    const isPager = /\d\/?$|\d\.\w+$/.test(key) && (base === 0 ? yielded : this.#shown.listsAny(base));
    return isPager && !survey.is(id, SEARCH | BARE) ? key : undefined;
  }

  #listsNews(page: Case): boolean {
    const scope = this.#scopeOf(page);
    return page.items.some((item) => item !== page.home && this.#shown.listerOf(item, scope) === 0);
  }

  /** For a page without text of its own. */
  #asList(page: Case): Finding | undefined {
    const survey = this.#survey;
    const { items, kind, isNumbered, isSuspect } = page;
    const { id, yielded, content } = page.page;
    const base = survey.bases[id] === 0 ? undefined : this.#read(survey.bases[id] as number);
    if (page.isBare && page.fresh + page.known === 0 && page.weight > 0 && items.length <= 1)
      return ['blank', "it has neither the site's layout nor a text of its own", null];
    if (items.length > 0) {
      if (!(isSuspect || page.isBare) || this.#listsNews(page)) return undefined;
      // A ranking of another year has that year in its heading, and no word more.
      const isYearbook = base && isNumbered && !survey.isCut(kind) && content.textHash !== base.content.textHash;
      if (isYearbook && page.words === ownContent(this.#context, survey, base).words) return undefined;
      return [
        'view',
        'another order or choice of the same entries',
        this.#shown.listerOf(items[0] as number, this.#scopeOf(page)) || page.home || null,
      ];
    }
    if (yielded && (!isSuspect || isNumbered || (survey.isYielding(kind) && !survey.is(id, REWRITTEN))))
      return undefined;
    if ((base && this.#hasOwnFigures(page, base)) || (!isSuspect && !survey.isRich(kind))) return undefined;
    const name = this.#kindOf(page.page);
    return survey.isEndless(kind) ? ['trap', name, null] : ['blank', `${name} has nothing of its own here`, null];
  }
}
