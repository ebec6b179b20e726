import { spawn } from 'node:child_process';
import type { Options } from '../config/schema.js';
import type { Site } from '../model.js';
import { Http } from '../net/http.js';
import { isFailure } from '../net/reply.js';
import { basicAuth } from '../net/transport.js';
import type { Notices } from '../store/notices.js';
import type { Summary } from '../summary.js';

/** Telling others. None of it can fail a run: each function gives a warning, or undefined if all went well. */

const INDEXNOW_BATCH = 10_000;
const COMMAND_TIMEOUT_MS = 3_600_000;

/** What went wrong, if the service did not accept the JSON. Only its origin is named, since paths hold secrets. */
async function post({ proxy, timeout }: Options, address: string, value: unknown): Promise<string | undefined> {
  const url = new URL(address);
  const authorization = basicAuth(url);
  // --insecure is for the site alone.
  const http = new Http({ proxy, timeout, concurrency: 1 });
  try {
    const headers = { 'content-type': 'application/json; charset=utf-8', ...(authorization && { authorization }) };
    const reply = await http.request(url.origin, url.pathname + url.search, {
      headers,
      body: JSON.stringify(value),
      wanted: () => 65_536,
    });
    if (isFailure(reply)) return `${url.origin}: ${reply.message}`;
    return reply.status < 300 ? undefined : `${url.origin} answered ${reply.status}`;
  } finally {
    await http.close();
  }
}

/** Sends the waiting URLs. Those that are not accepted keep waiting. */
export async function tellIndexNow(
  options: Options,
  notices: Notices,
  site: Pick<Site, 'publicBase'>,
  sitemapUrl: string,
): Promise<string | undefined> {
  const key = options.indexnowKey;
  if (key === undefined) return undefined;
  for (;;) {
    const urlList = notices.waiting(site.publicBase, INDEXNOW_BATCH);
    if (urlList.length === 0) return undefined;
    const problem = await post(options, options.indexnowUrl, {
      host: new URL(site.publicBase).host,
      key,
      keyLocation: `${sitemapUrl}${key}.txt`,
      urlList,
    });
    if (problem) return `IndexNow did not accept the changed URLs (${problem}). They will be sent next time.`;
    notices.remove(urlList);
  }
}

export async function tellWebhook(
  options: Options,
  site: string,
  outcome: 'failed' | 'held',
  message: string,
): Promise<string | undefined> {
  if (options.webhook === undefined) return undefined;
  // Chat services show `text`, and read markup and mentions in it.
  const text = `crawlmap: the run for ${site} ${outcome === 'held' ? 'was held back' : 'failed'}. ${message}`
    .replaceAll('<', '‹')
    .replaceAll('@', '@\u200b');
  const problem = await post(options, options.webhook, { site, outcome, message, text });
  return problem && `The webhook was not told (${problem}).`;
}

/** The command gets its values in the environment, so nothing from a site is ever read as shell syntax. */
export function runAfterPublish(
  { afterPublish }: Options,
  { site, listed, changes, publication }: Summary,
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
