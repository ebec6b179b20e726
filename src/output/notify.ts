import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Options } from '../config/schema.js';
import { Http } from '../net/http.js';
import { header, isFailure } from '../net/reply.js';
import { basicAuth } from '../net/transport.js';
import { retryAfterMs } from '../rules/retry.js';
import type { Notices } from '../store/notices.js';
import type { Summary } from '../summary.js';
import { type Alert, webhookBody } from './webhook-body.js';

/** Telling others. None of it can fail a run: each function gives a warning, or undefined if all went well. */

const INDEXNOW_BATCH = 10_000;
const COMMAND_TIMEOUT_MS = 3_600_000;
const MOST_RETRIES = 6;
/** Chat services take about one message a second. A longer wait than this one would hold up the other sites. */
const WAIT_MS = { first: 1_000, most: 60_000 };

interface Refusal {
  text: string;
  status?: number;
  body?: string;
}

/** What went wrong, if the service did not accept the JSON. Only its origin is named, since paths hold secrets. */
async function post(
  { proxy, timeout }: Options,
  address: string,
  value: unknown,
  isPatient = false,
): Promise<Refusal | undefined> {
  const url = new URL(address);
  const authorization = basicAuth(url);
  const headers = { 'content-type': 'application/json; charset=utf-8', ...(authorization && { authorization }) };
  const request = { headers, body: JSON.stringify(value), wanted: () => 65_536 };
  // --insecure is for the site alone.
  const http = new Http({ proxy, timeout, concurrency: 1 });
  try {
    for (let attempt = 1; ; attempt++) {
      const reply = await http.request(url.origin, url.pathname + url.search, request);
      if (isFailure(reply)) return { text: `${url.origin}: ${reply.message}` };
      const { status } = reply;
      if (status < 300) return undefined;
      const asked = retryAfterMs(header(reply, 'retry-after'), Date.now()) ?? 0;
      if (!isPatient || (status !== 429 && status !== 503) || attempt > MOST_RETRIES || asked > WAIT_MS.most)
        return { text: `${url.origin} answered ${status}`, status, body: reply.body.toString() };
      // By chance, so that the sites which failed together do not try again together.
      await sleep(Math.min(WAIT_MS.most, asked + WAIT_MS.first * (1 + Math.random() * 2 ** (attempt - 1))));
    }
  } finally {
    await http.close();
  }
}

/** A key vouches only for the URLs in or below its own folder. `base` is the site's. */
const keyFolder = (base: string, sitemapUrl: string): string => (base.startsWith(sitemapUrl) ? sitemapUrl : base);

/** For a site's first run, before anything has been sent. */
export function keyWarning(base: string, sitemapUrl: string): string | undefined {
  if (keyFolder(base, sitemapUrl) === sitemapUrl) return undefined;
  return `The IndexNow key file is published in ${sitemapUrl}, where it does not cover the site's pages. Serve a copy of it in ${base}, or IndexNow will refuse them.`;
}

function indexNowAdvice({ status, body = '' }: Refusal, base: string, folder: string): string {
  const kept = 'The URLs are kept for 30 days, and are sent once that is mended.';
  if (status === 403 && /NotCompleted|not completed/i.test(body))
    return 'It is still verifying the key, which takes a while for a new one. They will be sent next time.';
  if (status === 403)
    return `It did not find the key, or has not verified it yet. If this comes again, make sure that the site serves the key file, <key>.txt, in ${folder} to everybody. ${kept}`;
  if (status === 422)
    return `It does not take the key for the URLs under ${base}. Check --indexnow-key, and that the key file is served in ${folder} without a redirect. ${kept}`;
  const isLasting = status !== undefined && status < 500 && status !== 408 && status !== 429;
  return isLasting ? `Check --indexnow-url and --indexnow-key. ${kept}` : 'They will be sent next time.';
}

/** Sends the waiting URLs of the site at `base`. Those that are not accepted keep waiting. */
export async function tellIndexNow(
  options: Options,
  notices: Notices,
  base: string,
  sitemapUrl: string,
): Promise<string | undefined> {
  const key = options.indexnowKey;
  const folder = keyFolder(base, sitemapUrl);
  for (;;) {
    const urlList = notices.waiting(base, INDEXNOW_BATCH);
    if (urlList.length === 0) return undefined;
    const body = { host: new URL(base).host, key, keyLocation: `${folder}${key}.txt`, urlList };
    const refusal = await post(options, options.indexnowUrl, body);
    if (refusal)
      return `IndexNow did not accept the changed URLs (${refusal.text}). ${indexNowAdvice(refusal, base, folder)}`;
    notices.remove(urlList);
  }
}

export async function tellWebhook(
  options: Options,
  site: string,
  outcome: Alert['outcome'],
  message: string,
): Promise<string | undefined> {
  const { webhook } = options;
  if (webhook === undefined) return undefined;
  const refusal = await post(options, webhook, webhookBody(new URL(webhook), { site, outcome, message }), true);
  return refusal && `The webhook was not told (${refusal.text}).`;
}

/** The command gets its values in the environment, so nothing from a site is ever read as shell syntax. */
export function runAfterPublish(
  { afterPublish }: Pick<Options, 'afterPublish'>,
  { site, listed, changes, publication }: Pick<Summary, 'site' | 'listed' | 'changes' | 'publication'>,
  signal?: AbortSignal,
): Promise<string | undefined> {
  if (afterPublish === undefined || !publication) return Promise.resolve(undefined);
  const values = {
    SITE: site,
    OUT: publication.out,
    LISTED: listed,
    FILES_WRITTEN: publication.written.length,
    ADDED: changes?.added.count ?? listed,
    REMOVED: changes?.removed.count ?? 0,
    CHANGED: changes?.changed.count ?? 0,
  };
  const env = {
    ...process.env,
    ...Object.fromEntries(Object.entries(values).map(([name, value]) => [`CRAWLMAP_${name}`, String(value)])),
  };
  return new Promise((resolve) => {
    let errors = '';
    const child = spawn(afterPublish, {
      shell: true,
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
      timeout: COMMAND_TIMEOUT_MS,
      signal,
    });
    child.stderr.setEncoding('utf8').on('data', (text) => {
      errors = (errors + text).slice(-500);
    });
    const failure = (cause: string): string =>
      `The files are published, but the --after-publish command ${cause}. ${errors}`.trim();
    child.on('error', (error) => resolve(failure(`could not run (${error.message})`)));
    // Something that the command left running may hold its stderr open for ever.
    child.on('exit', () => setTimeout(() => child.stderr.destroy(), 200).unref());
    child.on('close', (code, killedBy) =>
      resolve(code === 0 ? undefined : failure(killedBy ? `was ended by ${killedBy}` : `exited with ${code}`)),
    );
  });
}
