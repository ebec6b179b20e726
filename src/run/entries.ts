import { check } from '../config/check.js';
import { type EntryFields, type EntryHooks, type Fields, fieldsSchema } from '../config/entry.js';
import { CrawlmapError } from '../errors.js';
import type { Context } from '../judge/context.js';
import { imagesFor } from '../output/extensions.js';
import { parseDate } from '../rules/date.js';
import { withoutLogin } from '../rules/login.js';
import { publicUrl } from '../rules/scope.js';
import { Batch } from '../store/database.js';
import { Edits } from '../store/edits.js';
import { Listing } from '../store/listing.js';

export const shortened = (text: string): string => withoutLogin(text).replace(/(?<=^.{80}).+/s, '…');

/** Checks what a program says of a URL. `refusal` makes the error for a problem such as "has a lastmod that is no date". */
export function checkFields({ lastmod, ...others }: EntryFields, refusal: (problem: string) => Error): Fields {
  let fields: Fields = {};
  try {
    if (Object.keys(others).length > 0) fields = check(fieldsSchema, others);
  } catch (error) {
    const problems = (error as Error).message.replaceAll('is not an option', 'is not a field of an entry');
    throw refusal(`is wrong: ${problems.replaceAll('\n', '; ')}`);
  }
  if (lastmod === undefined || lastmod === null) return { ...fields, lastmod };
  const time = typeof lastmod === 'string' ? parseDate(lastmod) : Number(lastmod);
  if (time === undefined || !(time >= 0 && time < Date.UTC(10_000, 0)))
    throw refusal(`has a lastmod that is no date: ${shortened(String(lastmod))}`);
  return { ...fields, lastmod: Math.floor(time) };
}

/** Shows each listed page to a program's hooks, leaves out those that they refuse, and gives their changes to the others. */
export async function editEntries(context: Context, { filter, transform }: EntryHooks): Promise<Edits | undefined> {
  if (!filter && !transform) return undefined;
  const { db, pages, site, options, signal } = context;
  const batch = new Batch(db);
  try {
    const [listing, edits] = [new Listing(context), new Edits(db)];
    const imagesOf = imagesFor(context, listing);
    for (const page of listing.all()) {
      signal.throwIfAborted();
      const url = publicUrl(site, page.key);
      const lastmod = options.lastmod && page.lastmod !== null ? new Date(page.lastmod) : null;
      const entry = { url, title: listing.titleOf(page.id), lastmod, images: imagesOf(page) };
      const isKept = !filter || (await filter(entry));
      const result = isKept ? await transform?.(entry) : null;
      if (result === null) pages.judge(page.id, 'unlisted', `the program's ${isKept ? 'transform' : 'filter'}`);
      if (result === null || !transform) continue;

      const refusal = (problem: string): Error =>
        new CrawlmapError('usage', `The entry that transform gave for ${url} ${problem}.`);
      if (typeof (result ?? entry) !== 'object') throw refusal('is neither an object nor null');
      const { url: given = url, title, ...fields } = result ?? entry;
      if (given !== url) throw refusal('has another url. A page is listed where it answers; see publicUrl and prefer');
      edits.put(page.id, checkFields(fields, refusal));
    }
    return edits;
  } finally {
    batch.end();
  }
}
