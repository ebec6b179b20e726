import type { Content, Page } from '../../model.js';
import { type Block, FURNITURE, LONG, listBlocks, shapesOf } from '../../rules/blocks.js';
import { isLargeLoss, isTooLittle } from '../../rules/guard.js';
import { Shares } from '../../rules/shares.js';
import type { Known } from '../context.js';
import { LIST } from '../thresholds.js';

/** How PHP, ASP, ColdFusion, Java, Python, Perl and the databases behind them report a crash, in any site's language. */
const ERROR_MESSAGE =
  /(?:Warning|Fatal error|Parse error)(?:<\/b>)?: .{0,400}? on line|SQLSTATE\[|\bORA-\d{5}|error '8[\da-f]{7}'|\w(?:Exception|Error): |Traceback \(most recent|Stack trace:|Too many connections|(?:Can't|Could not|Unable to|Cannot) connect to|Error Executing Database|Software error:/;

export const showsError = (body: Buffer): boolean => ERROR_MESSAGE.test(body.toString('latin1', 0, 128 * 1024));

const SAMPLE = 200;

/** The shapes that stand on a third of these pages, and on three at least. */
function templateOf(contents: Content[]): Set<number> {
  const shares = new Shares();
  for (const { blocks } of contents) shares.add([...shapesOf(blocks)]);
  return shares.inAtLeast(Math.max(LIST.recurs, contents.length / 3));
}

const isLong = ({ flags }: Block): boolean => (flags & LONG) !== 0;

/** Whether a page's own text has gone, and what is left is no new text but a stub or a message. */
function isEmptied(page: Page, old: Content, templates: [old: Set<number>, now: Set<number>]): boolean {
  const content = page.content as Content;
  const ownOf = (reading: Content, template: Set<number>): Block[] =>
    listBlocks(reading).filter(({ shape, flags }) => !(flags & FURNITURE) && !template.has(shape));
  const [had, has, left] = [ownOf(old, templates[0]), ownOf(content, templates[1]), shapesOf(content.blocks)];
  const text = had.some(isLong) ? had.filter(isLong) : had;
  if (text.length === 0 || text.some(({ shape }) => left.has(shape))) return false;
  return (
    page.served.showsError === true ||
    (Boolean(old.title) && !content.title) ||
    (old.links.length > 0 && content.links.length === 0) ||
    (had.some(isLong) && !has.some(isLong)) ||
    (had.length >= 6 && has.length * 3 <= had.length && has.length <= 3)
  );
}

/** The published pages that have lost their own content tonight, if so many have that it is the site's fault. */
export function emptiedTogether({
  pages,
  before,
  trouble,
}: Known): { ids: number[]; isWholeSite: boolean } | undefined {
  if (!before) return undefined;
  const { published, ids } = trouble.reworded(pages.run, before.run);
  if (!isLargeLoss(ids.length, published)) return undefined;
  const step = Math.ceil(ids.length / SAMPLE);
  const sample = ids.filter((_, i) => i % step === 0);
  const templateIn = (run: typeof pages): Set<number> =>
    templateOf(sample.map((id) => run.get(id)?.content as Content));
  const templates: [Set<number>, Set<number>] = [templateIn(before), templateIn(pages)];
  const emptied = ids.filter((id) => isEmptied(pages.get(id) as Page, before.get(id)?.content as Content, templates));
  if (!isLargeLoss(emptied.length, published)) return undefined;
  return { ids: emptied, isWholeSite: isTooLittle(published - emptied.length, published) };
}
