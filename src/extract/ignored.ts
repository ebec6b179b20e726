import { load } from 'cheerio';

/** Markup is read with a character for each byte, so a selector is spelt that way too. */
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

/** The starts and ends of the elements that the user's selectors match, in the page's order and without overlaps. */
export function ignoredRanges(page: Buffer, selectors: string[]): number[] {
  // A browser's tree, which closes what old pages leave open and has the `tbody` of a selector copied from there.
  const $ = load(page.toString('latin1'), { sourceCodeLocationInfo: true, scriptingEnabled: false });
  const spans: [start: number, end: number][] = [];
  type Node = ReturnType<typeof $.root>[number]['children'][number];
  const nodes: Node[] = [...$.root().find(selectors.map(asBytes).join(','))];
  for (const node of nodes) {
    const { startOffset, endOffset } = node.sourceCodeLocation ?? {};
    if (startOffset !== undefined && endOffset !== undefined) spans.push([startOffset, endOffset]);
    // An element that the parser has supplied stands nowhere in the page.
    else for (const child of $(node).contents()) nodes.push(child);
  }
  const ranges: number[] = [];
  for (const [start, end] of spans.sort(([one], [other]) => one - other)) {
    if (ranges.length > 0 && start <= (ranges.at(-1) as number)) ranges.push(Math.max(end, ranges.pop() as number));
    else ranges.push(start, end);
  }
  return ranges;
}
