import { SaxesParser } from 'saxes';
import type { Row } from './table.js';

type Attributes = Record<string, string | undefined>;

/** The items of one of a workbook's XML files, in batches. `onClose` gets each element with the text of its `t` or `v`. */
async function* itemsOf<Item>(
  texts: AsyncIterable<string>,
  onClose: (name: string, attributes: Attributes, takeText: () => string) => Item | undefined,
): AsyncGenerator<Item[]> {
  const parser = new SaxesParser();
  const local = (name: string): string => name.slice(name.indexOf(':') + 1);
  const items: Item[] = [];
  const open: string[] = [];
  let text = '';
  function takeText(): string {
    const taken = text;
    text = '';
    return taken;
  }
  parser.on('opentag', ({ name }) => open.push(local(name)));
  parser.on('text', (more) => {
    // An rPh tells how Japanese text is spoken.
    if (/^[tv]$/.test(open.at(-1) ?? '') && open.at(-2) !== 'rPh') text += more;
  });
  parser.on('closetag', ({ attributes }) => {
    const item = onClose(open.pop() as string, attributes as Attributes, takeText);
    if (item !== undefined) items.push(item);
  });
  for await (const piece of texts) {
    parser.write(piece);
    if (items.length > 0) yield items.splice(0);
  }
  parser.close();
}

/** The texts that cells refer to by their number. */
export async function sharedStrings(texts: AsyncIterable<string>): Promise<string[]> {
  const strings: string[] = [];
  for await (const batch of itemsOf(texts, (name, _, takeText) => (name === 'si' ? takeText() : undefined)))
    strings.push(...batch);
  return strings;
}

/** From 0, for a reference such as `AB12`. */
const columnOf = (reference: string): number =>
  [...(/^[A-Z]{1,3}/.exec(reference)?.[0] ?? 'A')].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;

/** The rows of an .xlsx file's sheet, in batches. */
export function sheetRows(texts: AsyncIterable<string>, strings: string[]): AsyncGenerator<Row[]> {
  const cells: string[] = [];
  let line = 0;
  return itemsOf(texts, (name, { r, t }, takeText) => {
    if (name === 'c') {
      const text = takeText();
      const value = (t === 's' ? (strings[Number(text)] ?? '') : text).trim();
      if (value || !r) cells[r ? columnOf(r) : cells.length] = value;
    }
    if (name !== 'row') return undefined;
    line = Number(r) || line + 1;
    return { line, cells: Array.from(cells.splice(0), (cell) => cell ?? '') };
  });
}
