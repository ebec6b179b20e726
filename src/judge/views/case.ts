import type { Reason } from '../../model.js';
import { pathOf } from '../../rules/url.js';
import type { Context } from '../context.js';
import { lettersIn, type Own, ownContent } from './own.js';
import { itemsOf, type Overlap, type Shown } from './shown.js';
import { differInFigures } from './steady.js';
import { BARE, FEWEST_VOTES, PASSAGE_LETTERS, REWRITTEN, type Read, type Survey } from './survey.js';

/** Why a page is left out, and the listed page that shows the same. */
export type Finding = [reason: Reason, evidence: string, twin: number | null];

/** About six words. */
export const TEXT_LETTERS = 30;
/** A one-word answer on a thread's last page. */
export const WORD_LETTERS = 4;
/** A page with less than this share of another's text is a part of it, and with more than its inverse, a list. */
export const SAME_SHARE = 0.6;

/** More than the views of one page. Up to here, the first page to show a text may be its home. */
const MANY_PAGES = 10;

/** One page, as it stands to those that are listed so far. */
export interface Case extends Own, Overlap {
  /** The listed pages and the files that it links to. */
  items: number[];
  mayBeList: boolean;
  isSuspect: boolean;
  isBare: boolean;
  /** It has a password field that is no part of the layout. */
  asksForPassword: boolean;
  /** A heading or a part of its title that no listed page has. */
  hasOwnHeading: boolean;
  /** A link calls it by a heading that is no other page's name. */
  isNamed: boolean;
}

/** What a page is held against. */
export interface Scene {
  context: Context;
  survey: Survey;
  shown: Shown;
}

export const pageAt = ({ context }: Scene, id: number): Read => context.pages.get(id) as Read;

export const ownAt = (scene: Scene, id: number): Own => ownContent(scene.context, scene.survey, pageAt(scene, id));

export const kindName = ({ context }: Scene, { key }: Read): string => context.model.kinds.nameOf(key);

/** No link calls it by its heading, and most of its text is sentences that several pages have. */
function isNotice({ names, text, weight }: Own): boolean {
  const shared = text.filter(({ pages, letters }) => pages >= FEWEST_VOTES && letters >= TEXT_LETTERS);
  return names.length === 0 && lettersIn(shared) > weight * SAME_SHARE;
}

/** Until `areItemsKnown`, a list has no entries. */
export function caseOf(scene: Scene, own: Own, areItemsKnown: boolean): Case {
  const { survey, shown } = scene;
  const { id, yielded, content } = own.page;
  const asksForPassword = survey.asksForPassword(content, own.kind, isNotice(own));
  const isBare = survey.is(id, BARE);
  // A part of the site may have a layout of its own, and records that share their words.
  const mayBeCopy = isBare && !survey.isYielding(own.kind) && !(yielded && own.weight >= PASSAGE_LETTERS * 2);
  const mayBeNotice = asksForPassword || (mayBeCopy && (!yielded || own.weight < PASSAGE_LETTERS));
  const items = areItemsKnown ? itemsOf(own, survey, shown) : [];
  const page = Object.assign(
    own,
    shown.overlapOf(own, mayBeNotice ? FEWEST_VOTES : mayBeCopy ? MANY_PAGES : undefined),
    {
      items,
      mayBeList: (areItemsKnown ? items : own.links).length > 0,
      isSuspect: survey.isSuspect(id, own.kind, yielded),
      isBare,
      asksForPassword,
      hasOwnHeading: own.headings.some((heading) => shown.pageHeaded(heading) === 0 && shown.homeOf(heading) <= 0),
      isNamed: false,
    },
  );
  page.isNamed = hasOwnName(scene, page);
  return page;
}

/** A link calls it by its heading. A copy may be called so too, by its page's name or its control's: "Printable version". */
function hasOwnName(scene: Scene, page: Case): boolean {
  const isTaken = (name: number): boolean =>
    scene.shown.pageNamed(name) !== 0 || (page.isBare && scene.shown.pageHeaded(name) !== 0);
  if (page.names.every(isTaken)) return false;
  const isCopy = page.known >= Math.max(PASSAGE_LETTERS, page.weight * SAME_SHARE);
  return !(isCopy && (page.isBare || scene.survey.is(page.page.id, REWRITTEN)) && hasTitleOf(scene, page, page.home));
}

/** Whether a page's title holds the name of another page. */
export function hasTitleOf(scene: Scene, { title, headings }: Own, id: number): boolean {
  const other = ownAt(scene, id);
  const hasPart = (hash: number): boolean => title.includes(hash) || headings.includes(hash);
  return other.page.key !== scene.context.facts.home && other.title.length > 0 && other.title.every(hasPart);
}

/** The same words as another page of its script, with other numbers in them: prices in another currency, another year's table. */
export function hasOwnFigures(scene: Scene, { page, kind, items, isNumbered }: Case, other: Read): boolean {
  const isAlike = page.content.shapeHash === other.content.shapeHash && pathOf(page.key) === pathOf(other.key);
  return (
    isAlike &&
    !scene.survey.isCut(kind) &&
    (isNumbered || items.length === 0) &&
    differInFigures(scene.context, page, other)
  );
}
