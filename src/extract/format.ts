import { decodeText, leadingBytes } from './text.js';

export type Format = 'feed' | 'sitemap' | 'html';

// Most documents show their root at once; the larger window leaves room for a licence or a screen of PHP warnings.
const WINDOWS = [256, 16_384];
const MARKUP = /<!--.*?(?:-->|$)|<(!doctype\s+|\?)?(?:[\w.-]+:)?([a-z][\w.-]*)(?=[\s/>])/gis;
// What PHP and Xdebug print in a warning. These say nothing about the document that follows.
const WARNING_TAGS = new Set('br b i font table tr th td span pre small a'.split(' '));
const HTML_TAGS = new Set(
  'html head body title meta link base script style frameset iframe div p h1 h2 h3 center form ul img'.split(' '),
);
const RSS_IN_RDF = /purl\.org\/rss\/1\.0|netscape\.com\/rdf\/simple|<(?:\w+:)?channel[\s>]/i;
const JSON_FEED = /"version"\s*:\s*"https?:[\\/]+jsonfeed\.org[\\/]/;
// A JSON object that no markup precedes, other than a PHP warning's.
const JSON_OR_MARKUP = /\{\s*"|<(?!\/?br?\b)/;
const PROLOG = /<!--.*?-->|<[?!][^<]*/gs;
const WARNING = /\b(?:warning|notice|deprecated|strict standards|error)\b/i;

function rootFormat(name: string, rest: string): Format | undefined {
  if (name === 'rss' || name === 'feed') return 'feed';
  if (name === 'urlset' || name === 'sitemapindex') return 'sitemap';
  if (name === 'rdf') return RSS_IN_RDF.test(rest) ? 'feed' : undefined;
  return HTML_TAGS.has(name) ? 'html' : undefined;
}

/** Text or markup before the root makes it a quotation, unless that is a script's warning. */
function isQuoted(before: string): boolean {
  return /<[a-z]|\w\w \w/i.test(before.replace(PROLOG, '')) && !WARNING.test(before);
}

function markupFormat(head: string, isWhole: boolean): Format | undefined {
  let startsWithTag: boolean | undefined;
  let isDeclared = false;
  for (const { 0: markup, 1: prolog, 2: tag, index } of head.matchAll(MARKUP)) {
    const name = tag?.toLowerCase();
    isDeclared ||= name === 'xml';
    if (!name || (prolog && name !== 'html')) continue;
    const before = head.slice(0, index);
    startsWithTag ??= !isQuoted(before);
    if (WARNING_TAGS.has(name)) continue;
    const format = rootFormat(name, head.slice(index + markup.length));
    if (format && (isDeclared || !isQuoted(before))) return format;
    return startsWithTag && isQuoted(before) ? 'html' : undefined;
  }
  return startsWithTag && isWhole ? 'html' : undefined;
}

/** Where a document's JSON begins, if it is JSON. */
export function jsonStart(text: string): number | undefined {
  const match = JSON_OR_MARKUP.exec(text);
  return match?.[0].startsWith('{') ? match.index : undefined;
}

function headOf(body: Uint8Array, bytes: number): string {
  const head = leadingBytes(body, bytes);
  // Only UTF-16 needs decoding: every other charset spells markup in ASCII.
  return head.includes('\0') ? decodeText(body.subarray(0, bytes), undefined, 'xml').text : head;
}

/** What a body is by its first bytes, since servers mislabel feeds and sitemaps. The label only vouches for JSON. */
export function sniffFormat(body: Uint8Array, contentType: string | undefined): Format | undefined {
  for (const bytes of WINDOWS) {
    const head = headOf(body, bytes);
    const isLast = bytes >= body.length || bytes === WINDOWS.at(-1);
    const json = jsonStart(head);
    if (json !== undefined && !isQuoted(head.slice(0, json))) {
      if (JSON_FEED.test(head) || contentType?.toLowerCase().includes('feed+json')) return 'feed';
    } else {
      const format = markupFormat(head, isLast);
      if (format) return format;
    }
    if (isLast) break;
  }
  return undefined;
}
