import type { LinkActions } from '../judge/actions/links.js';
import type { Refusal } from '../judge/admission.js';
import type { Context } from '../judge/context.js';
import type { Excerpts } from '../judge/lastmod/excerpts.js';
import { CUT, WANTED, YIELDED } from '../judge/marks.js';
import type { SessionTrials } from '../judge/sessions/trials.js';
import { isMadeUp } from '../judge/soft-404/decoys.js';
import type { Prospects } from '../judge/traps/promise.js';
import type { Traits } from '../judge/traps/traits.js';
import { Yields } from '../judge/traps/yield.js';
import { MAX_REDIRECTS } from '../limits.js';
import type { Page, Visit } from '../model.js';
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
  visitor: Visitor;
  menus: Menus;
  retries: Retries;
  outage: OutageWatch;
  actions: LinkActions;
  prospects: Prospects;
  yields: Yields;
  trials: SessionTrials;
  excerpts: Excerpts;
  /** Replies that came on the way to the homepage, or in an experiment. */
  given: Map<string, Reply>;
  isResumed: boolean;
}

/** One URL on its way. A URL has traits while it is still to be judged by its kind. */
interface Turn {
  entry: Entry;
  previous: Page | undefined;
  traits: Traits | undefined;
}

/** Takes one URL from the queue to its record. */
export class Stepper {
  readonly #context: Context;
  readonly #tools: Tools;
  /** The referrer that was last looked up, since its links come one after another. */
  #from = { id: 0, key: '' };
  /** Steps that wait for the replies under way. */
  #waiting: (() => void)[] = [];
  #fetched = 0;
  /** The kind of the URL that was last requested on promise. */
  kind: string | undefined;

  constructor(context: Context, tools: Tools) {
    this.#context = context;
    this.#tools = tools;
  }

  async step(entry: Entry): Promise<void> {
    const turn: Turn = { entry, previous: this.#context.before?.get(entry.id), traits: undefined };
    let skipped = this.#skip(turn);
    for (; skipped === 'wait'; skipped = this.#skip(turn))
      await new Promise<void>((resume) => this.#waiting.push(resume));
    if (skipped === 'later') return;
    const control = skipped ? undefined : turn.traits?.control;
    if (control) control.pending++;
    try {
      const visit = skipped ?? (await this.#visit(turn));
      if (!visit) return;
      const yielded = await this.#observe(turn, visit);
      this.#follow(turn, this.#record(turn, visit, yielded));
    } finally {
      if (control) control.pending--;
      if (control) for (const resume of this.#waiting.splice(0)) resume();
    }
  }

  /** Records a URL that is not requested tonight: no followed link leads to it, or it rests. */
  leave(entry: Entry): void {
    const previous = this.#context.before?.get(entry.id);
    const refusal = this.#context.admission.refusal(entry.key);
    if (entry.lane === LANE.resting && !refusal) {
      this.#context.pages.put(previous as Page);
      return;
    }
    const [reason, detail] =
      refusal && (entry.lane === LANE.resting || /site|scope/.test(refusal[0])) ? refusal : ['nofollow' as const, null];
    this.#record({ entry, previous, traits: undefined }, absent('skipped', reason, previous, { detail }), false);
  }

  /** Queues again what was passed over, if what has been learnt since speaks for it. */
  reconsider(): void {
    const { pages, marks, before } = this.#context;
    const { prospects, yields, actions, queue } = this.#tools;
    if (actions.findCatalogues())
      for (const page of pages.each('actions')) if (actions.isNamedPage(page, undefined)) queue.again(page.id, page);
    for (const page of yields.hasYielded ? pages.each('cut') : []) {
      if (!marks.has(page.id, CUT)) continue;
      const traits = prospects.traitsOf(page);
      const objection = () => prospects.objection(page, traits, () => this.#keyOfReferrer(page), before?.get(page.id));
      if (!prospects.unsampled(traits, objection)) queue.again(page.id, page, LANE.doubtful);
    }
    yields.hasYielded = false;
    for (const id of queue.waiting === 0 ? prospects.lastPassed() : [])
      if (marks.add(id, WANTED) & CUT) queue.again(id, pages.get(id) as Page, LANE.doubtful);
  }

  #skip(turn: Turn): Visit | 'wait' | 'later' | undefined {
    const { entry, previous } = turn;
    const { urls, sessions, options, marks } = this.#context;
    const { prospects, actions, queue } = this.#tools;
    const skipped = ([reason, detail]: Refusal): Visit => absent('skipped', reason, previous, { detail });
    const refusal = this.#context.admission.refusal(entry.key);
    if (refusal && !(refusal[0] === 'action' && actions.isNamedPage(entry, previous))) return skipped(refusal);
    if (isMadeUp(entry.key) && !this.#context.admission.isAllowed(entry.key))
      return skipped(['soft 404', 'crawlmap made this address up']);
    const plain = sessions.strip(entry.key);
    if (plain !== entry.key) return absent('skipped', 'session id', previous, { target: urls.idOf(plain) });
    if (entry.hops > MAX_REDIRECTS) return skipped(['redirect', `more than ${MAX_REDIRECTS} redirects led here`]);
    if ((entry.depth ?? 0) > (options.maxDepth ?? Number.POSITIVE_INFINITY))
      return skipped(['not reached', '--max-depth']);

    const isKnown = previous !== undefined && previous.outcome !== 'skipped' && !queue.isRelearnt(previous);
    if (!isKnown) turn.traits ??= prospects.traitsOf(entry);
    const { traits } = turn;
    const action = actions.objection(entry, traits?.name, previous);
    if (action) return skipped(action);
    if (!traits || entry.lane === LANE.retry || this.#recorded(entry)) return undefined;
    // What lies behind a wall was not reached, whatever its kind has seemed to bring.
    if (this.#context.client.walled.aborted) return undefined;
    if (entry.lane !== LANE.doubtful && previous?.reason !== 'not reached' && prospects.isDoubtful(entry, traits)) {
      queue.again(entry.id, entry, LANE.doubtful);
      return 'later';
    }
    if (prospects.hangsOnOthers(entry, traits) || actions.isOnTrial(entry, traits.name, traits.control.pending))
      return 'wait';
    const objection = prospects.objection(entry, traits, () => this.#keyOfReferrer(entry), previous);
    if (objection && !previous && !marks.has(entry.id, WANTED))
      prospects.pass(entry, traits, this.#keyOfReferrer(entry));
    if (objection) marks.add(entry.id, CUT);
    else this.kind = traits.name;
    return objection && skipped(objection);
  }

  /** What this run learnt of the URL before it was interrupted. */
  #recorded({ id, lane }: Entry): Visit | undefined {
    const page = this.#tools.isResumed && lane !== LANE.retry ? this.#context.pages.get(id) : undefined;
    const isDone = page && page.outcome !== 'failed' && (page.checkedAt ?? 0) >= this.#context.startedAt;
    return isDone ? page : undefined;
  }

  /** Undefined if the URL is to be tried again later. */
  async #visit({ entry, previous }: Turn): Promise<Visit | undefined> {
    const { outage, retries, trials, visitor } = this.#tools;
    const cookies = this.#context.client.user.cookieNames.size;
    const isCapped =
      entry.attempt === 0 && ++this.#fetched > (this.#context.options.maxPages ?? Number.POSITIVE_INFINITY);
    if (isCapped) return unreached(previous, '--max-pages');
    const visit: Tried = this.#recorded(entry) ?? (await this.#fetch(entry, previous));
    if (visit === previous || visit.checkedAt === null) return visit;
    await outage.note((visit.attempts ?? 1) > 1);
    if (retries.wants(entry, visit, cookies)) return undefined;
    if (visit.outcome === 'redirect') {
      // A redirect that only adds a session id is no redirect: the page behind it is this URL's.
      const reply = await trials.behindRedirect(entry.key, this.#context.urls.keyOf(visit.target as number));
      return reply ? visitor.visit(entry.key, previous, false, reply) : visit;
    }
    const isNewPage =
      visit.content?.kind === 'page' && visit.outcome === 'ok' && (!previous?.content || previous.served.untried);
    return isNewPage && trials.hasSuspects(entry.key) ? trials.withoutSession(entry, visit, this.#tools.given) : visit;
  }

  async #fetch({ key, attempt }: Entry, previous: Page | undefined): Promise<Tried> {
    const { budget } = this.#context;
    const { given, visitor } = this.#tools;
    const reply = given.get(key);
    if (reply) given.delete(key);
    else if (budget?.aborted) return unreached(previous);
    try {
      return await visitor.visit(key, previous, attempt > 0, reply);
    } catch (error) {
      if (budget?.aborted && error === budget.reason) return unreached(previous);
      throw error;
    }
  }

  /** Whether the page has content of its own. */
  async #observe({ entry, previous, traits }: Turn, visit: Tried): Promise<boolean> {
    const { actions, yields, prospects, excerpts } = this.#tools;
    if (visit.outcome === 'skipped' || visit === previous) return previous?.yielded ?? false;
    if (traits) actions.observe(entry, traits.name, visit);
    if (visit.reply && visit.content && previous?.content && visit.content !== previous.content)
      await excerpts.note(entry, visit.reply, previous.content, visit.content);
    if (!traits && (visit.outcome !== 'ok' || Yields.isAsBefore(visit, previous))) return previous?.yielded ?? false;
    return yields.observe(entry, traits ?? prospects.traitsOf(entry), visit, () => this.#keyOfReferrer(entry));
  }

  #record({ entry, previous }: Turn, visit: Visit, yielded: boolean): Page {
    const page = pageOf(this.#context, entry, visit, previous, yielded);
    this.#context.pages.put(page);
    return page;
  }

  #follow({ previous }: Turn, page: Page): void {
    const { menus, queue } = this.#tools;
    if (page.yielded) this.#context.marks.add(page.id, YIELDED);
    if (page.yielded && previous?.yielded === false) queue.wake(page);
    const { searchFields } = this.#context.model;
    for (const name of page.content?.declared.searchFields ?? []) if (searchFields.size < 1_000) searchFields.add(name);
    if (page.content) menus.note(page.key, page.content);
    queue.follow(page);
  }

  #keyOfReferrer({ referrer }: Pick<Entry, 'referrer'>): string {
    if (referrer === null) return '';
    if (this.#from.id !== referrer) this.#from = { id: referrer, key: this.#context.urls.keyOf(referrer) };
    return this.#from.key;
  }
}
