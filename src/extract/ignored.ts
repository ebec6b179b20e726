import { load } from 'cheerio/slim';

/** Markup is read with a character for each byte, so a selector is spelt that way too. */
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

/** The starts and ends of the elements that the user's selectors match, in the page's order and without overlaps. */
export function ignoredRanges(page: Buffer, selectors: string[]): number[] {
  const $ = load(page.toString('latin1'), { xml: { xmlMode: false, withStartIndices: true, withEndIndices: true } });
  const ranges: number[] = [];
  for (const { startIndex, endIndex } of $.root().find(selectors.map(asBytes).join(','))) {
    if ((startIndex as number) >= (ranges.at(-1) ?? 0)) ranges.push(startIndex as number, (endIndex as number) + 1);
  }
  return ranges;
}
