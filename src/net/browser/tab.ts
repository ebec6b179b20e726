import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Page } from 'playwright-core';
import type { Failure, ReplyHeaders } from '../reply.js';
import { PAGE_SCRIPT, PATIENCE_MS, WATCH } from './page-script.js';
import { Traffic } from './traffic.js';

/** What a page asks for. */
export interface PageRequest {
  url: string;
  method: string;
  /** As the DevTools protocol names it: Script, XHR, Fetch, Image and so on. */
  type: string;
  /** Names in lower case. */
  headers: Record<string, string>;
  body: string | undefined;
}

export interface PageReply {
  status: number;
  headers: ReplyHeaders;
  body: Buffer;
}

/** One page to render. */
export interface Load {
  url: string;
  document: PageReply;
  /** The page loads itself again, and keeps its cookies. Any other starts without, as it does for a search engine. */
  isReload: boolean;
  /** Undefined refuses the request. */
  answer(request: PageRequest): Promise<PageReply | undefined>;
  /** What is left until the deadline. It is below zero once that has passed. */
  remainingMs(): number;
  /** Whether a script's move to this address ends the rendering, and if so whether the page is to be loaded again. */
  judgeMove(url: string): 'ignore' | 'leave' | 'reload';
}

export interface Snapshot {
  /** Where the history API has left the page. */
  url: string;
  type: string;
  html: string;
  /** The body shows nothing; or no link, and no more text than "Loading…". */
  isBlank: boolean;
  isBare: boolean;
  /** The deadline came before the page had settled. */
  isCutShort: boolean;
}

export type Rendering = Snapshot | { movedTo: string; isReload: boolean } | Failure;

interface Job extends Load {
  traffic: Traffic;
  isServed: boolean;
  /** The document is the one in the tab. Until then, requests and events are the previous page's. */
  isShown: boolean;
  end(rendering: Rendering): void;
}

/** The body is handed over unpacked, and the browser is not to act on the others. */
const WITHHELD = /^(?:content-(?:encoding|length|disposition)|transfer-encoding|connection|refresh|link|alt-svc)$/;
const NO_CONTENT: PageReply = { status: 204, headers: {}, body: Buffer.alloc(0) };
const POLL_MS = 10;
/** How long after the deadline a page may take to hand over its document, before it counts as hung. */
const LAST_WORD_MS = 2_000;

export const CRASHED: Failure = { fault: 'reset', message: 'the browser crashed' };
const HUNG: Failure = { fault: 'timeout', message: 'its scripts were still running at the deadline' };

/** A browser tab that renders one page after another. Opening a tab costs several times as much as a page does. */
export class Tab {
  readonly page: Page;
  uses = 0;
  isBroken = false;
  readonly #session: CDPSession;
  #frame = '';
  #job: Job | undefined;

  private constructor(page: Page, session: CDPSession) {
    this.page = page;
    this.#session = session;
  }

  static async open(page: Page): Promise<Tab> {
    const tab = new Tab(page, await page.context().newCDPSession(page));
    await tab.#listen();
    return tab;
  }

  async #listen(): Promise<void> {
    const session = this.#session;
    const lost = (): void => {
      this.isBroken = true;
      this.#job?.end(CRASHED);
    };
    this.page.on('crash', lost).on('close', lost);
    this.page.on('popup', (popup) => void popup.close().catch(() => {}));

    session.on('Fetch.requestPaused', ({ requestId, networkId, frameId, resourceType: type, request }) => {
      const { url, method, postData: body } = request;
      const headers = Object.fromEntries(Object.entries(request.headers).map(([name, v]) => [name.toLowerCase(), v]));
      void this.#answer({ url, method, type, headers, body }, frameId, networkId)
        .then((reply) => this.#respond(requestId, reply))
        // The page has gone, or the reply has a header that the browser does not take.
        .catch(() => this.#respond(requestId, undefined).catch(() => {}));
    });
    session.on('Network.requestWillBeSent', ({ requestId, type, request }) => {
      if (this.#job?.isShown && type !== 'Document' && request.url.startsWith('http'))
        this.#job.traffic.began(requestId, { url: request.url, body: request.postData });
    });
    session.on('Network.loadingFinished', ({ requestId }) => this.#job?.traffic.ended(requestId));
    session.on('Network.loadingFailed', ({ requestId }) => this.#job?.traffic.ended(requestId));
    session.on('Page.frameNavigated', ({ frame }) => {
      if (this.#job?.isServed && frame.id === this.#frame) this.#job.isShown = true;
    });
    session.on('Page.frameRequestedNavigation', ({ frameId, reason, disposition, url }) => {
      const job = this.#job;
      // Refreshes are the extractor's business, and forms are never submitted.
      const isByScript = reason === 'scriptInitiated' || reason === 'reload' || reason === 'anchorClick';
      if (!job?.isShown || frameId !== this.#frame || disposition !== 'currentTab' || !isByScript) return;
      const verdict = job.judgeMove(url);
      if (verdict !== 'ignore') job.end({ movedTo: url, isReload: verdict === 'reload' });
    });

    const [{ frameTree }] = await Promise.all([
      session.send('Page.getFrameTree'),
      session.send('Page.enable'),
      session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      session.send('Fetch.enable'),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source: PAGE_SCRIPT }),
    ]);
    this.#frame = frameTree.frame.id;
  }

  async #answer(request: PageRequest, frame: string, id: string | undefined): Promise<PageReply | undefined> {
    const job = this.#job;
    if (request.type === 'Document') {
      // "No content" leaves the present document where it is. A frame's address is a link, and is crawled as one.
      if (!job || job.isServed || frame !== this.#frame) return NO_CONTENT;
      job.isServed = true;
      return job.document;
    }
    if (!job?.isServed || job.remainingMs() < 0) return undefined;
    return job.traffic.serve(id, request, () => job.answer(request));
  }

  #respond(requestId: string, reply: PageReply | undefined): Promise<unknown> {
    if (!reply) return this.#session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
    const responseHeaders = Object.entries(reply.headers).flatMap(([name, values = []]) =>
      WITHHELD.test(name) ? [] : [values].flat().map((value) => ({ name, value })),
    );
    return this.#session.send('Fetch.fulfillRequest', {
      requestId,
      responseCode: reply.status,
      responsePhrase: 'Reply',
      responseHeaders,
      body: reply.body.toString('base64'),
    });
  }

  async #call<Result>(call: string): Promise<Result> {
    const expression = `${WATCH}.${call}`;
    const { result, exceptionDetails } = await this.#session.send('Runtime.evaluate', {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value as Result;
  }

  /** Waits until the page has no request under way, and has asked for nothing while its document came to rest. */
  async #load(job: Job): Promise<Snapshot | undefined> {
    const { traffic } = job;
    if (!job.isReload && this.uses > 1) await this.page.context().clearCookies();
    const { errorText } = await this.#session.send('Page.navigate', { url: job.url });
    if (errorText) throw new Error(errorText);
    const isOver = (): boolean => this.#job !== job;
    while (!job.isShown && !isOver()) await sleep(POLL_MS);
    traffic.newsAt = performance.now();
    let isSettled = false;
    while (!isSettled && !isOver() && job.remainingMs() > 0) {
      const patienceMs = Math.min(traffic.newsAt + PATIENCE_MS - performance.now(), job.remainingMs());
      const { events, isIdle } = traffic;
      if (!isIdle) await sleep(POLL_MS);
      else await this.#call(`settled(${patienceMs})`);
      isSettled = isIdle && traffic.events === events;
    }
    return isOver() ? undefined : { ...(await this.#call<Snapshot>('finish()')), isCutShort: !isSettled };
  }

  /** After a failure the tab is broken. */
  async render(load: Load): Promise<Rendering> {
    this.uses++;
    let watchdog: NodeJS.Timeout | undefined;
    const hung = new Promise<Failure>((resolve) => {
      watchdog = setInterval(() => load.remainingMs() < -LAST_WORD_MS && resolve(HUNG), 250);
    });
    const rendering = await Promise.race([this.#render(load), hung])
      .catch(({ message }: Error): Failure => {
        const cause = message.split('\n', 1)[0]?.slice(0, 200);
        return /closed|crashed/i.test(message) ? CRASHED : { fault: 'reset', message: `it did not render (${cause})` };
      })
      .finally(() => clearInterval(watchdog));
    this.#job = undefined;
    if ('fault' in rendering) this.isBroken = true;
    return rendering;
  }

  async #render(load: Load): Promise<Rendering> {
    const rendering = await new Promise<Rendering>((end, fail) => {
      this.#job = { ...load, traffic: new Traffic(), isServed: false, isShown: false, end };
      this.#load(this.#job).then((snapshot) => snapshot && end(snapshot), fail);
    });
    this.#job = undefined;
    if ('movedTo' in rendering) {
      await this.#call(`finish(${rendering.isReload})`).catch(() => {});
      // The page's own move is still under way, and could be taken for the next page's.
      await this.#session.send('Page.navigate', { url: 'about:blank' });
    }
    return rendering;
  }

  get hasLostBrowser(): boolean {
    return this.page.context().browser()?.isConnected() !== true;
  }

  /** The cookies that the tab would send to an address, those that scripts have set among them. */
  async cookiesFor(url: string): Promise<string> {
    const cookies = await this.page
      .context()
      .cookies(url)
      .catch(() => []);
    return cookies.map(({ name, value }) => `${name}=${value}`).join('; ');
  }
}
