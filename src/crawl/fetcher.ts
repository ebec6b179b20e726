import { wantedBytes } from '../extract/kind.js';
import type { Reader } from '../extract/read.js';
import { ownLanguage } from '../extract/rich/read.js';
import type { Answer } from '../judge/probe.js';
import type { Reading, Site } from '../model.js';
import type { Client, GetOptions } from '../net/client.js';
import { type Failure, header, isFailure, type Reply, redirectTarget } from '../net/reply.js';
import { normalizeEscapes } from '../rules/escapes.js';
import { locator } from '../rules/scope.js';
import { isHttp, keyOf } from '../rules/url.js';
import type { Renderer } from './render/renderer.js';
import { addHeaders } from './served.js';

/** A server that hands out a cookie or a session id sends the visitor back to the same page, once or twice. */
const MOST_BOUNCES = 3;

/** Asks the site for one key and reads what comes. */
export class Fetcher {
  readonly reader: Reader;
  readonly #client: Client;
  readonly #site: Site;
  readonly #renderer: Renderer | undefined;
  readonly #locate: (url: URL) => string;

  constructor(client: Client, site: Site, reader: Reader, renderer?: Renderer) {
    this.#renderer = renderer;
    this.#client = client;
    this.#site = site;
    this.#locate = locator(site);
    this.reader = reader;
  }

  /** `given` is a reply to this request that has already come. */
  async fetch(key: string, options: GetOptions = {}, given?: Reply): Promise<Answer | Failure> {
    const { origin } = this.#site;
    const wanted: GetOptions['wanted'] = (status, sent, first) =>
      wantedBytes(
        key,
        status,
        header({ headers: sent }, 'content-type'),
        first,
        sent['content-encoding'] !== undefined,
      );
    const { as, isRetry, signal, headers } = options;
    let path = key;
    for (let bounces = 0; ; bounces++) {
      const reply =
        (bounces === 0 && given) || (await this.#client.get(origin, path, { as, isRetry, signal, headers, wanted }));
      if (isFailure(reply)) return reply;
      if (reply.status === 200 || reply.status === 203) {
        return this.#renderer?.wants(key, reply)
          ? this.#render(this.#renderer, key, origin + path, reply, options)
          : this.read(key, reply);
      }
      const url = redirectTarget(reply, origin + path);
      if (!url) return { reply };
      const target = isHttp(url) ? this.#locate(url) : url.protocol;
      if (target !== key || bounces === MOST_BOUNCES) return { reply, target };
      // The same page on https or on www is on another origin, and no answer of this URL's own.
      if (url.origin !== origin) return { reply, target: url.origin + keyOf(url) };
      path = normalizeEscapes(url.pathname + url.search);
    }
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
