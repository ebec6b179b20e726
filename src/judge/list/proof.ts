import { hasPrice, WORDLESS } from '../../rules/blocks.js';
import { isQueryOrDate } from '../../rules/dated.js';
import { DATE_LETTERS, PASSAGE_LETTERS } from '../../rules/phrases.js';
import { type Address, areRecords, type Rewrite, rewriteOf } from '../site/address.js';
import type { Boilerplate } from '../site/boilerplate.js';
import { NOTHING, wordsIn } from '../site/echoes.js';
import { lettersIn, type Phrase, type Shown } from '../site/shown.js';
import { LIST } from '../thresholds.js';
import {
  areEqual,
  framesOf,
  hasPassage,
  hasTitleOf,
  isHeadedBy,
  isText,
  lacking,
  placesOf,
  proseOf,
  repeatedLetters,
  textOf,
} from './overlap.js';

/** Accepts or refuses each proposal to leave a page out. Rules may be wrong; this must not be. */

export type Proposal =
  | { reason: 'duplicate'; twin: Shown }
  /** `base` is the twin's address, or one that leads to it. */
  | { reason: 'view'; twin: Shown; base: Address }
  /** `madeUp` is what the server answers for two addresses of the page's kind that it cannot have. */
  | { reason: 'blank'; twin?: undefined; madeUp?: Shown[] };

export interface Proof {
  evidence: string;
  /** What the page shows of its own, and its twin does not. */
  differs: Phrase[];
}

/** What the proof knows beside the two pages. */
export interface Witness {
  boilerplate: Boilerplate;
  isListed(id: number): boolean;
  isOfKind(id: number, page: Shown): boolean;
  /** The title or headings that a link calls the page by. */
  namesOf(page: Shown): Phrase[];
  /** Whether any listed page shows a phrase. */
  isShown(phrase: Phrase): boolean;
  /** The first listed page of the twin's series that shows it, or zero. A series is a list's further pages and other cuts. */
  holderIn(twin: Shown, phrase: Phrase): number;
  /** Whether the page links a listed page or a file that `other` does not; without `other`, one that no listed page links. */
  hasEntry(page: Shown, other?: Shown): boolean;
  /** Whether the page links a file that `other` does not; without `other`, one that is no part of a template. */
  hasFile(page: Shown, other?: Shown): boolean;
  /** Whether several addresses have this word or parameter. */
  recurs(token: string): boolean;
}

function asDuplicate(page: Shown, twin: Shown, site: Witness): Proof | undefined {
  const { boilerplate } = site;
  const [one, other] = [page.content, twin.content];
  const records = areRecords(page.address, twin.address);
  if (one.kind !== other.kind) return undefined;
  const linker = records || page.hash === twin.hash ? twin : undefined;
  if (one.linkHash !== other.linkHash && (site.hasFile(page, twin) || site.hasEntry(page, linker))) return undefined;
  if (page.hash === twin.hash) {
    const but = one.textHash === other.textHash ? '' : ', but for what changes by itself';
    return { evidence: one.kind === 'page' ? `the same text${but}` : 'the same file', differs: [] };
  }
  const [own, theirs] = [boilerplate.own(page), boilerplate.own(twin)];
  // With the same phrases and another hash, two records differ in their signs.
  if (own.length === 0 || (records && areEqual(page.phrases, twin.phrases))) return undefined;
  const isEqual =
    (areEqual(own, theirs) || (hasPassage(own) && areEqual(textOf(page), textOf(twin)))) &&
    page.phrases.every((phrase) => (phrase.isLink && page.address.key.includes('?')) || twin.has(phrase));
  const isContained = (): boolean =>
    own.some(({ isTitle }) => isTitle) &&
    lacking(page, twin, boilerplate).length === 0 &&
    theirs.every((phrase) => page.has(phrase) || !(phrase.isPicture || (phrase.isHeading && !phrase.isTitle))) &&
    proseOf(twin, boilerplate).letters <=
      repeatedLetters(page, twin, boilerplate) * (page.address.key.includes('?') ? LIST.larger : 1);
  if (!(isEqual || (!records && isContained())) || page.language !== twin.language) return undefined;
  const names = [...own.filter(({ isTitle }) => isTitle), ...site.namesOf(page)];
  if (!names.every((name) => isHeadedBy(twin, name))) return undefined;
  return { evidence: 'it shows nothing but the template and what stands on that page', differs: [] };
}

/** Whether the two name their swapped words in the same place, as two colours of one shirt do. */
function areParallel(page: Shown, twin: Shown, { added }: Rewrite): boolean {
  const counterparts = (phrase: Phrase): Phrase[] => framesOf(twin).get(page.frameOf(phrase) as number) ?? [];
  return page.phrases
    .filter((phrase) => !phrase.isLink && !twin.has(phrase) && counterparts(phrase).some((theirs) => !page.has(theirs)))
    .some(({ text }) => wordsIn(text).some((word) => added.includes(word)));
}

/**
 * Those of a page's phrases that the listed pages do not stand in for. Each word of a record may stand on some other record,
 * so only a list, or the twin's own record in another form, may be covered by several pages. A further page's are those of its series.
 */
function uncovered(page: Shown, twin: Shown, phrases: Phrase[], rewrite: Rewrite, site: Witness): Phrase[] {
  const { addsId, isSwap, isNumbered } = rewrite;
  const entries = site.boilerplate.own(page).filter(({ isLink, hasNumber }) => isLink && !hasNumber);
  const isList =
    entries.length >= LIST.recurs &&
    phrases.every(({ block, isHeading, isLink }) => placesOf(twin).has(block.place) && (isLink || !isHeading));
  if (!isSwap && !isNumbered && (isList || !addsId))
    return phrases.filter((phrase) => (phrase.isPicture ? !site.holderIn(twin, phrase) : !site.isShown(phrase)));
  const holders = phrases.map((phrase) => site.holderIn(twin, phrase));
  const first = holders.find((id) => id && !site.isOfKind(id, page));
  return phrases.filter((_, i) => !holders[i] || (!isList && holders[i] !== first));
}

/** Whether what a page has beyond its twin's series is too little for an entry: a count of results, or a view's captions. */
function addsNoEntry(page: Shown, twin: Shown, rest: Phrase[], rewrite: Rewrite, boilerplate: Boilerplate): boolean {
  const { addsId, isSwap } = rewrite;
  if (rest.some(({ isPicture, block }) => isPicture || (addsId && hasPrice(block)))) return false;
  const own = boilerplate.own(page);
  const hasLine = (one: Phrase): boolean =>
    twin.hasShape(one.block) ? !addsId || one.block.shape !== WORDLESS : !addsId && boilerplate.hasShape(page, one);
  const isRenumbered = (phrase: Phrase): boolean => phrase.hasNumber && !phrase.isLink && hasLine(phrase);
  const numbers = rest.filter((phrase) => isRenumbered(phrase) && !hasPrice(phrase.block));
  const hasEntries = own.some((phrase) => phrase.isLink && !phrase.hasNumber && !rest.includes(phrase));
  const mayCount = !addsId || hasEntries || numbers.every(({ text }) => !/[1-9]/.test(text));
  if (numbers.length > 0 && !mayCount) return false;
  const words = rest.filter((phrase) => !isRenumbered(phrase));
  if (words.length === 0 && numbers.length <= (isSwap && !hasEntries ? 0 : LIST.counts)) return true;

  const shared = repeatedLetters(page, twin, boilerplate);
  return (
    shared >= Math.max(PASSAGE_LETTERS, proseOf(twin, boilerplate).letters * LIST.repeats) &&
    lettersIn(rest) <= Math.max(PASSAGE_LETTERS - 1, shared * (1 - LIST.repeats)) &&
    !hasPassage(rest) &&
    !rest.some(({ isLink, letters }) => isLink && letters > DATE_LETTERS)
  );
}

/** A list that begins at a time or a hash of the visitor's choice. Its entries are links, and it has no text of its own. */
export function isCut(page: Shown, rewrite: Rewrite | undefined, boilerplate: Boilerplate): boolean {
  if (!rewrite?.isCursor) return false;
  // Where a list is short, most cuts have its oldest entries, and so those pass for their boilerplate.
  const own = new Set(boilerplate.own(page));
  const all = page.phrases.filter((phrase) => !boilerplate.isOfSite(page, phrase));
  const entries = all.filter((phrase) => phrase.isLink && (own.has(phrase) || phrase.letters > DATE_LETTERS));
  const words = [...own].filter(({ hasNumber }) => !hasNumber);
  return Math.min(entries.length, all.filter(isText).length) >= LIST.recurs && !hasPassage(words);
}

/** It links nothing, and has only words of its twin beside its title and its numbers: "Who posted?" */
function isPopUp(page: Shown, twin: Shown): boolean {
  const words = page.phrases.filter(({ isTitle, hasNumber }) => !isTitle && !hasNumber);
  return page.content.links.length === 0 && words.length > 0 && words.every((phrase) => twin.has(phrase));
}

const VARIANT = 'its address is a variant of that of the page, and it has';
const view = (has: string, differs: Phrase[]): Proof => ({ evidence: `${VARIANT} ${has}`, differs });

function asView(page: Shown, twin: Shown, base: Address, site: Witness): Proof | undefined {
  const { boilerplate } = site;
  const rewrite = rewriteOf(base, page.address, site.recurs);
  if (!rewrite?.added.every(site.recurs) || page.content.kind !== 'page' || twin.content.kind !== 'page')
    return undefined;
  if (page.language && twin.language && page.language !== twin.language) return undefined;
  const names = site.namesOf(page);
  if (names.length > 0 && (rewrite.parameters !== 1 || !names.every((name) => isHeadedBy(twin, name))))
    return undefined;
  const [own, theirs] = [boilerplate.own(page), boilerplate.own(twin)];
  // An index has the title of each post as a heading, and a post's own address adds an id to the index's.
  const isHeaded = !rewrite.addsId && own.every((phrase) => !phrase.isTitle || isHeadedBy(twin, phrase));
  if (!(isHeaded || hasTitleOf(twin, page, boilerplate)) || site.hasEntry(page)) return undefined;
  if (rewrite.isSwap && (page.hash === twin.hash ? site.hasEntry(page, twin) : areParallel(page, twin, rewrite)))
    return undefined;

  // Two tags, or a tag and a category of one name, are two pages whatever they list.
  const isList = own.some(({ isLink }) => isLink) && own.every((one) => one.isLink || one.isHeading || one.hasNumber);
  const mayRetitle = page.address.key.includes('?') || !(rewrite.isSwap || isList);
  const differs = lacking(page, twin, boilerplate).filter(
    (phrase) => !(phrase.isTitle && mayRetitle) && !boilerplate.quotes(page, phrase, twin),
  );
  const said = differs.filter((phrase) => !boilerplate.isEcho(page, phrase));
  // The same id under another script may be a record of its own, unless the page repeats its twin or shows nothing.
  const isSwap = rewrite.isSwap && !isPopUp(page, twin);
  const isStranger = isSwap && !own.some((one) => twin.has(one) && (!one.isLink || one.letters > DATE_LETTERS));
  if ((isSwap && site.hasFile(page, twin)) || (isStranger && said.length > 0)) return undefined;
  if (isCut(page, rewrite, boilerplate)) {
    // Its caption says where it begins: "20 events after 3 May".
    const rest = differs.filter((phrase) => !site.holderIn(twin, phrase));
    const rows = differs.filter(({ block }) => placesOf(twin).has(block.place));
    const isCaption = ({ text }: Phrase): boolean =>
      (text.match(/[a-f\d]{4,}/g) ?? []).some((number) => /\d/.test(number) && page.address.key.includes(number));
    if ((rows.length + rest.length) * 2 < differs.length || rest.length > LIST.counts) return undefined;
    return rest.every(isCaption) ? view('no entry that the pages of that list lack', rest) : undefined;
  }
  if (!page.address.key.includes('?') || (rewrite.addsId && !base.key.includes('?'))) {
    // Another size of a photo has other pictures, and as many, and one of the two pages links the other.
    const pictures = (one: Shown): number => boilerplate.own(one).filter(({ isPicture }) => isPicture).length;
    const areLinked = page.content.links.includes(twin.id) || twin.content.links.includes(page.id);
    const isResized = !rewrite.addsId && !rewrite.isSwap && areLinked && pictures(page) === pictures(twin);
    // An index of the functions is no view of the index of all names, nor is a month one of its archive.
    const links = own.filter(({ isLink }) => isLink).length;
    const hasMenu = page.phrases.some((phrase) => phrase.isLink && boilerplate.isOfSite(page, phrase));
    const fewest = rewrite.addsId || (hasMenu && !hasPassage(own)) ? 1 : LIST.notice;
    const mayBePart = links >= fewest || (rewrite.addsId && own.length === 0);
    if (!page.address.key.includes('?') && mayBePart && own.length <= theirs.length * LIST.repeats) return undefined;
    if (!differs.every((phrase) => phrase.isPicture && isResized)) return undefined;
    return view('no word or number of its own that is not there', differs);
  }
  const rest = uncovered(page, twin, said, rewrite, site);
  // Two days of one record are two pages, unless they share a text.
  if (base.kind === page.address.kind && !hasPassage(own.filter((phrase) => twin.has(phrase)))) return undefined;
  if (!addsNoEntry(page, twin, rest, { ...rewrite, isSwap }, boilerplate)) return undefined;
  return view('no passage or entry that the listed pages lack', rest);
}

/** Whether a page shows what both made-up addresses do, but for a month's grid and the numbers in which those two differ. */
export function isLikeMadeUp(page: Shown | undefined, [one, other]: Shown[]): boolean {
  if (!page || !one || !other || one === other) return false;
  const counts = one.phrases.filter((phrase) => !other.has(phrase)).map(({ block }) => block.shape);
  const isCount = (own: Phrase): boolean =>
    own.hasNumber && (counts.includes(own.block.shape) || page.frameOf(own) === NOTHING);
  return counts.length <= LIST.counts && page.phrases.every((phrase) => one.has(phrase) || isCount(phrase));
}

function asBlank(page: Shown, madeUp: Shown[], site: Witness): Proof | undefined {
  const { boilerplate } = site;
  const { key, ids } = page.address;
  if (!(madeUp[0] || boilerplate.hasLogin(page) || boilerplate.isHollow(page))) return undefined;
  if (page.content.kind !== 'page' || site.namesOf(page).length > 0 || site.hasEntry(page) || site.hasFile(page))
    return undefined;
  if (isLikeMadeUp(page, madeUp))
    return { evidence: 'but for its number, it shows what the server makes up for any such address', differs: [] };
  const differs = boilerplate.beyondAddress(page);
  if (boilerplate.hasLogin(page) && (ids.length === 0 || differs.length === 0)) {
    const isForm = differs.every(({ hasNumber, isPicture }) => !hasNumber && !isPicture);
    if (isForm && lettersIn(differs) < PASSAGE_LETTERS) return { evidence: 'it only asks for a password', differs };
  }
  const isKnown = (phrase: Phrase): boolean =>
    site.isShown(phrase) || boilerplate.isNotice(page, phrase) || boilerplate.isEcho(page, phrase);
  if (!isQueryOrDate(key) || differs.length > 0 || !page.phrases.every(isKnown)) return undefined;
  // The newest month lists the posts that every page's sidebar has too.
  if (!key.includes('?') && boilerplate.repeatsLink(page)) return undefined;
  return { evidence: 'it shows nothing but the template and what its address says', differs };
}

/** Undefined if the page has to be listed. */
export function prove(page: Shown, proposal: Proposal, site: Witness): Proof | undefined {
  const { twin } = proposal;
  if (twin && (twin.id === page.id || !site.isListed(twin.id))) return undefined;
  let proof: Proof | undefined;
  if (proposal.reason === 'duplicate') proof = asDuplicate(page, proposal.twin, site);
  else if (proposal.reason === 'view') proof = asView(page, proposal.twin, proposal.base, site);
  else proof = asBlank(page, proposal.madeUp ?? [], site);
  const isUnseen = (phrase: Phrase): boolean =>
    !twin?.has(phrase) && !site.isShown(phrase) && !site.boilerplate.isEcho(page, phrase);
  const unseen = proof ? page.phrases.filter(isUnseen) : [];
  // Where most addresses show one page, its content passes for the site's boilerplate until that page is listed.
  return hasPassage(unseen) || unseen.some((phrase) => site.boilerplate.isOfSite(page, phrase)) ? undefined : proof;
}
