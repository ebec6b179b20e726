import { needPackages } from '../../config/optional.js';
import type { Options } from '../../config/schema.js';
import { CrawlmapError } from '../../errors.js';
import type { Context } from '../../judge/context.js';
import { findBrowser } from '../../net/browser/find.js';
import type { Identity } from '../../net/client.js';
import { type Http, USER_AGENT } from '../../net/http.js';
import { Renderer } from './renderer.js';

interface Run {
  options: Options;
  http: Http;
  client: { user: Identity };
  signal: AbortSignal;
  closers: (() => Promise<void>)[];
}

/** Starts the browser, so that a run without one fails before its first request. Gives the means to make the renderer. */
export async function startBrowser({
  options,
  http,
  client,
  signal,
  closers,
}: Run): Promise<(context: Context) => Renderer> {
  needPackages('--render');
  const { Tabs } = await import('../../net/browser/tabs.js');
  const file = findBrowser(options.browser);
  const tabs = new Tabs(file, options.userAgent ?? USER_AGENT, options.concurrency);
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closing ??= tabs.close();
    return closing;
  };
  closers.push(close);
  // A run that is stopped does not wait for the pages in the browser. A failure to close is reported by the closer.
  signal.addEventListener('abort', () => void close().catch(() => {}));
  const failure = await tabs.lend(client.user, async () => undefined);
  signal.throwIfAborted();
  if (failure)
    throw new CrawlmapError('failed', `The browser ${file} started, but opens no tab. Name another with --browser.`);
  return (context) => new Renderer(context, http, tabs);
}
