import { readHtml } from '../extract/html.js';
import { kindOf } from '../extract/kind.js';
import { pageAsUtf8 } from '../extract/text.js';
import { actionIn } from '../judge/actions/address.js';
import { type Failure, header, headerValues, isFailure, type Reply, redirectTarget } from '../net/reply.js';
import { isClosedToAll, readDirectives } from '../rules/directives.js';
import { decodeRobots, parseRobots, type Robots } from '../rules/robots.js';
import { clip, type Located, quote, type Report, type Rule } from './findings.js';
import { identityOf, targetOf } from './loc.js';
import { isSameSite, type Remote } from './remote.js';

type Verdict = [rule: Rule, what: string];

// Room for any page that a search engine reads, without downloading a listed video to its end.
export const WANTED_BYTES = 4 * 2 ** 20;

/** As a crawl has it: for all robots, or for both Google and Bing, whether headers or meta elements say so. */
function isNoindex(values: string[]): boolean {
  const { noindex, closed } = readDirectives(values);
  return noindex || isClosedToAll({ closed }, Date.now());
}

/** What a reply of 200 says of itself: where a refresh after zero seconds leads, and what makes it noindex. */
export function readPage(url: URL, reply: Reply): { refresh?: URL; noindex?: string } {
  const tags = headerValues(reply, 'x-robots-tag');
  if (isNoindex(tags)) return { noindex: `X-Robots-Tag: ${quote(tags.join(', '))}` };
  const contentType = header(reply, 'content-type');
  if (kindOf(targetOf(url), contentType, reply.body) !== 'page') return {};
  const { bytes } = pageAsUtf8(reply.body, contentType);
  const { robots, refresh } = readHtml(bytes, Date.now(), { isXhtml: contentType?.includes('xml') });
  const target = refresh?.seconds === 0 ? URL.parse(refresh.href, url.href) : null;
  if (target && identityOf(target) !== identityOf(url)) return { refresh: target };
  return isNoindex([...robots, ...tags]) ? { noindex: `meta robots: ${quote(robots.join(', '))}` } : {};
}

function judge(url: URL, result: Reply | Failure): Verdict | undefined {
  if (isFailure(result)) return ['broken', `failed: ${result.message}`];
  const target = redirectTarget(result, url.href);
  if (target) return ['redirect', `redirects (${result.status}) to ${quote(target.href)}`];
  if (result.status !== 200) return ['broken', `answered ${result.status}`];
  const { refresh, noindex } = readPage(url, result);
  if (refresh) return ['redirect', `redirects by a refresh to ${quote(refresh.href)}`];
  return noindex === undefined ? undefined : ['noindex', `is noindex (${noindex})`];
}

/** Requests the listed pages of one origin, as a search engine would. */
export class PageChecker {
  /** The pages that were requested. */
  requested = 0;
  readonly #remote: Remote;
  readonly #concurrency: number;
  #robots: Robots | 'unreadable' | undefined;

  constructor(remote: Remote, concurrency: number) {
    this.#remote = remote;
    this.#concurrency = concurrency;
  }

  async check(pages: Located[], report: Report): Promise<void> {
    if (!pages[0]) return;
    this.#robots ??= await this.#readRobots(pages[0], report);
    const robots = this.#robots;
    if (robots === 'unreadable') return;
    // The workers share one iterator, so no more promises wait than requests may run.
    const queue = pages.values();
    const work = async (): Promise<void> => {
      for (const page of queue) await this.#checkOne(page, robots, report);
    };
    try {
      await Promise.all(Array.from({ length: this.#concurrency }, work));
    } finally {
      // After a failure this leaves the other workers nothing to begin.
      pages.length = 0;
    }
  }

  async #readRobots({ text, line }: Located, report: Report): Promise<Robots | 'unreadable'> {
    const url = new URL('/robots.txt', text);
    const file = await this.#remote.download(url, (target) => isSameSite(target, url));
    if ('body' in file) {
      const robots = parseRobots(decodeRobots(file.body));
      this.#remote.throttle.setCrawlDelay(robots.crawlDelaySeconds);
      return robots;
    }
    // RFC 9309: a 4xx allows everything, and a 5xx or no answer nothing. Google counts 429 with the latter.
    const { problem, status = 0 } = file;
    if (status >= 400 && status < 500 && status !== 429) return parseRobots('');
    report.error('blocked', line, `no URL was requested, because ${url.href} cannot be read: ${problem}`);
    return 'unreadable';
  }

  async #checkOne({ text, line }: Located, robots: Robots, report: Report): Promise<void> {
    const url = new URL(text);
    const rule = robots.blockedBy(targetOf(url));
    if (rule) return report.error('blocked', line, `${quote(text)} is blocked by robots.txt, ${clip(rule)}`);
    const action = actionIn(targetOf(url))?.evidence;
    if (action) {
      return report.note(
        'not-requested',
        line,
        `${quote(text)} was not requested: ${quote(action)} looks like an action`,
      );
    }
    this.requested++;
    const verdict = judge(url, await this.#remote.get(url, { wanted: () => WANTED_BYTES }));
    if (verdict) report.error(verdict[0], line, `${quote(text)} ${verdict[1]}`);
  }
}
