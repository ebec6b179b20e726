import { load } from 'cheerio/slim';
import { localName, outlineXml, type Wanted } from './xml-outline.js';

// Large enough to spread the cost of a load, and small enough for each tree to die young.
const BATCH_CHARACTERS = 32_768;

export interface XmlField {
  /** The local name, in lower case. */
  name: string;
  /** It has a prefix that its record does not have, as in image:loc. */
  isExtension: boolean;
  /** Names are in lower case. */
  attributes: Partial<Record<string, string>>;
  text: string;
}

export interface XmlRecord {
  name: string;
  base: string;
  attributes: Partial<Record<string, string>>;
  fields: XmlField[];
}

const prefixOf = (name: string) => name.slice(0, name.indexOf(':') + 1);

/** Reads the repeated elements of a feed or a sitemap, however broken, a batch at a time. */
export function readRecords(text: string, url: string, wanted: Wanted, visit: (record: XmlRecord) => void): void {
  let batch = '';
  let bases: string[] = [];

  function readBatch(): void {
    const $ = load(batch, { xml: { lowerCaseTags: true, lowerCaseAttributeNames: true } });
    for (const [index, record] of $.root().children().toArray().entries()) {
      const fields = record.children
        .filter((node) => 'attribs' in node)
        .map((field) => ({
          name: localName(field.name),
          isExtension: field.name.includes(':') && prefixOf(field.name) !== prefixOf(record.name),
          attributes: field.attribs,
          text: $.text([field]).trim(),
        }));
      visit({ name: localName(record.name), base: bases[index] ?? url, attributes: record.attribs, fields });
    }
    batch = '';
    bases = [];
  }

  outlineXml(text, url, wanted, ({ markup, base }) => {
    batch += markup;
    bases.push(base);
    if (batch.length >= BATCH_CHARACTERS) readBatch();
  });
  readBatch();
}

/** The text of a record's own child of that name. */
export function ownText({ fields }: XmlRecord, name: string): string | undefined {
  return fields.find((field) => field.name === name && !field.isExtension && field.text)?.text;
}
