import { CrawlmapError } from '../errors.js';

/** The `user:password@` of an address as it was typed, which need not be a valid one. */

/** What stands before the host, what a URL parser would take for login and host, and the rest. */
const PARTS = /^([\s<"']*(?:[a-z][a-z\d+.-]*:?[/\\]{2,}|(?:https?|rediss?|s3):[/\\]|\/\/)?)([^/\\?#]*)(.*)$/is;
/** A name with a dot is taken for a host and not for a user, so that `example.com:8443/@alice` is a page. */
const HOST_AND_PORT = /^(?:\[[\da-f:.]+\](?::\d+)?|(?:localhost|[^:]+\.[^:]+):\d{1,5})$/i;
const DRIVE = /^[a-z]:[/\\]/i;

/** A `/`, `\`, `?` or `#` in the password ends the address early: a parser reads the user as the host, and the password as port and path. */
export function hasTornLogin(text: string): boolean {
  const [, , authority = '', rest = ''] = PARTS.exec(text) ?? [];
  if (!authority.includes(':') || !rest.includes('@') || DRIVE.test(text)) return false;
  const host = authority.slice(authority.lastIndexOf('@') + 1);
  // After a whole login, a host needs no port.
  return !HOST_AND_PORT.test(host) && !(host !== authority && /^(?:localhost|[^:]+\.[^:]+)$/i.test(host));
}

/** The address without its login, fit for a message or a job. */
export function withoutLogin(text: string): string {
  const [, start = '', authority = '', rest = ''] = PARTS.exec(text) ?? [];
  if (hasTornLogin(text)) return start + rest.slice(rest.lastIndexOf('@') + 1);
  return start + authority.slice(authority.lastIndexOf('@') + 1) + rest;
}

/** `name` says whose address it is. */
export function refuseTornLogin(text: string | undefined, name: string): void {
  if (text === undefined || !hasTornLogin(text)) return;
  throw new CrawlmapError(
    'usage',
    `${name} seems to have a password with /, \\, ? or # in it. Write these as %2F, %5C, %3F and %23.`,
  );
}
