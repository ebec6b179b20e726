import { Transform } from 'node:stream';
import { MAX_HEADER_BYTES } from './transport.js';

/** Rewrites a reply's status line and headers as a browser reads them: a line that is no header is passed over. */
function mended(head: string[]): string {
  const [status = '', ...lines] = head
    .join('\n')
    .replace(/\n[ \t]+/g, ' ')
    .split('\n');
  const headers = lines.flatMap((line) => {
    const [, name, value = ''] = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)$/s.exec(line) ?? [];
    return name ? [[name.toLowerCase(), value.replace(/[^\t\x20-\x7e\x80-\xff]/g, ' ').trim()] as const] : [];
  });
  // The connection ends with the reply, so a length is needed only to notice that it was cut short.
  const framing = headers.find(([name, value]) => name === 'transfer-encoding' && /chunked/i.test(value))
    ? ['transfer-encoding: chunked']
    : headers
        .flatMap(([name, value]) => (name === 'content-length' && /^\d{1,15}$/.test(value) ? `${name}: ${value}` : []))
        .slice(0, 1);
  const others = headers.flatMap(([name, value]) =>
    /^(?:content-length|transfer-encoding)$/.test(name) ? [] : `${name}: ${value}`,
  );
  return [status.replace(/^HTTP\/[\d.]+\s+(\d{3}).*/is, 'HTTP/1.1 $1 -'), ...others, ...framing, '', ''].join('\r\n');
}

/** Passes one reply through with its head mended. Each byte is looked at once, however the reply is cut up. */
export function headMender(): Transform {
  let lines: string[] = [];
  let line = '';
  let size = 0;
  let isPastHead = false;

  /** What to pass on, once the head has ended or has shown that it is none. */
  function read(text: string): string | undefined {
    for (let at = 0; at < text.length; ) {
      const end = text.indexOf('\n', at) + 1 || text.length;
      const piece = text.slice(at, end);
      const isAtStart = lines.length === 0 && line.length < 5;
      // Blank lines before the reply are dropped.
      line += isAtStart && line === '' ? piece.trimStart() : piece;
      size += piece.length;
      at = end;
      if (size > MAX_HEADER_BYTES || (isAtStart && !'HTTP/'.startsWith(line.slice(0, 5).toUpperCase())))
        return [...lines, line].join('\r\n') + text.slice(at);
      if (!piece.endsWith('\n') || line === '') continue;
      if (/[^\r\n]/.test(line)) lines.push(line.trimEnd() || ' ');
      // So are interim replies.
      else if (/^HTTP\/\S+ 1\d\d/.test(lines[0] ?? '')) lines = [];
      else return mended(lines) + text.slice(at);
      line = '';
    }
    return undefined;
  }

  return new Transform({
    transform(chunk: Buffer, _, done) {
      if (isPastHead) return done(null, chunk);
      const text = read(chunk.toString('latin1'));
      isPastHead = text !== undefined;
      done(null, text && Buffer.from(text, 'latin1'));
    },
  });
}
