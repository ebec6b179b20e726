import { CrawlmapError } from '../errors.js';

/** The `user:password@` of an address as it was typed, which need not be a valid one. */

/** What stands before the host, what a URL parser would take for login and host, and the rest. */
const PARTS = /^([\s<"']*(?:[a-z][a-z\d+.-]*:?[/\\]{2,}|(?:https?|rediss?|s3):[/\\]|\/\/)?)([^/\\?#]*)(.*)$/is;
/** No user is called so. */
const PLAINLY_A_HOST = /^(?:\[[\da-f:.]+\]|localhost|\d{1,3}(?:\.\d{1,3}){3})(?::\d{1,5})?$/i;
const DOTTED_HOST = /^[^:]+\.[^:]+(?::\d{1,5})?$/;
/** As in `example.com:8443/@alice`: what follows the sign has no dot and no port, as a host would. */
const HANDLE = /\/@(?!localhost)[\w-]+(?=$|[/?#])/gi;
/** A Windows domain before the user: `CORP\jane:secret@host`. */
const USER_GOES_ON = /^[/\\][^/?#:]*:[^/]*@/;
const DRIVE = /^[a-z]:[/\\]/i;

/**
 * A `/`, `\`, `?` or `#` in the login ends the address early: a parser reads the user as the host, and the password as
 * port and path. An address that can be read in both ways counts, as `jane.doe:123/x@host` does.
 */
export function hasTornLogin(text: string): boolean {
  const [, , authority = '', rest = ''] = PARTS.exec(text) ?? [];
  const host = authority.slice(authority.lastIndexOf('@') + 1);
  if (!rest.includes('@') || DRIVE.test(text) || PLAINLY_A_HOST.test(host)) return false;
  if (!authority.includes(':')) return /^\w[\w-]*$/.test(authority) && USER_GOES_ON.test(rest);
  return !DOTTED_HOST.test(host) || rest.replace(HANDLE, '').includes('@');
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
    `${name} seems to have a password with /, \\, ? or # in it. Write these as %2F, %5C, %3F and %23. If it has no password, write its @ as %40.`,
  );
}
