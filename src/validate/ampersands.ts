export interface AmpersandHandlers {
  /** The next stretch of the document. */
  write(text: string): void;
  /** An `&` that begins no reference, with what follows it. Everything before it has been written. */
  stray(context: string): void;
  /** The document defines an entity of its own. */
  definition(): void;
}

const MARK = /&(?!(?:amp|lt|gt|quot|apos|#\d{1,32}|#x[\da-fA-F]{1,32});)|<!\[CDATA\[|<!--|<\?|<!ENTITY/g;
const CLOSERS: Record<string, string> = { '<![CDATA[': ']]>', '<!--': '-->', '<?': '?>' };
// Longer than anything that MARK looks at, so a mark is never judged on a part of it.
const LOOKAHEAD = 40;

/**
 * Passes XML on with each stray `&` named and escaped. A raw `&` is the commonest fault in sitemaps, and saxes would
 * read from it to the next `;` or the end of the file, blame that line, and lose every fault between.
 * Returns the function that takes the text; `last` marks its end.
 */
export function mendAmpersands(handlers: AmpersandHandlers): (text: string, last: boolean) => void {
  let held = '';
  // Set inside a comment, CDATA section or processing instruction, where `&` is plain text.
  let closer: string | undefined;

  return (chunk, last) => {
    const text = held + chunk;
    const limit = last ? text.length : text.length - LOOKAHEAD;
    let written = 0;
    let at = 0;
    while (at < limit) {
      if (closer) {
        const end = text.indexOf(closer, at);
        if (end < 0) break;
        at = end + closer.length;
        closer = undefined;
        continue;
      }
      MARK.lastIndex = at;
      const mark = MARK.exec(text);
      if (!mark || mark.index >= limit) break;
      at = mark.index + mark[0].length;
      closer = CLOSERS[mark[0]];
      if (closer) continue;
      handlers.write(text.slice(written, mark.index));
      written = at;
      if (mark[0] === '&') {
        handlers.stray(text.slice(mark.index, mark.index + LOOKAHEAD));
        handlers.write('&amp;');
      } else handlers.definition();
    }
    const done = Math.max(at, limit);
    handlers.write(text.slice(written, done));
    held = text.slice(done);
  };
}
