import { MAX_REDIRECTS } from '../limits.js';
import type { Content, Page, Visit } from '../model.js';
import type { Reply } from '../net/reply.js';
import type { Refusal } from '../rules/admission.js';
import { widePattern } from '../rules/families.js';
import { HashIndex } from '../rules/hash.js';
import { absent } from '../rules/page-state.js';
import { inScope } from '../rules/scope.js';
import { ignoresToken } from '../rules/sessions.js';
import { haveSameLinks, isMirror } from '../rules/twins.js';
import { type Entry, LANE } from '../store/frontier.js';
import type { Context } from './context.js';
import type { ErrorPage } from './error-pages.js';
import type { Fetcher } from './fetcher.js';
import { STOPPED } from './marks.js';
import type { Menus } from './menus.js';
import type { OutageWatch } from './outage.js';
import type { Queue } from './queue.js';
import { pageOf, unreached } from './record.js';
import type { Retries } from './retries.js';
import type { TrapWatch } from './trap-watch.js';
import type { Tried, Visitor } from './visit.js';

export interface Crew {
  queue: Queue;
  fetcher: Fetcher;
  visitor: Visitor;
  traps: TrapWatch;
  menus: Menus;
  retries: Retries;
  outage: OutageWatch;
  /** What the site answers for a made-up path, if that is a 200. */
  errorPage: ErrorPage | undefined;
  /** Replies that came on the way to the homepage. */
  given: Map<string, Reply>;
  isResumed: boolean;
}

/** Takes one URL from the queue to its record. */
export class Stepper {
  readonly #context: Context;
  readonly #crew: Crew;
  /** The first page that was met with each text. */
  readonly #texts = new HashIndex();

  constructor(context: Context, crew: Crew) {
    this.#context = context;
    this.#crew = crew;
  }

  async step(entry: Entry): Promise<void> {
    const { queue, traps, menus, retries, outage } = this.#crew;
    const previous = this.#context.before?.get(entry.id);
    const cookies = this.#context.client.user.cookieNames.size;
    entry.credit = traps.creditOf(entry);

    let visit: Tried = this.#skip(entry, previous) ?? this.#recorded(entry) ?? (await this.#fetch(entry, previous));
    if (visit.checkedAt !== null && visit !== previous) await outage.note((visit.attempts ?? 1) > 1);
    if (retries.wants(entry, visit, cookies)) return;
    if (visit.outcome === 'ok' && !previous?.content) visit = (await this.#withoutSession(entry, visit)) ?? visit;

    const content = visit.outcome === 'ok' ? visit.content : null;
    const isDuplicate = content?.kind === 'page' && (await this.#isCopy(entry, content));
    const isFresh = content ? await traps.isFresh(entry, content, previous, isDuplicate) : (previous?.fresh ?? false);
    const page = pageOf(this.#context, entry, visit, previous, isFresh);
    this.#context.pages.put(page);
    if (content && this.#texts.get(content.textHash) === 0) this.#texts.set(content.textHash, entry.id);

    if (isDuplicate && entry.afterDuplicate) queue.marks.add(entry.id, STOPPED);
    else if (page.content) menus.note(entry.key, page.content);
    queue.follow(page, isDuplicate);
  }

  /** Records a URL that no followed link leads to. */
  hold(entry: Entry): void {
    const { admission, before, pages, site } = this.#context;
    const refusal = admission.refusal(entry.key);
    const own: Refusal =
      entry.lane === LANE.nofollow ? ['nofollow', null] : ['trap', widePattern(entry.key, site.folder)];
    const [reason, detail] = refusal && !inScope(site, entry.key) ? refusal : own;
    const previous = before?.get(entry.id);
    pages.put(pageOf(this.#context, entry, absent('skipped', reason, previous, { detail }), previous, false));
  }

  #skip(entry: Entry, previous: Page | undefined): Visit | undefined {
    const { admission, urls } = this.#context;
    const [reason, detail] = admission.refusal(entry.key) ?? [];
    if (reason) return absent('skipped', reason, previous, { detail });
    const plain = this.#context.sessions.strip(entry.key);
    if (plain !== entry.key) return absent('skipped', 'session id', previous, { target: urls.idOf(plain) });
    if (entry.hops > MAX_REDIRECTS)
      return absent('skipped', 'redirect', previous, { detail: `more than ${MAX_REDIRECTS} redirects led here` });
    const pattern = previous && previous.outcome !== 'skipped' ? undefined : this.#crew.traps.cutting(entry);
    return pattern === undefined ? undefined : absent('skipped', 'trap', previous, { detail: pattern });
  }

  /** What this run learnt of the URL before it was interrupted. */
  #recorded({ id, lane }: Entry): Visit | undefined {
    const page = this.#crew.isResumed && lane !== LANE.retry ? this.#context.pages.get(id) : undefined;
    const isDone = page && page.outcome !== 'failed' && (page.checkedAt ?? 0) >= this.#context.startedAt;
    return isDone ? page : undefined;
  }

  async #fetch({ key, attempt }: Entry, previous: Page | undefined): Promise<Tried> {
    const { budget } = this.#context;
    const { given, visitor } = this.#crew;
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

  /** If the page is the same without a token in its URL, that URL only stands for the one without. */
  async #withoutSession({ key }: Entry, { content, checkedAt }: Visit): Promise<Visit | undefined> {
    const { admission, urls, budget, sessions } = this.#context;
    const { fetcher } = this.#crew;
    if (content?.kind !== 'page') return undefined;
    for (const suspect of sessions.suspects(key)) {
      if (
        budget?.aborted ||
        admission.isAllowed(key) ||
        admission.refusal(suspect.without) ||
        admission.refusal(suspect.madeUp)
      )
        continue;
      const without = await fetcher.peek(suspect.without);
      const madeUp = without?.shapeHash === content.shapeHash ? await fetcher.peek(suspect.madeUp) : undefined;
      const isSession = without !== undefined && madeUp !== undefined && ignoresToken(content, without, madeUp);
      sessions.note(suspect, isSession);
      if (isSession)
        return absent('skipped', 'session id', undefined, {
          target: urls.idOf(sessions.strip(suspect.without)),
          checkedAt,
        });
    }
    return undefined;
  }

  /** Whether a page repeats one that was met before, or the site's error page, so that its links may lead in circles. */
  async #isCopy({ id, key }: Entry, content: Content): Promise<boolean> {
    const { admission, pages, urls, facts } = this.#context;
    const firstId = this.#texts.get(content.textHash);
    const { errorPage } = this.#crew;
    if ((firstId === 0 && !errorPage) || key === facts.home || admission.isAllowed(key)) return false;
    if (await errorPage?.matches(key, content)) return true;
    const first = firstId === id ? undefined : pages.get(firstId);
    if (!first?.content || isMirror(key, first.key)) return false;
    return haveSameLinks({ id, key, content }, { ...first, content: first.content }, (link) =>
      this.#context.sessions.strip(urls.keyOf(link)),
    );
  }
}
