export type ReplyHeaders = Record<string, string | string[] | undefined>;

export interface Reply {
  status: number;
  /** Names in lower case; a repeated header is an array. */
  headers: ReplyHeaders;
  /** Decompressed. */
  body: Buffer;
  /** Only the beginning of the body was wanted. */
  partial: boolean;
  /** From the request to the first byte. */
  latencyMs: number;
}

export type Fault =
  | 'certificate'
  | 'dns'
  | 'forbidden'
  | 'malformed'
  | 'old tls'
  | 'proxy'
  | 'refused'
  | 'reset'
  | 'timeout'
  | 'tls'
  | 'too large';

/** No usable reply came. */
export interface Failure {
  fault: Fault;
  /** The cause and, where there is one, the way out. */
  message: string;
}

export const isFailure = (result: Reply | Failure): result is Failure => 'fault' in result;

/** A header's last value. */
export function header({ headers }: { headers: ReplyHeaders }, name: string): string | undefined {
  const value = headers[name];
  return typeof value === 'string' ? value : value?.at(-1);
}

export function headerValues({ headers }: { headers: ReplyHeaders }, name: string): string[] {
  const value = headers[name];
  return typeof value === 'string' ? [value] : (value ?? []);
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Where a redirect leads. Raw bytes in `Location` are escaped as they are, since their charset is unknown. */
export function redirectTarget(reply: Reply, from: string): URL | undefined {
  const location = REDIRECTS.has(reply.status) ? header(reply, 'location') : undefined;
  const escaped = location?.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
  return (escaped !== undefined && URL.parse(escaped, from)) || undefined;
}

const FAULTS: [RegExp, Fault, string][] = [
  [/^FORBIDDEN_ADDRESS/, 'forbidden', 'its address is out of bounds'],
  [/NO_APPLICATION_PROTOCOL/, 'tls', 'it speaks neither HTTP/1.1 nor HTTP/2 on this port. Check the port'],
  [
    /^ECONNREFUSED/,
    'refused',
    'the connection was refused. Check the address and the port, and that the server is running',
  ],
  [/^(ENOTFOUND|EAI_)/, 'dns', 'the host name was not found. Check its spelling'],
  [/^E(HOST|NET)UNREACH/, 'refused', 'the host is unreachable. Check the address and the network'],
  [/^ETIMEDOUT/, 'timeout', 'the connection timed out. Check the address, or raise --timeout'],
  [
    /CERT|UNABLE_TO_VERIFY|INVALID_CA/,
    'certificate',
    'its certificate cannot be trusted (%). Mend it, or pass --insecure',
  ],
  [
    /WRONG_VERSION_NUMBER|wrong version number|packet.length.too.long/i,
    'tls',
    'it does not speak TLS on this port. Try http://',
  ],
  [
    /^(ERR_SSL|ERR_TLS|EPROTO)/,
    'old tls',
    'no secure connection could be agreed (%). For an old server, pass --insecure',
  ],
  [
    /^HPE_|HTTPParserError|HEADERS_OVERFLOW|LENGTH_MISMATCH|bad response/,
    'malformed',
    'the reply is not valid HTTP (%)',
  ],
];

export function failureOf(error: Error & { code?: string; reason?: string }): Failure {
  const clues = `${error.code ?? error.name} ${error.name} ${/^(?:EPROTO|UND_ERR_SOCKET)$/.test(error.code ?? '') ? error.message : ''}`;
  const [, fault = 'reset', text = 'the connection broke (%)'] = FAULTS.find(([pattern]) => pattern.test(clues)) ?? [];
  return { fault, message: text.replace('%', () => error.reason ?? error.message) };
}
