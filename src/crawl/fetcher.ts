import { isContent, wantedBytes } from '../extract/kind.js';
import { fileNameIn } from '../extract/office.js';
import type { Reader } from '../extract/read.js';
import { ownLanguage } from '../extract/rich/read.js';
import type { Answer } from '../judge/probe.js';
import { type Ask, CookieNeeds } from '../judge/walls/cookies.js';
import type { Reading, Site } from '../model.js';
import type { Client, GetOptions } from '../net/client.js';
import { cookiesSetBy, type Identity, mergeCookies } from '../net/identity.js';
import { type Failure, header, isFailure, type Reply, redirectTarget } from '../net/reply.js';
import { Attempts } from '../rules/attempts.js';
import { isWellEscaped, normalizeEscapes } from '../rules/escapes.js';
import { inScope, locator } from '../rules/scope.js';
import { isHttp, keyOf } from '../rules/url.js';
import type { Renderer } from './render/renderer.js';
import { addHeaders } from './served.js';

/** A server that hands out a cookie or a session id sends the visitor back to the same page, once or twice. */
const MOST_BOUNCES = 3;

/** The address that a redirect asks for, if it is `key` in another percent-encoding that a sitemap can hold. */
export function insistedSpelling({ pathname, search }: URL, key: string, site: Site): string | undefined {
  const spelling = pathname + search;
  const isRespelt = spelling !== key && normalizeEscapes(spelling) === normalizeEscapes(key);
  return isRespelt && isWellEscaped(spelling) && inScope(site, spelling) ? spelling : undefined;
}

/** Asks the site for one key and reads what comes. */
export class Fetcher {
  readonly reader: Reader;
  readonly #client: Client;
  readonly #site: Site;
  readonly #renderer: Renderer | undefined;
  readonly #needs = new Map<Identity, CookieNeeds>();
  readonly #notices = new Set<number>();
  readonly #respellings: Attempts;
  readonly #locate: (url: URL) => string;

  constructor(client: Client, site: Site, reader: Reader, renderer?: Renderer) {
    this.#renderer = renderer;
    this.#client = client;
    this.#site = site;
    this.#locate = locator(site);
    this.#respellings = new Attempts(site.folder);
    this.reader = reader;
  }

  /** `given` is a reply to this request that has already come. */
  fetch(key: string, options: GetOptions = {}, given?: Reply): Promise<Answer | Failure> {
    const ask: Ask = (cookies) => this.#ask(key, options, cookies, cookies.length === 0 ? given : undefined);
    return given?.status === 200 ? ask([]) : this.#needsOf(options.as).fetch(key, ask, options.isRetry);
  }

  /** Whether the page that these keys share only says that a cookie is missing. If so, it is got past from now on. */
  isCookieNotice(shapeHash: number, keys: string[], options: GetOptions): Promise<boolean> {
    return this.#needsOf().isNotice(shapeHash, keys, (key) => (cookies) => this.#ask(key, options, cookies));
  }

  #needsOf(as = this.#client.user): CookieNeeds {
    let needs = this.#needs.get(as);
    if (!needs) {
      needs = new CookieNeeds(this.#site, as, this.#notices);
      this.#needs.set(as, needs);
    }
    return needs;
  }

  async #ask(key: string, options: GetOptions, cookies: string[], given?: Reply): Promise<Answer | Failure> {
    const { origin } = this.#site;
    const wanted: GetOptions['wanted'] = (status, sent, first) =>
      wantedBytes(
        key,
        status,
        header({ headers: sent }, 'content-type'),
        first,
        sent['content-encoding'] !== undefined,
        fileNameIn(header({ headers: sent }, 'content-disposition')),
      );
    const { as, isRetry, signal, headers } = options;
    const request = { as, cookies, isRetry, signal, headers, wanted };
    let path = key;
    for (let bounces = 0; ; bounces++) {
      const reply = (bounces === 0 && given) || (await this.#client.get(origin, path, request));
      if (isFailure(reply)) return reply;
      if (isContent(reply.status)) {
        if (!this.#renderer?.wants(key, reply)) return this.read(key, reply);
        const own = mergeCookies(...cookies, ...cookiesSetBy(reply));
        return this.#render(this.#renderer, key, origin + path, reply, { ...options, cookies: own });
      }
      const url = redirectTarget(reply, origin + path);
      if (!url) return (reply.status === 404 && (await this.#inLowerCase(key, reply, request))) || { reply };
      const target = isHttp(url) ? this.#locate(url) : url.protocol;
      if (target !== normalizeEscapes(key) || bounces === MOST_BOUNCES) return { reply, target };
      // The same page on https or on www is on another origin, and no answer of this URL's own.
      if (url.origin !== origin) return { reply, target: url.origin + keyOf(url) };
      const spelling = insistedSpelling(url, key, this.#site);
      if (spelling !== undefined) return { reply, target: spelling };
      path = url.pathname + url.search;
      cookies.splice(0, cookies.length, ...mergeCookies(...cookies, ...cookiesSetBy(reply)));
    }
  }

  /** A server that compares addresses as they are written may know only `%c3%a9`. That counts as a redirect. */
  async #inLowerCase(key: string, missing: Reply, request: GetOptions): Promise<Answer | undefined> {
    const target = key.replace(/%[\dA-F]{2}/g, (escaped) => escaped.toLowerCase());
    if (target === key || !inScope(this.#site, target) || !this.#respellings.allows(key, '404')) return undefined;
    const reply = await this.#client.get(this.#site.origin, target, request);
    const exists = !isFailure(reply) && (isContent(reply.status) || reply.status === 304);
    this.#respellings.note(key, '404', exists);
    return exists ? { reply: { ...missing, status: 301 }, target } : undefined;
  }

  async #render(
    renderer: Renderer,
    key: string,
    url: string,
    given: Reply,
    options: GetOptions,
  ): Promise<Answer | Failure> {
    const rendered = await renderer.render(key, url, given, options);
    if ('fault' in rendered) return rendered;
    const { reply, movedTo, isBlank } = rendered;
    if (movedTo) {
      const target = this.#locate(movedTo);
      return {
        reply,
        target: target === key && movedTo.origin !== this.#site.origin ? movedTo.origin + keyOf(movedTo) : target,
      };
    }
    if (isBlank === undefined) return { reply };
    const answer = await this.read(key, reply);
    // Its scripts have run, so it is no shell: either a short page or an empty one.
    const declared = 'fault' in answer ? undefined : answer.reading?.declared;
    if (declared?.empty === 'shell' && isBlank) declared.empty = 'blank';
    else if (declared?.empty === 'shell') delete declared.empty;
    return answer;
  }

  async read(key: string, reply: Reply): Promise<Answer | Failure> {
    const source = {
      key,
      contentType: header(reply, 'content-type'),
      fileName: fileNameIn(header(reply, 'content-disposition')),
      body: reply.body,
      length: header(reply, 'content-length'),
      now: Date.now(),
    };
    const reading = await this.reader.read(source);
    if ('fault' in reading) return reading;
    addHeaders(reading, reply, key, this.reader.resolver);
    const { declared } = reading;
    if (declared.alternates?.every(([, to]) => to !== key)) {
      const language = ownLanguage(reply.body, header(reply, 'content-language'));
      if (language) declared.language = language;
    }
    return { reply, reading };
  }

  /** The reading of a key, if it answers 200. For experiments, which a failure merely leaves undecided. */
  async peek(key: string, options?: GetOptions): Promise<Reading | undefined> {
    const answer = await this.fetch(key, options);
    return 'fault' in answer ? undefined : answer.reading;
  }
}
