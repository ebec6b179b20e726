import { pathOf } from '../../rules/url.js';
import {
  type Case,
  caseOf,
  type Finding,
  hasTitleOf,
  kindName,
  SAME_SHARE,
  type Scene,
  TEXT_LETTERS,
  WORD_LETTERS,
} from './case.js';
import { asBlank, asForm, isFrame } from './frames.js';
import { asList } from './lists.js';
import type { Own } from './own.js';
import { asRepeat, asSatellite, asStrippedList } from './repeats.js';
import { PASSAGE_LETTERS, REWRITTEN, SEARCH } from './survey.js';

/** A link calls it by its heading. A copy may be called so too, by its page's name or its control's: "Printable version". */
function hasOwnName(scene: Scene, page: Case): boolean {
  const isTaken = (name: number): boolean =>
    scene.shown.hasName(name) || (page.isBare && scene.shown.pageHeaded(name) !== 0);
  if (page.names.every(isTaken)) return false;
  const isCopy = page.known >= Math.max(PASSAGE_LETTERS, page.weight * SAME_SHARE);
  return !(isCopy && (page.isBare || scene.survey.is(page.page.id, REWRITTEN)) && hasTitleOf(scene, page, page.home));
}

/** For a page that repeats no listed text. */
function asOriginal(scene: Scene, page: Case): Finding | undefined {
  const { isSuspect, fresh, freshWords, freshSentences } = page;
  const hasText = freshWords >= WORD_LETTERS || fresh >= (isSuspect ? PASSAGE_LETTERS : TEXT_LETTERS);
  // Among the variants of a list, a new line is the caption of its order or its filter.
  const isCaptioned =
    isSuspect && page.mayBeList && freshSentences < PASSAGE_LETTERS && !scene.survey.isYielding(page.kind);
  if (
    hasText &&
    !isCaptioned &&
    (!isSuspect || page.page.yielded || freshSentences > 0 || (page.hasOwnHeading && !page.page.key.includes('?')))
  )
    return undefined;
  // An entry of a few words, which its list shows whole.
  const isEntry = page.known >= WORD_LETTERS * 3 && page.weight < scene.shown.weightOf(page.home) * SAME_SHARE;
  return isEntry && !isSuspect ? undefined : asList(scene, page);
}

/**
 * Holds one page against those that are listed so far: undefined if it is to be listed. Until `areItemsKnown`, a finding
 * holds only for now. docs/judgements.md has the rules with examples.
 */
export function evidenceAgainst(scene: Scene, own: Own, areItemsKnown: boolean): Finding | undefined {
  const page = caseOf(scene, own, areItemsKnown);
  const whateverItsName = asForm(page) ?? asStrippedList(scene, page);
  if (whateverItsName || hasOwnName(scene, page)) return whateverItsName;
  const blank = asBlank(scene, page);
  if (blank) return blank;
  const isFramed = isFrame(scene, page);
  // A thread's last page may have one short answer. Where a page repeats another, a changed word is its markup's.
  if (page.freshBody >= WORD_LETTERS && page.freshBody * 2 >= page.known && !isFramed) return undefined;
  if (scene.survey.is(own.page.id, SEARCH) && page.known >= TEXT_LETTERS && page.freshParagraphs * 2 < page.known)
    return ['view', 'a search, whose results stand on listed pages', page.home];
  if (isFramed) return ['blank', `${kindName(scene, own.page)} shows this frame under several addresses`, null];
  const finding = asSatellite(scene, page) ?? (page.known >= TEXT_LETTERS ? asRepeat : asOriginal)(scene, page);
  // A shop's front page is no view of its own filters.
  const twin = page.items.length > 1 ? finding?.[2] : undefined;
  return twin && pathOf(scene.context.urls.keyOf(twin)) === own.page.key ? undefined : finding;
}
