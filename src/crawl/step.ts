import type { Refusal } from '../judge/admission.js';
import type { Context } from '../judge/context.js';
import type { Gate } from '../judge/fetch/gate.js';
import type { Excerpts } from '../judge/lastmod/excerpts.js';
import type { SessionTrials } from '../judge/sessions/trials.js';
import type { Fingerprint, Page, Visit } from '../model.js';
import type { Reply } from '../net/reply.js';
import { absent } from '../rules/page-state.js';
import { type Entry, LANE } from '../store/frontier.js';
import type { Menus } from './menus.js';
import type { OutageWatch } from './outage.js';
import type { Queue } from './queue.js';
import { pageOf, unreached } from './record.js';
import type { Retries } from './retries.js';
import type { Tried, Visitor } from './visit.js';

/** What a step works with, beside the run's context. */
export interface Tools {
  queue: Queue;
  gate: Gate;
  visitor: Visitor;
  menus: Menus;
  retries: Retries;
  outage: OutageWatch;
  trials: SessionTrials;
  excerpts: Excerpts;
  /** Replies that came on the way to the homepage, or in an experiment. */
  given: Map<string, Reply>;
  isResumed: boolean;
  /** Last night's pages were asked for and read as tonight's are. */
  isComparable: boolean;
}

/** One URL on its way. */
export interface Turn {
  entry: Entry;
  previous: Page | undefined;
  /** Undefined until its request has ended. */
  visit: Tried | undefined;
  /** For a URL that is requested: how many cookies we had before. */
  cookies?: number;
}

const isAlike = (one: Fingerprint, other: Fingerprint): boolean =>
  one.textHash === other.textHash && one.linkHash === other.linkHash;

/** Takes one URL from the queue to its record. Only `visit` runs beside others: the rest goes in the order of the queue. */
export class Stepper {
  readonly #context: Context;
  readonly #tools: Tools;
  #fetched = 0;

  constructor(context: Context, tools: Tools) {
    this.#context = context;
    this.#tools = tools;
  }

  begin(entry: Entry): Turn {
    const previous = this.#context.before?.get(entry.id);
    return { entry, previous, visit: this.#skip(entry, previous) };
  }

  /** Records a URL that no followed link leads to. */
  leave(entry: Entry): void {
    const { before, admission, pages } = this.#context;
    const [previous, refusal] = [before?.get(entry.id), admission.refusal(entry.key)];
    const [reason, detail]: Refusal = refusal && /site|scope/.test(refusal[0]) ? refusal : ['nofollow', null];
    pages.put(pageOf(this.#context, entry, absent('skipped', reason, previous, { detail }), previous));
  }

  #skip(entry: Entry, previous: Page | undefined): Visit | undefined {
    const { urls, sessions, options, admission } = this.#context;
    const plain = sessions.strip(entry.key);
    if (plain !== entry.key && !admission.refusal(entry.key))
      return absent('skipped', 'session id', previous, { target: urls.idOf(plain) });
    const recorded = this.#recorded(entry);
    const refusal =
      recorded || entry.lane === LANE.retry ? admission.refusal(entry.key) : this.#tools.gate(entry, previous);
    if (refusal === 'rests') return previous;
    if (refusal && (refusal[0] !== 'action' || !(recorded || entry.lane === LANE.retry)))
      return absent('skipped', refusal[0], previous, { detail: refusal[1] });
    const isCapped = entry.attempt === 0 && ++this.#fetched > (options.maxPages ?? Number.POSITIVE_INFINITY);
    return isCapped ? unreached(previous, '--max-pages') : recorded;
  }

  /** What this run learnt of the URL before it was interrupted. */
  #recorded({ id, lane }: Entry): Visit | undefined {
    const page = this.#tools.isResumed && lane !== LANE.retry ? this.#context.pages.get(id) : undefined;
    const isDone = page && page.outcome !== 'failed' && (page.checkedAt ?? 0) >= this.#context.startedAt;
    return isDone ? page : undefined;
  }

  async visit(turn: Turn): Promise<void> {
    const { entry, previous } = turn;
    const { outage, excerpts } = this.#tools;
    const cookies = this.#context.client.user.cookieNames.size;
    const visit = await this.#fetch(entry, previous);
    if (visit !== previous && visit.checkedAt !== null) {
      turn.cookies = cookies;
      await outage.note((visit.attempts ?? 1) > 1);
      if (visit.reply && visit.reading && previous?.content && !isAlike(visit.reading, previous.content))
        await excerpts.note(entry, visit.reply, previous.content, visit.reading);
      visit.reply = undefined;
    }
    turn.visit = visit;
  }

  async #fetch({ key, attempt }: Entry, previous: Page | undefined): Promise<Tried> {
    const { budget } = this.#context;
    const { given, visitor } = this.#tools;
    const reply = given.get(key);
    if (reply) given.delete(key);
    else if (budget.aborted) return unreached(previous);
    try {
      return await visitor.visit(key, previous, attempt > 0, reply);
    } catch (error) {
      if (budget.aborted && error === budget.reason) return unreached(previous);
      throw error;
    }
  }

  /** Records a turn whose visit has ended and follows its links, unless it is to be tried again. It waits only for a trial. */
  finish(turn: Turn): Promise<void> | undefined {
    const { entry, previous, cookies } = turn;
    const { retries, visitor } = this.#tools;
    const tried = turn.visit as Tried;
    if (cookies === undefined) return this.#record(turn, tried);
    if (retries.wants(entry, tried, cookies)) return undefined;
    const visit = visitor.stored(entry.key, tried, previous);
    const isNewPage =
      visit.content?.kind === 'page' && visit.outcome === 'ok' && (!previous?.content || previous.served.untried);
    const hasSuspects = isNewPage && this.#context.sessions.suspects(entry.key).length > 0;
    if (visit.outcome !== 'redirect' && !hasSuspects) return this.#record(turn, visit);
    return this.#withoutSession(turn, visit).then((plain) => this.#record(turn, plain));
  }

  async #withoutSession({ entry, previous }: Turn, visit: Visit): Promise<Visit> {
    const { trials, visitor, given } = this.#tools;
    if (visit.outcome !== 'redirect') return trials.withoutSession(entry, visit, given);
    // A redirect that only adds a session id is no redirect: the page behind it is this URL's.
    const reply = await trials.behindRedirect(entry.key, this.#context.urls.keyOf(visit.target as number));
    return reply ? visitor.stored(entry.key, await visitor.visit(entry.key, previous, false, reply), previous) : visit;
  }

  #record({ entry, previous }: Turn, visit: Visit): undefined {
    const { pages, model } = this.#context;
    const { menus, queue, isComparable } = this.#tools;
    const page = pageOf(this.#context, entry, visit, previous);
    pages.put(page);
    for (const name of page.content?.declared.searchFields ?? [])
      if (model.searchFields.size < 1_000) model.searchFields.add(name);
    if (page.content) menus.note(page.key, page.content);
    const wasJunk =
      previous !== undefined && previous.reason !== null && previous.outcome === 'ok' && page.content?.kind === 'page';
    queue.follow(page, isComparable && !wasJunk ? (previous?.content ?? null) : undefined);
  }
}
