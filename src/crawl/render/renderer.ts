import { kindOf } from '../../extract/kind.js';
import type { Context } from '../../judge/context.js';
import { MAX_BODY_BYTES } from '../../limits.js';
import type { Snapshot, Tab } from '../../net/browser/tab.js';
import type { Tabs } from '../../net/browser/tabs.js';
import type { GetOptions } from '../../net/client.js';
import type { Http } from '../../net/http.js';
import { Identity } from '../../net/identity.js';
import { type Failure, header, isFailure, type Reply, redirectTarget } from '../../net/reply.js';
import { TOO_LARGE } from '../../rules/decompress.js';
import { compilePatterns } from '../../rules/robots.js';
import { locator } from '../../rules/scope.js';
import { isHttp, pathOf } from '../../rules/url.js';
import { Clock } from './clock.js';
import { type Errand, Gateway } from './gateway.js';

export interface Rendered {
  /** The site's status and headers, with the document as its scripts left it. */
  reply: Reply;
  /** Where a script sent the visitor. */
  movedTo?: URL | undefined;
  /** Whether the body shows nothing. Absent if there is no document: the page moved, or failed when it loaded itself again. */
  isBlank?: boolean;
}

/** A page that sets a cookie and loads itself again is followed this often. */
const MOST_RELOADS = 2;

const HAS_SCRIPT = /<script|\bonload\s*=|\0/i;

/** Runs the scripts of one site's pages. */
export class Renderer {
  readonly #context: Context;
  readonly #tabs: Tabs;
  readonly #gateway: Gateway;
  readonly #locate: (url: URL) => string;
  readonly #matching: (key: string) => string | undefined;

  constructor(context: Context, http: Http, tabs: Tabs) {
    const { options, site } = context;
    this.#context = context;
    this.#tabs = tabs;
    this.#gateway = new Gateway(context, http);
    this.#locate = locator(site);
    this.#matching = compilePatterns(options.renderOnly.length > 0 ? options.renderOnly : ['/']);
  }

  /** Whether a reply of 200 is a page that the user wants rendered, and has a script to run. */
  wants(key: string, reply: Reply): boolean {
    return (
      this.#matching(key) !== undefined &&
      kindOf(key, header(reply, 'content-type'), reply.body) === 'page' &&
      HAS_SCRIPT.test(reply.body.toString('latin1'))
    );
  }

  /** `url` is where `reply` came from. */
  async render(key: string, url: string, reply: Reply, options: GetOptions): Promise<Rendered | Failure> {
    const { as = this.#context.client.user, cookies = [], signal = this.#context.signal } = options;
    for (let attempt = 1; ; attempt++) {
      signal.throwIfAborted();
      let used: Tab | undefined;
      const result = await this.#tabs.lend(as, (tab) => {
        signal.throwIfAborted();
        used = tab;
        const clock = new Clock(this.#context.options.timeout * 1000);
        return this.#inTab(tab, key, new URL(url), reply, {
          as,
          cookies,
          jar: new Identity(),
          signal,
          clock,
          requests: 0,
          pending: new Set(),
        });
      });
      // Requests were refused from then on, so the page may be incomplete.
      signal.throwIfAborted();
      // A browser takes all its pages with it, and an experiment gets no second try from the walk.
      if (!('fault' in result) || used?.hasLostBrowser === false || attempt === 2) return result;
    }
  }

  async #inTab(tab: Tab, key: string, first: URL, given: Reply, errand: Errand): Promise<Rendered | Failure> {
    let [url, reply] = [first, given];
    for (let reloads = 0; ; reloads++) {
      const type = header(reply, 'content-type') ?? '';
      // The browser would show a mislabelled page as text, or download it.
      const labelled = /^\s*(?:text\/html|application\/xhtml)/i.test(type) ? type : type.replace(/^[^;]*/, 'text/html');
      const rendering = await tab.render({
        url: url.href,
        isReload: reloads > 0,
        document: { status: 200, headers: { ...reply.headers, 'content-type': labelled }, body: reply.body },
        answer: (request) => this.#gateway.answer(request, errand),
        remainingMs: () => errand.clock.remainingMs(),
        judgeMove: (address) => {
          const to = URL.parse(address);
          if (!to || !isHttp(to)) return 'ignore';
          if (to.origin !== url.origin || this.#locate(to) !== key) return 'leave';
          return reloads < MOST_RELOADS ? 'reload' : 'ignore';
        },
      });
      if ('fault' in rendering) return rendering;
      if ('html' in rendering) return this.#result(key, reply, rendering, errand);
      url = new URL(rendering.movedTo);
      if (!rendering.isReload) return { reply, movedTo: url };

      const cookie = await tab.cookiesFor(url.href);
      const request = { method: 'GET', headers: cookie ? { cookie } : ({} as Record<string, string>), body: undefined };
      const again = await this.#gateway.send(url, request, errand);
      if (isFailure(again)) return again;
      if (again.status !== 200) return { reply: again, movedTo: redirectTarget(again, url.href) };
      reply = again;
    }
  }

  #result(key: string, reply: Reply, snapshot: Snapshot, errand: Errand): Rendered | Failure {
    const { url, type, html, isBlank, isBare, isCutShort } = snapshot;
    // Routers fill in a query of their own defaults, which makes no other page.
    const shown = new URL(url);
    if (isHttp(shown) && pathOf(this.#locate(shown)) !== pathOf(key)) return { reply, movedTo: shown };

    if (isCutShort) this.#gateway.noteStalls(errand);
    const lack = isCutShort
      ? `it had not settled after ${this.#context.options.timeout} s (--timeout)`
      : errand.trouble;
    if (lack !== undefined) {
      if (isBare) return { fault: isCutShort ? 'timeout' : 'reset', message: `it rendered nothing, and ${lack}` };
      this.#gateway.warnOnce(
        `lack ${isCutShort}`,
        `Some rendered pages may be incomplete, such as ${this.#context.site.origin}${key}: ${lack}.`,
      );
    }
    if (isBlank && key === this.#context.facts.home) {
      this.#gateway.warnOnce(
        'blank',
        "The homepage is still empty after its scripts have run. Look for errors in a browser's console, and see docs/rendering.md for what a page may request.",
      );
    }
    const body = Buffer.from(html);
    if (body.length > MAX_BODY_BYTES) return TOO_LARGE;
    // These describe the shell and not the page. Without them, the page is never asked for conditionally.
    const { etag, 'last-modified': _, ...headers } = reply.headers;
    return { reply: { ...reply, headers: { ...headers, 'content-type': `${type}; charset=utf-8` }, body }, isBlank };
  }
}
