import { GUESSED } from '../../rules/phrases.js';
import { isToken } from '../../rules/url.js';
import { tokensIn } from '../sessions/tokens.js';
import { type Case, type Finding, pageAt, type Scene } from './case.js';
import { FEWEST_VOTES, FORM_LETTERS, PASSAGE_LETTERS, SEARCH, VARIANT } from './survey.js';

/** A login form, or a part of a page that only a script asks for. Neither is saved by its name. */
export function asForm(
  { survey }: Scene,
  { asksForPassword, freshParagraphs, known, links, page }: Case,
): Finding | undefined {
  if (freshParagraphs >= FORM_LETTERS) return undefined;
  if (asksForPassword && known < FORM_LETTERS) return ['blank', 'a form that asks for a password', null];
  if (survey.labels.isAtSignIn(page.id) && known < FORM_LETTERS)
    return ['blank', 'a short page that only a login form or page links to', null];
  const isLoaded = page.label & GUESSED && page.served.guessed && page.content.title === null && links.length > 0;
  return isLoaded && page.referrer !== null
    ? ['view', 'a further part that a control loads into that page', page.referrer]
    : undefined;
}

/** A search that keeps its results under a token. The address is made anew each time, and soon expires. */
export function asStoredSearch({ survey }: Scene, { page, freshParagraphs, home }: Case): Finding | undefined {
  if (!survey.is(page.id, SEARCH) || freshParagraphs >= FORM_LETTERS) return undefined;
  const hasToken = tokensIn(page.key).some(({ value }) => isToken(value));
  return hasToken ? ['view', 'the stored results of a search', home || null] : undefined;
}

/** A notice that stands where the content was expected. */
export function asBlank({ survey, shown }: Scene, page: Case): Finding | undefined {
  const { id } = page.page;
  if (survey.isYielding(page.kind)) return undefined;
  if (survey.isNotice(page.page) && page.items.length === 0) {
    shown.dismiss(page);
    return ['blank', 'several scripts answer with this notice', null];
  }
  const isEmptySearch =
    survey.is(id, SEARCH) && survey.bases[id] !== 0 && !page.mayBeList && page.weight < PASSAGE_LETTERS;
  return isEmptySearch ? ['blank', 'a search without results', null] : undefined;
}

/** One message for many addresses: "You are not logged in", "Nothing was found". */
export function isFrame(scene: Scene, { page: { id }, kind, known, items, fresh }: Case): boolean {
  const { survey } = scene;
  if (survey.template.copiesOf(survey.signatures[id] as number) < FEWEST_VOTES) return false;
  if (known >= PASSAGE_LETTERS || fresh === 0 || survey.isYielding(kind)) return false;
  const base = survey.is(id, VARIANT) ? pageAt(scene, survey.bases[id] as number) : undefined;
  const usual = new Set(Array.from(base?.content.links ?? [], (link) => survey.targetOf(link)));
  if (items.some((item) => item !== base?.id && !usual.has(item))) return false;
  return (survey.isCut(kind) && survey.template.varietyOf(kind) <= 2) || (!!base && fresh < PASSAGE_LETTERS * 2);
}
