import { scriptOf } from '../site/addresses.js';
import { type Case, caseOf, ownAt, pageAt, SAME_SHARE, type Scene, WORD_LETTERS } from './case.js';
import { type Families, FOREIGN, PAGES, SOUND } from './families.js';
import { scopeOf } from './lists.js';
import { lettersIn, type Own, type Phrase } from './own.js';
import { hashesIn } from './shares.js';
import { differInFigures } from './steady.js';
import { FEWEST_VOTES, PASSAGE_LETTERS } from './survey.js';

/** A diff shows two versions. On the real applications, eight pages explain no more than four do. */
const MOST_COVERS = 4;
/** A page with more than three times the text is a list, which is no reason to leave out one of its entries. */
const WIDEST = 3;
/** What a view says of itself, as "Changes to Apple pie" does, is under this share of its text. On the real applications it is up to a tenth. */
const CAPTION_SHARE = 0.25;
/** A kind with so many pages of content among its pages is no kind of views, whichever control leads to one of them. */
const SOUND_SHARE = 0.25;

/** What other listed pages with at most `width` times a page's text lack of it, and the one that shows most, or zero. */
function coverOf(
  scene: Scene,
  { page, text, weight }: Own,
  width: number,
  mayCover = (_: number) => true,
): { rest: Phrase[]; home: number } {
  const { shown } = scene;
  const lines = text.filter(({ isCaption }) => !isCaption);
  const shares = new Map<number, number>();
  for (const { hash, letters } of lines)
    for (const home of shown.homesOf(hash))
      if (home !== page.id && mayCover(home) && shown.weightOf(home) <= (weight + 1) * width)
        shares.set(home, (shares.get(home) ?? 0) + letters);
  const homes = [...shares].sort(([, one], [, other]) => other - one).slice(0, MOST_COVERS);
  const theirs = new Set(homes.flatMap(([home]) => hashesIn(pageAt(scene, home).content.phrases)));
  return { rest: lines.filter(({ hash }) => !theirs.has(hash)), home: homes[0]?.[0] ?? 0 };
}

/** Whether it is the only list of an entry. Views list each other, so `spares` are no entries. */
function isOnlyList(scene: Scene, page: Case, spares: Set<number>): boolean {
  const { shown } = scene;
  const scope = scopeOf(scene, page);
  return page.items.some((item) => {
    const lister = shown.listerOf(item, scope);
    return shown.has(item) && !spares.has(item) && (lister === page.page.id || !shown.has(lister));
  });
}

function hasOwnText(scene: Scene, page: Case, rest: Phrase[], home: number): boolean {
  const { context } = scene;
  const other = home === 0 ? undefined : pageAt(scene, home);
  if (other && differInFigures(context, page.page, other)) return true;
  if (lettersIn(rest.filter(({ isBody }) => isBody)) >= WORD_LETTERS) return true;
  // Two records of one script may share all but their names.
  const isKin = !other || scriptOf(other.key, context.site.folder) === scriptOf(page.page.key, context.site.folder);
  const caption = isKin ? 0 : Math.min(PASSAGE_LETTERS, page.weight * CAPTION_SHARE);
  return lettersIn(rest) >= Math.max(WORD_LETTERS * 3, caption);
}

/**
 * The first views of a family are listed for being first, or for a caption, and each then makes room for the next. So
 * where half of a family was left out for other families' pages, the rest are held against the whole list, worst address first.
 */
export function settleSpares(scene: Scene, families: Families): void {
  const { survey, shown } = scene;
  const isOfViews = (family: number): boolean =>
    families.tally(family, FOREIGN) >= Math.max(FEWEST_VOTES, families.tally(family, PAGES) / 2);
  const listed = families.doubts.filter((id) => shown.has(id));
  const suspects = listed.filter((id) => !survey.template.hasLink(id) && families.of(id).some(isOfViews));
  if (suspects.length === 0) return;
  const kinds = new Set(suspects.map((id) => families.of(id)[0]));
  for (const id of listed) {
    const [kind] = families.of(id);
    if (kinds.has(kind) && lettersIn(coverOf(scene, ownAt(scene, id), 1 / SAME_SHARE).rest) >= PASSAGE_LETTERS)
      families.count([kind], SOUND);
  }
  const isSound = (kind: number): boolean =>
    families.tally(kind, SOUND) >= Math.max(2, families.tally(kind, PAGES) * SOUND_SHARE);
  const spares = new Set(suspects.filter((id) => !isSound(families.of(id)[0])).reverse());
  // Of two pages in doubt that show one text, the better address stays.
  const turns = new Map(listed.map((id, i) => [id, i + 1]));
  for (const id of spares) {
    const page = caseOf(scene, ownAt(scene, id), true);
    const { rest, home } = coverOf(scene, page, WIDEST, (other) => (turns.get(other) ?? 0) < (turns.get(id) as number));
    const hasName = page.names.some((name) => shown.pageNamed(name) === id);
    if (!hasName && !hasOwnText(scene, page, rest, home) && !isOnlyList(scene, page, spares)) families.drop(id, home);
  }
}
