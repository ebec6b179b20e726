import { Transform } from 'node:stream';
import { MAX_HEADER_BYTES } from './transport.js';

/** Rewrites a reply's status line and headers as a browser reads them: a line that is no header is passed over. */
function mended(head: string): string {
  const [status = '', ...lines] = head.replace(/\r?\n[ \t]+/g, ' ').split(/\r*\n/);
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

/** Passes one reply through with its head mended. */
export function headMender(): Transform {
  let head: string | undefined = '';
  return new Transform({
    transform(chunk: Buffer, _, done) {
      if (head === undefined) return done(null, chunk);
      // Interim replies, and blank lines before the real one, are dropped.
      const text = (head + chunk.toString('latin1')).replace(/^\s*(?:HTTP\/\S+ 1\d\d.*?\n\r*\n\s*)*/s, '');
      const end = /\r*\n\r*\n/.exec(text);
      const mayGoOn = !end && text.length < MAX_HEADER_BYTES && 'HTTP/'.startsWith(text.slice(0, 5).toUpperCase());
      head = mayGoOn ? text : undefined;
      if (mayGoOn) return done();
      done(
        null,
        Buffer.from(end ? mended(text.slice(0, end.index)) + text.slice(end.index + end[0].length) : text, 'latin1'),
      );
    },
  });
}
