import { SaxesParser, type SaxesTagNS } from 'saxes';
import { count } from '../wording.js';
import { mendAmpersands } from './ampersands.js';
import type { TextReader } from './content.js';
import { clip, Fatal, type Located, quote, type Report } from './findings.js';

/** An element, with the text that stands directly in it. */
export interface Element extends Located {
  tag: SaxesTagNS;
  children: Element[];
}

export interface XmlHandlers {
  /** The root has opened. It never gets children or text: they go to the two other handlers and are dropped. */
  root(element: Element): void;
  /** A child of the root, complete. */
  entry(element: Element): void;
  /** Text, other than white space, directly in the root. */
  text(text: Located): void;
}

// Far above any real entry (1,000 images of six fields, four levels deep), and low enough to bound time and memory.
const MAX_DEPTH = 64;
const MAX_PARTS = 50_000;
// saxes holds a text or a comment whole, at worst in 32 bytes for each character. libxml2 gives up at 10,000,000.
const MAX_STRETCH = 16_000_000;
const NOT_SPACE = /[^ \t\r\n]/;
const LATE_DECLARATION = 'an XML declaration must be at the start';

/** Strips what XML calls white space. `trim` would also take a no-break space, which the schema does not. */
export function trimSpace(text: string): string {
  const start = text.search(NOT_SPACE);
  if (start < 0) return '';
  let end = text.length;
  while (' \t\r\n'.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

export const nameOf = (element: Element): string => `<${clip(element.tag.name)}>`;

function describeStray(context: string): string {
  const entity = /^&[a-z][a-z\d]*;/i.exec(context);
  if (entity) return `${entity[0]} is an entity that XML does not define; write the character itself`;
  return `unescaped ampersand at ${quote(context.replace(/[<\s].*/s, ''))}; in XML, write & as &amp;`;
}

// V8 gives up its fast layout for an object that gains many properties late, as a SaxesParser does with each handler.
// An instance of a subclass has room for them, and halves the time of a whole validation.
class Parser extends SaxesParser<{ xmlns: true; position: false }> {}

/** Checks that a document is well-formed, and hands over the root's children one at a time. */
export function readXml(handlers: XmlHandlers, report: Report): TextReader {
  const parser = new Parser({ xmlns: true, position: false });
  const open: Element[] = [];
  let closed: Element | undefined;
  let parts = 0;
  let partAt = 0;
  let ended = false;

  function countPart(): void {
    partAt = parser.position;
    if (++parts <= MAX_PARTS && open.length <= MAX_DEPTH) return;
    const what = parts > MAX_PARTS ? `${count(MAX_PARTS)} elements and attributes` : `${MAX_DEPTH} levels of elements`;
    throw new Fatal('limit', parser.line, `one entry has more than ${what}`);
  }

  function addText(text: string): void {
    const element = open.at(-1);
    if (!element) return;
    if (open.length > 1) element.text += text;
    else if (NOT_SPACE.test(text)) {
      const linesSince = text.slice(text.search(NOT_SPACE)).match(/\n/g)?.length ?? 0;
      handlers.text({ text: trimSpace(text), line: parser.line - linesSince });
    }
  }

  function explain(problem: string): string {
    const unclosed = ended ? open.at(-1) : problem.startsWith('unexpected close tag') && closed;
    if (unclosed) {
      const cause = ended ? 'the file ends too early' : 'mismatched closing tag';
      return `${cause}: ${nameOf(unclosed)} of line ${unclosed.line} is not closed`;
    }
    const prefix = /^unbound namespace prefix: "(.*)"/.exec(problem)?.[1];
    if (prefix) return `the namespace prefix ${quote(prefix)} is not declared; add xmlns:${clip(prefix)} to the root`;
    return clip(problem.replace(/\.$/, ''));
  }

  parser.on('error', ({ message }) => {
    if (!message.startsWith(LATE_DECLARATION) || closed || open.length > 0) {
      throw new Fatal('xml', parser.line, `not well-formed XML: ${explain(message)}`);
    }
    report.error('xml', parser.line, 'not well-formed XML: nothing may stand before <?xml, not even a blank line');
  });
  parser.on('xmldecl', ({ encoding }) => {
    if (!encoding || encoding.toUpperCase() === 'UTF-8') return;
    report.error('encoding', parser.line, `the file declares the encoding ${quote(encoding)}; a sitemap must be UTF-8`);
  });
  parser.on('attribute', countPart);
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', (tag) => {
    countPart();
    const element: Element = { tag, line: parser.line, text: '', children: [] };
    if (open.length === 0) handlers.root(element);
    else if (open.length > 1) open.at(-1)?.children.push(element);
    open.push(element);
  });
  parser.on('closetag', () => {
    closed = open.pop();
    if (!closed || open.length !== 1) return;
    parts = 0;
    handlers.entry(closed);
  });

  const feed = mendAmpersands({
    write: (text) => void (text && parser.write(text)),
    stray: (context) => report.error('escaping', parser.line, describeStray(context)),
    definition() {
      const message =
        'the DOCTYPE defines an entity; a sitemap needs none, and it is refused as a possible entity bomb';
      throw new Fatal('xml', parser.line, message);
    },
  });

  return {
    write(text) {
      feed(text, false);
      if (parser.position - partAt <= MAX_STRETCH) return;
      throw new Fatal('limit', parser.line, `more than ${count(MAX_STRETCH)} characters without an element`);
    },
    flush() {
      feed('', true);
      return parser.line;
    },
    end() {
      feed('', true);
      ended = true;
      parser.close();
    },
  };
}
