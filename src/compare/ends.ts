import { setMaxListeners } from 'node:events';
import { fetchRobots } from '../crawl/robots.js';
import { parseStart, userHeaders } from '../crawl/start.js';
import { CrawlmapError } from '../errors.js';
import { Client, type GetOptions, Identity } from '../net/client.js';
import { Http } from '../net/http.js';
import { type Failure, isFailure, type Reply, redirectTarget } from '../net/reply.js';
import { Throttle } from '../net/throttle.js';
import { parseRobots } from '../rules/robots.js';
import { isOnHost, isSpellingOf, locator, publicUrl } from '../rules/scope.js';
import { isHttp } from '../rules/url.js';
import { readPage, WANTED_BYTES } from '../validate/pages.js';
import type { End, Verdict } from './comparison.js';
import type { Judge } from './judge.js';
import type { Known } from './known.js';
import type { Settings } from './options.js';

/** As many as Google follows. */
const MOST_REDIRECTS = 10;
const TEMPORARY = new Set([302, 303, 307]);
/** So many addresses in a row without an answer mean that the site is down, or has banned us. */
const MOST_SILENT = 20;

/** Sends nothing to another host, not even for a robots.txt that redirects there. */
class SiteClient extends Client {
  origins: URL[] = [];

  isOwn(url: URL): boolean {
    return isHttp(url) && this.origins.some((origin) => isSpellingOf(url, origin));
  }

  override async get(origin: string, path: string, options?: GetOptions): Promise<Reply | Failure> {
    if (!this.isOwn(new URL(origin))) return { fault: 'forbidden', message: 'it is another host' };
    return super.get(origin, path, options);
  }
}

/** Follows addresses to their ends, at the pace of a crawl. Owns the connections. */
export class Ends {
  readonly #known: Known;
  readonly #judge: Judge;
  readonly #http: Http;
  readonly #client: SiteClient;
  readonly #locate: (url: URL) => string;
  /** The public site is asked if the user names that, and else the one that was crawled, such as a staging copy. */
  readonly #addressOf: (key: string) => string;
  readonly #stopper = new AbortController();
  #silent = 0;

  constructor(address: string, known: Known, judge: Judge, settings: Settings) {
    const { site } = known.facts;
    const start = parseStart(address);
    const published = new URL(site.publicBase);
    const crawled = [site.origin, ...site.aliases].map((origin) => new URL(origin));
    const isCrawled = crawled.some((origin) => isSpellingOf(start.url, origin));
    this.#known = known;
    this.#judge = judge;
    this.#locate = locator(site);
    this.#addressOf = (key) => (isCrawled ? site.origin + key : publicUrl(site, key));
    const user = new Identity(userHeaders(settings, start));
    const signal = AbortSignal.any([this.#stopper.signal, ...(settings.signal ? [settings.signal] : [])]);
    setMaxListeners(0, signal);
    this.#http = new Http({ ...settings, signal });
    this.#client = new SiteClient(this.#http, new Throttle(settings.concurrency), user, signal);
    this.#client.origins = isCrawled ? crawled : [published];
    this.#client.startAt(isCrawled ? site.origin : published.origin);
  }

  /** Today's rules count, since they may have changed with the relaunch. */
  async readRobots(): Promise<void> {
    const { robots, site } = this.#known.facts;
    const { origin } = new URL(this.#addressOf(site.folder));
    const got = await fetchRobots(this.#client, origin, robots);
    if (typeof got !== 'string' && got.fault !== 'forbidden')
      throw new CrawlmapError(
        'failed',
        `Nothing was checked, since ${origin}/robots.txt cannot be read: ${got.message}.`,
      );
    this.#judge.admission.robots = parseRobots(typeof got === 'string' ? got : robots);
    this.#client.throttle.setCrawlDelay(this.#judge.admission.robots.crawlDelaySeconds);
  }

  async follow(first: string): Promise<End> {
    const { site } = this.#known.facts;
    const redirects: number[] = [];
    const passed = new Set<string>();
    let url = new URL(this.#addressOf(first));
    for (;;) {
      const key = isHttp(url) ? this.#locate(url) : url.href;
      const end = (verdict: Verdict, status: number | null, detail: string | null = null): End => {
        return { url: publicUrl(site, key), status, verdict, redirects, detail };
      };
      if (!isOnHost(key)) return end('off-site', null);
      // A staging copy redirects to the public address, and a site to its other domains.
      if (!this.#client.isOwn(url)) url = new URL(this.#addressOf(key));
      if (!this.#client.isOwn(url)) return end('off-site', null);
      const objection = this.#judge.objection(key);
      if (objection) return end('not requested', null, objection);
      if (this.#silent >= MOST_SILENT) return end('not requested', null, 'the site had stopped answering');
      const path = url.pathname + url.search;
      if (passed.has(url.origin + path) || passed.size > MOST_REDIRECTS)
        return end('broken', redirects.at(-1) ?? null, 'its redirects do not end');
      passed.add(url.origin + path);

      const reply = await this.#client.insist(url.origin, path, { wanted: () => WANTED_BYTES });
      this.#silent = isFailure(reply) || reply.status === 429 ? this.#silent + 1 : 0;
      if (isFailure(reply)) return end('broken', null, reply.message);
      const page = reply.status === 200 ? readPage(url, reply) : undefined;
      const target = page?.refresh ?? redirectTarget(reply, url.href);
      if (!target) {
        if (this.#known.find(key)?.reason === 'soft 404') return end('broken', reply.status, 'soft 404');
        return end(page ? this.#verdictOf(first, key, redirects, page.noindex !== undefined) : 'broken', reply.status);
      }
      redirects.push(reply.status);
      url = target;
    }
  }

  #verdictOf(first: string, last: string, redirects: number[], isNoindex: boolean): Verdict {
    const { home, site } = this.#known.facts;
    const isHome = (key: string): boolean => key === home || key === site.folder;
    // The homepage's old spellings belong there.
    const wasHome = isHome(first) || /^(?:index|default|home)\.\w+$/i.test(first.slice(site.folder.length));
    if (isHome(last) && !wasHome) return 'homepage';
    if (redirects.some((status) => TEMPORARY.has(status))) return 'temporary redirect';
    return isNoindex ? 'noindex' : first === last ? 'live' : 'moved';
  }

  close(): Promise<void> {
    this.#stopper.abort();
    return this.#http.close();
  }
}
