import { STATUS_CODES } from 'node:http';
import type { Context } from '../judge/context.js';
import type { Answer } from '../judge/probe.js';
import { showsError } from '../judge/walls/emptied.js';
import { isBareForm } from '../judge/walls/forms.js';
import { CookieNotices } from '../judge/walls/notices.js';
import { pageSign, redirectSign, type Sign, signOf } from '../judge/walls/signs.js';
import { WallWatch } from '../judge/walls/watch.js';
import type { Content, Page, Reading, Reason, Served, Visit } from '../model.js';
import type { GetOptions } from '../net/client.js';
import type { Failure, Reply } from '../net/reply.js';
import { absent, failed, isEmptyPage, withoutLinks } from '../rules/page-state.js';
import { attemptsFor } from '../rules/retry.js';
import { pathOf } from '../rules/url.js';
import { Contents } from './content.js';
import type { Fetcher } from './fetcher.js';
import type { PublicView } from './public-view.js';
import { repeatsHeaders, servedBy, validators } from './served.js';
import { stampOf } from './stamp.js';

/** A visit, and how many tries in all its kind of failure deserves. */
export interface Tried extends Visit {
  attempts?: number;
  /** Its Retry-After is not waited for, since waiting has not helped. */
  isPutOff?: boolean;
  /** For a page that came in full. */
  reply?: Reply | undefined;
  /** These two stand for `content` and `target` until the visit is stored. */
  reading?: Reading;
  targetKey?: string;
}

const FAULT_REASONS: Partial<Record<Failure['fault'], Reason>> = { timeout: 'timeout', 'too large': 'too large' };

const answered = (content: Content | null, served: Served): Visit => ({
  outcome: 'ok',
  status: 200,
  reason: null,
  detail: null,
  target: null,
  content,
  served,
  checkedAt: Date.now(),
});

/** One visit: asks for a URL, conditionally if it is known, and reads the reply. */
export class Visitor {
  readonly #context: Context;
  readonly #fetcher: Fetcher;
  readonly #publicView: PublicView | undefined;
  readonly #walls: WallWatch;
  readonly #notices = new CookieNotices();
  readonly #stamp: string;
  readonly #signal: AbortSignal;
  readonly #contents: Contents;

  constructor(context: Context, fetcher: Fetcher, publicView: PublicView | undefined) {
    this.#context = context;
    this.#fetcher = fetcher;
    this.#publicView = publicView;
    this.#stamp = stampOf(context.options);
    this.#contents = new Contents(context);
    this.#signal = AbortSignal.any([context.signal, context.budget]);
    this.#walls = new WallWatch(context, (key) => this.#look(key), this.#signal);
  }

  async visit(key: string, previous: Page | undefined, isRetry: boolean, given?: Reply): Promise<Tried> {
    const walls = this.#walls;
    for (let reply = given; ; reply = undefined) {
      if (walls.pending && !reply) await walls.pending;
      const { round } = walls;
      const visit = await this.#visit(key, previous, isRetry, reply);
      const sign = this.#signOf(visit);
      if (sign && !walls.hides(sign, round)) walls.note(key, sign);
      if (walls.pending) await walls.pending;
      if (sign && walls.hides(sign, round)) continue;
      const shown = visit.outcome === 'ok' && (visit.reading ?? visit.content);
      if (shown) await this.#watchForNotice(key, shown);
      return visit;
    }
  }

  /** Gives ids to the URLs that a visit has met. Call it in the order of the queue, since they shape the site's model. */
  stored(key: string, visit: Tried, previous: Page | undefined): Visit {
    const { urls, sessions } = this.#context;
    if (visit.reading) visit.content = this.#contents.of(key, visit.reading, previous?.content);
    if (visit.targetKey !== undefined) visit.target = urls.idOf(sessions.strip(visit.targetKey));
    return visit;
  }

  /** Call it when the queue is empty. Gives the keys whose recorded visits met a wall or lacked a cookie. */
  async owed(): Promise<string[]> {
    return [...(await this.#walls.owed()), ...this.#notices.owed()];
  }

  /** Undefined for the failures of a server that is down, which are the outage watch's. */
  #signOf(visit: Tried): Sign | undefined {
    if ((visit.attempts ?? 1) > 1 && visit.status !== 429) return undefined;
    if (visit.isPutOff) return { ...signOf(visit), isPutOff: true };
    return visit.reading ? pageSign(visit.reading) : signOf(visit, pathOf(visit.targetKey ?? ''));
  }

  async #look(key: string): Promise<Sign | undefined> {
    const answer = await this.#fetcher.fetch(key, { isRetry: true, signal: this.#signal });
    if ('fault' in answer) return undefined;
    const { reading, reply, target } = answer;
    if (target !== undefined) return redirectSign(pathOf(target));
    if (!reading) return this.#signOf(this.#withoutPage(answer, undefined));
    const isEmpty = reply.body.length === 0 || (reading.declared.empty === 'blank' && !reading.title);
    return isEmpty ? { fault: 'empty page' } : pageSign(reading);
  }

  #watchForNotice(key: string, content: Content | Reading): Promise<void> | undefined {
    if (content.kind !== 'page' || this.#context.client.user.cookieNames.size === 0) return undefined;
    return this.#notices.note(key, content.shapeHash, (keys) =>
      this.#fetcher.isCookieNotice(content.shapeHash, keys, { signal: this.#signal }),
    );
  }

  async #visit(key: string, previous: Page | undefined, isRetry: boolean, given?: Reply): Promise<Tried> {
    const request: GetOptions = { isRetry, signal: this.#signal };
    const headers = validators(previous, this.#stamp);
    const conditional: GetOptions = { isRetry, signal: this.#signal, headers };
    let answer = await this.#fetcher.fetch(key, conditional, given);
    if (!('fault' in answer) && answer.reply.status === 304 && previous?.content && headers) {
      if (await this.#stillHolds(key, previous, answer.reply, conditional))
        return this.#unchanged(previous, previous.content);
      answer = await this.#fetcher.fetch(key, request);
    }
    if ('fault' in answer || !answer.reading) return this.#withoutPage(answer, previous);

    let { reading } = answer;
    const served = servedBy(answer.reply, Date.now());
    if (this.#publicView && (reading.kind === 'page' || reading.kind === 'document')) {
      const anybodys = await this.#publicView.fetch(key, request);
      if ('fault' in anybodys || attemptsFor(anybodys.reply.status) > 1) return this.#withoutPage(anybodys, previous);
      const shared = this.#publicView.merge(reading, anybodys);
      if (shared) reading = shared;
      else served.private = true;
    }
    if (isEmptyPage(reading, previous?.content, answer.reply.body.length === 0))
      return failed('empty page', 200, 'the reply shows nothing', previous, Date.now());
    if (previous?.content && reading.textHash !== previous.content.textHash && showsError(answer.reply.body))
      served.showsError = true;
    if (key === this.#context.facts.home && isBareForm(answer.reply)) served.isForm = true;
    return Object.assign(answered(null, served), { reply: answer.reply, reading });
  }

  /** A 304 speaks for the body alone, and for the user alone. */
  async #stillHolds(key: string, { served }: Page, reply: Reply, request: GetOptions): Promise<boolean> {
    if (!repeatsHeaders(reply, served)) return false;
    if (!this.#publicView) return !served.private;
    const anybodys = await this.#publicView.fetch(key, request);
    if ('fault' in anybodys) return false;
    return served.private ? [401, 403].includes(anybodys.reply.status) : anybodys.reply.status === 304;
  }

  #unchanged({ served }: Page, stored: Content): Visit {
    const content = stored.declared.own && this.#context.hasPublished ? withoutLinks(stored) : stored;
    return answered(content, Object.assign({}, served, { confirmed: (served.confirmed ?? 0) + 1 }));
  }

  #withoutPage(answer: Answer | Failure, previous: Page | undefined): Tried {
    const checkedAt = Date.now();
    if ('fault' in answer) {
      const reason = FAULT_REASONS[answer.fault] ?? 'network error';
      return { ...failed(reason, null, answer.message, previous, checkedAt), attempts: attemptsFor(answer.fault) };
    }
    const { status } = answer.reply;
    if (answer.target !== undefined)
      return { ...absent('redirect', 'redirect', previous, { status, checkedAt }), targetKey: answer.target };
    if (status === 404 || status === 410) return absent('gone', `${status}`, previous, { status, checkedAt });
    const unheeded = this.#context.client.throttle.unheeded(answer.reply);
    return {
      ...failed(`${status}`, status, STATUS_CODES[status] ?? 'an unknown status', previous, checkedAt),
      attempts: unheeded ? 1 : attemptsFor(status),
      isPutOff: unheeded === 'in vain',
    };
  }
}
