import { LONG } from '../../rules/blocks.js';
import { mix } from '../../rules/hash.js';
import {
  asLabel,
  blockOf,
  ECHO,
  GUESSED,
  HEADING,
  isCaption as isCaptionIn,
  LINKED,
  lettersOf,
  MEDIA,
  NUMBERED,
  TITLE,
  wordsOf,
} from '../../rules/phrases.js';
import type { Context } from '../context.js';
import { Seen } from '../site/seen.js';
import { PAGE, type Read, type Survey } from './survey.js';

export interface Phrase {
  hash: number;
  letters: number;
  /** It stands in a short block beside a number, as the words of a date do. */
  isCaption: boolean;
  isHeading: boolean;
  /** Its block is a paragraph. */
  isLong: boolean;
  /** It stands where the pages of this kind, or of the kind that it varies, have their text. */
  isBody: boolean;
  /** On how many pages it stands. */
  pages: number;
}

/** A page's own content: what is neither template nor volatile. */
export interface Own {
  page: Read;
  kind: number;
  /** Its text and media, and how many letters they weigh. */
  text: Phrase[];
  weight: number;
  /** The labels of its links. */
  labels: number[];
  /** Its headings and the parts of its title, and those of them by which some link calls it. */
  headings: number[];
  names: number[];
  title: number[];
  titleLetters: number;
  /** The URLs that it links to, apart from the layout's. */
  links: number[];
  /** A heading shows the last number of its address. */
  isNumbered: boolean;
  /** A hash of all its words, without its pictures. */
  words: number;
}

export const lettersIn = (text: Phrase[]): number => text.reduce((sum, { letters }) => sum + letters, 0);

const seen = new Seen();

export function ownContent({ model, urls }: Context, survey: Survey, page: Read): Own {
  const { id, key, content } = page;
  const { phrases, links, labels } = content;
  const kind = model.kindOf(key);
  const kinds = survey.bases[id] === 0 ? [kind] : [kind, model.kindOf(urls.keyOf(survey.bases[id] as number))];
  const own: Own = {
    page,
    kind,
    text: [],
    weight: 0,
    labels: [],
    headings: [],
    names: [],
    title: [],
    titleLetters: 0,
    links: [],
    isNumbered: false,
    words: 0,
  };
  // A picture in a link speaks of the page that it leads to. If that is only its larger self or a pop-up, it is this page's own.
  let toNoPage: Set<number> | undefined;
  const leadsToNoPage = (picture: number): boolean => {
    toNoPage ??= new Set(
      labels
        .filter((label, i) => label & GUESSED || !survey.is(survey.targetOf(links[i] as number), PAGE))
        .map(wordsOf),
    );
    return toNoPage.has(asLabel(picture));
  };
  seen.clear(50);
  for (const i of survey.template.own(kind, content)) {
    const hash = phrases[i] as number;
    const facts = phrases[i + 1] as number;
    const letters = lettersOf(facts);
    if (facts & LINKED) own.labels.push(hash);
    if ((facts & LINKED && !(facts & MEDIA && leadsToNoPage(hash))) || letters === 0) continue;
    const isCaption = isCaptionIn(content, facts);
    const isLong = ((content.blocks[blockOf(facts) + 1] as number) & LONG) !== 0;
    const isBody =
      !(facts & (HEADING | MEDIA)) &&
      kinds.some((one) => survey.holdsText(one, content.places[blockOf(facts)] as number));
    if (facts & HEADING && survey.isLabelOf(id, hash, isCaption)) own.names.push(hash);
    if (facts & ECHO) continue;
    if (facts & HEADING && !isCaption) own.headings.push(hash);
    if (facts & TITLE) own.title.push(hash);
    if (facts & TITLE) own.titleLetters += letters;
    if (own.text.length < 50 && !seen.isNew(hash)) continue;
    own.text.push({
      hash,
      letters,
      isCaption,
      isHeading: (facts & HEADING) !== 0,
      isLong,
      isBody,
      pages: survey.template.pagesWith(hash),
    });
    own.weight += letters;
  }
  const rotating = new Set<number>();
  for (let i = 0; i < phrases.length; i += 2) {
    const hash = phrases[i] as number;
    const facts = phrases[i + 1] as number;
    own.isNumbered ||= (facts & NUMBERED) !== 0;
    if (model.volatile.rotates(kind, content.places[blockOf(facts)] as number)) rotating.add(asLabel(hash));
    else if (!(facts & (MEDIA | LINKED | ECHO))) own.words = mix(own.words, hash);
  }
  if (rotating.size > 0) for (const hash of own.labels) rotating.delete(asLabel(hash));
  seen.clear(links.length);
  for (let i = 0; i < links.length; i++) {
    const to = survey.targetOf(links[i] as number);
    const isItem = to !== id && !survey.template.hasLink(links[i] as number) && !survey.template.hasLink(to);
    if (isItem && !rotating.has(wordsOf(labels[i] ?? 0)) && seen.isNew(to)) own.links.push(to);
  }
  return own;
}
