import { unescape as decode } from 'node:querystring';
import type { Options } from '../config/schema.js';
import { basicAuth } from '../net/transport.js';
import { parseAddress } from '../rules/url.js';
import type { SiteResult } from '../run/sites.js';

/** Anything shorter, such as a header's "1", would be found everywhere. */
const SHORTEST = 6;

function secretsOf({ url, proxy, webhook, indexnowUrl, header, indexnowKey = '' }: Options): string[] {
  const credentials = [url, proxy, webhook, indexnowUrl].flatMap((text) => {
    const address = parseAddress(text ?? '')?.url;
    return address ? [decode(address.password || address.username), basicAuth(address)?.split(' ')[1] ?? ''] : [];
  });
  const values = header.map((line) => line.slice(line.indexOf(':') + 1).trim());
  // "Bearer x" and "a=x; b=y" have their secrets at the ends of their parts.
  const parts = values.flatMap((value) => value.split(/[;,]/)).map((part) => part.replace(/^\s*[\w-]+[ =]+(?=\w)/, ''));
  return [...credentials, ...values, ...parts, webhook ?? '', indexnowKey]
    .filter((secret) => secret.length >= SHORTEST)
    .flatMap((secret) => [secret, encodeURIComponent(secret.toWellFormed())])
    .sort((one, other) => other.length - one.length);
}

/**
 * A result fit for Redis. The core's messages hold no secrets, but a site may echo one in a link, the IndexNow key is
 * the name of a file, and a command that fails may print anything.
 */
export function redacted(result: SiteResult, options: Options): SiteResult {
  const secrets = secretsOf(options);
  const hide = (text: string): string =>
    secrets
      .reduce((rest, secret) => rest.replaceAll(secret, '***'), text)
      .replace(/(--after-publish command .*?\.) .*/s, "$1 Its output is in the worker's log.");
  const { url, outcome } = result;
  const copy = JSON.parse(JSON.stringify(result), (_, value) => (typeof value === 'string' ? hide(value) : value));
  return { ...copy, url, outcome };
}
