import { pathOf } from '../../rules/url.js';
import {
  type Case,
  type Finding,
  kindName,
  pageAt,
  SAME_SHARE,
  type Scene,
  TEXT_LETTERS,
  WORD_LETTERS,
} from './case.js';
import { asBlank, asForm, asStoredSearch, isFrame } from './frames.js';
import { asList } from './lists.js';
import { asNamesake } from './namesakes.js';
import { lettersIn } from './own.js';
import { asRepeat, asSatellite, asStrippedList } from './repeats.js';
import { PASSAGE_LETTERS, SEARCH } from './survey.js';
import { asOtherSkin, asPointer, asViewOfView } from './variants.js';

/** For a page that repeats no listed text. */
function asOriginal(scene: Scene, page: Case): Finding | undefined {
  const { isSuspect, fresh, freshWords, freshSentences } = page;
  const hasText = freshWords >= WORD_LETTERS || fresh >= (isSuspect ? PASSAGE_LETTERS : TEXT_LETTERS);
  // Among the variants of a list, a new line is the caption of its order or its filter.
  const { survey } = scene;
  const mayBeVariant = page.page.key.includes('?') || survey.bases[page.page.id] !== 0 || survey.isEndless(page.kind);
  const isCaptioned =
    isSuspect && mayBeVariant && page.mayBeList && freshSentences < PASSAGE_LETTERS && !survey.isYielding(page.kind);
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

function firstFinding(scene: Scene, page: Case): Finding | undefined {
  const whateverItsName =
    asForm(scene, page) ??
    asStoredSearch(scene, page) ??
    asStrippedList(scene, page) ??
    asNamesake(scene, page) ??
    asPointer(scene, page) ??
    asOtherSkin(scene, page);
  if (whateverItsName || page.isNamed) return whateverItsName;
  const blank = asBlank(scene, page);
  if (blank) return blank;
  const isFramed = isFrame(scene, page);
  // A thread's last page may have one short answer. Where a page repeats another, a changed word is its markup's.
  if (page.freshBody >= WORD_LETTERS && page.freshBody * 2 >= page.known && !isFramed) return undefined;
  if (scene.survey.is(page.page.id, SEARCH) && page.known >= TEXT_LETTERS && page.freshParagraphs * 2 < page.known)
    return ['view', 'a search, whose results stand on listed pages', page.home];
  if (isFramed) {
    // Longer addresses show the frame too. Without it, the sheets of a calendar would be known only as a trap.
    if (!scene.survey.isEndless(page.kind)) scene.shown.dismiss(page);
    return ['blank', `${kindName(scene, page.page)} shows this frame under several addresses`, null];
  }
  const finding =
    asViewOfView(scene, page) ??
    asSatellite(scene, page) ??
    (page.known >= TEXT_LETTERS ? asRepeat : asOriginal)(scene, page);
  // A shop's front page is no view of its own filters.
  const twin = page.items.length > 1 ? finding?.[2] : undefined;
  return twin && pathOf(scene.context.urls.keyOf(twin)) === page.page.key ? undefined : finding;
}

/** A thread has the name of its first message, and may be little longer. That message is no twin of it. */
function hasMoreThan(scene: Scene, { names, text, isSuspect, isBare }: Case, twin: number): boolean {
  if (names.length === 0 || isSuspect || isBare) return false;
  const theirs = new Set(pageAt(scene, twin).content.phrases);
  return lettersIn(text.filter(({ hash, isCaption }) => !isCaption && !theirs.has(hash))) >= PASSAGE_LETTERS;
}

/**
 * Holds one page against those that are listed so far: undefined if it is to be listed. Until the entries of lists are
 * known, a finding holds only for now. docs/judgements.md has the rules with examples.
 */
export function evidenceAgainst(scene: Scene, page: Case): Finding | undefined {
  const finding = firstFinding(scene, page);
  const isRepeat = finding?.[2] && finding[2] === page.home;
  return isRepeat && hasMoreThan(scene, page, page.home) ? undefined : finding;
}
