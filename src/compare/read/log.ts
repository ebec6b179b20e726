import type { Part, Reader } from './part.js';

/** The target is the path with its query. Few logs name a host. */
type Request = Record<'status' | 'method' | 'target' | 'host', string | undefined>;

/** Common and combined format, with anything before and after: `[time] "GET /a HTTP/1.1" 200`. Apache writes `\"`. */
const COMMON = /\] "(?:([A-Z]+) (\/[^ "\\]*|(?:[^"\\]|\\.)+?)(?: HTTP\/[\d.]+)?|(?:[^"\\]|\\.)*)" (\d{3}|-)(?!\S)/;
/** Apache's `vhost_combined` begins with `example.com:443`, and then the client's address. */
const VIRTUAL_HOST = /^([\w.-]+):\d+ [\w.:-]+ \S+ \S+ \[/;
/** IIS's own format ends with the status, Windows' status, the method, the path and the query. */
const IIS = /^(?:[^,]*, ){10}(\d{3}), \d+, ([A-Z]+), (\/\S*), (\S*),\s*$/;
const DIRECTIVE = /^#(?:Software|Version|Fields|Date):/;
const W3C_FIELDS = ['sc-status', 'cs-method', 'cs-uri-stem', 'cs-uri-query', 'cs-uri', 'cs-host'];
/** A 206 is a part of a document, and a 304 a page that the visitor still had. */
const SERVED = ['200', '304', '206', '203'];
/** crawlmap's own requests would make every page a visited one. */
const OWN_AGENT = /crawlmap\/\d/;

export const isLogLine = (line: string): boolean => DIRECTIVE.test(line) || COMMON.test(line) || IIS.test(line);

/** Both servers write a byte that is not ASCII as `\xc3`. */
const unescaped = (target: string): string =>
  target.includes('\\') ? target.replace(/\\(?:x([\da-f]{2})|(.))/gi, (_, hex, sign) => sign ?? `%${hex}`) : target;

/** IIS writes a path decoded, with `+` for a space. By default it refuses a path that has a `+` of its own. */
const iisPath = (path: string): string => path.replaceAll('+', ' ').replaceAll('#', '%23');

const withQuery = (path: string, query: string | undefined): string =>
  query && query !== '-' ? `${path}?${query}` : path;

function fixedRequest(line: string): Request | undefined {
  const common = COMMON.exec(line);
  if (common) {
    const target = common[2] && unescaped(common[2]);
    return { status: common[3], method: common[1], target, host: VIRTUAL_HOST.exec(line)?.[1] };
  }
  const [, status, method, path, query] = IIS.exec(line) ?? [];
  return path === undefined ? undefined : { status, method, target: withQuery(iisPath(path), query), host: undefined };
}

/** Reads the lines that follow a `#Fields:` directive. Undefined if they do not tell what was served. */
function w3cReader(directive: string, isIis: boolean): ((line: string) => Request | undefined) | undefined {
  const names = directive.toLowerCase().trim().split(/\s+/).slice(1);
  const [status = -1, method = -1, stem = -1, query = -1, uri = -1, host = -1] = W3C_FIELDS.map((name) =>
    names.indexOf(name),
  );
  if (status < 0 || method < 0 || Math.max(stem, uri) < 0) return undefined;
  // Splitting a whole line takes three times as long as capturing its few fields.
  const wanted = [status, method, stem < 0 ? uri : stem, query, host];
  const order = wanted.filter((at) => at >= 0).sort((one, other) => one - other);
  const form = new RegExp(`^${names.map((_, at) => (order.includes(at) ? '(\\S+)' : '\\S+')).join('[ \\t]')}\\s*$`);
  const [s, m, p, q, h] = wanted.map((at) => order.indexOf(at) + 1 || -1) as [number, number, number, number, number];
  return (line) => {
    const found = form.exec(line);
    if (!found) return undefined;
    const path = found[p] as string;
    const name = found[h]?.replace(/:\d+$/, '');
    const target = withQuery(isIis ? iisPath(path) : path, found[q]);
    return { status: found[s], method: found[m], target, host: name === '-' ? undefined : name };
  };
}

/** Takes the addresses that an access log shows to have been served to a GET. */
export function readLog(part: Part): Reader<string[]> {
  let number = 0;
  let understood = 0;
  let isIis = false;
  let requestOf = fixedRequest;
  part.summary.format = 'log';

  function readDirective(line: string): void {
    if (line.startsWith('#Software:')) isIis = line.includes('Microsoft');
    if (!line.startsWith('#Fields:')) return;
    const reader = w3cReader(line, isIis);
    if (!reader) throw part.refusal(number, 'its fields must include cs-method, cs-uri-stem and sc-status');
    requestOf = reader;
  }

  function readLine(line: string): void {
    const request = requestOf(line);
    if (!request) return void (line.trim() && part.skip(number));
    understood++;
    const { status = '', method, target, host } = request;
    if (method !== 'GET' || !target || !SERVED.includes(status) || OWN_AGENT.test(line)) return;
    if (target.includes('\ufffd') || (target[0] !== '/' && !/^https?:\/\//i.test(target))) part.skip(number);
    else part.take(target, 1, 'log', host);
  }

  return {
    write(lines) {
      for (const line of lines) {
        number++;
        if (line[0] === '#') readDirective(line);
        else readLine(line);
      }
    },
    // A crash or a rotation tears a line now and then, which is no reason to refuse a month's log.
    end() {
      if (part.summary.skipped <= understood) return;
      throw part.refusal(part.firstSkipped, "it is no line of a log in the common or combined format, or in IIS's");
    },
  };
}
