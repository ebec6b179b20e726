import type { Refusal } from '../judge/admission.js';
import type { Context } from '../judge/context.js';
import { MAX_REDIRECTS } from '../limits.js';
import type { Content, Fingerprint, Page, Visit } from '../model.js';
import type { Reply } from '../net/reply.js';
import { topFolder } from '../rules/error-page.js';
import { widePattern } from '../rules/families.js';
import { HashIndex } from '../rules/hash.js';
import { absent } from '../rules/page-state.js';
import { inScope } from '../rules/scope.js';
import type { Suspect } from '../rules/sessions.js';
import { haveSameLinks, isMirror } from '../rules/twins.js';
import { type Entry, LANE } from '../store/frontier.js';
import { type ErrorPage, ErrorPages } from './error-pages.js';
import type { Fetcher } from './fetcher.js';
import { Loops } from './loops.js';
import { QUEUED, STOPPED } from './marks.js';
import type { Menus } from './menus.js';
import type { OutageWatch } from './outage.js';
import type { Queue } from './queue.js';
import { pageOf, unreached } from './record.js';
import type { Retries } from './retries.js';
import { SessionTrials } from './session-trials.js';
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

/** Replies that an experiment has brought wait for their URL's turn, up to this many. */
const MOST_GIVEN = 100;

/** Takes one URL from the queue to its record. */
export class Stepper {
  readonly #context: Context;
  readonly #crew: Crew;
  /** The first page that was met with each text, as far back as 6 MB hold. Duplicates are settled after the walk. */
  readonly #texts = new HashIndex(1 << 19);
  readonly #trials: SessionTrials;
  readonly #loops: Loops;
  readonly #errorPages: ErrorPages;
  /** The error pages that loops have led to. */
  readonly #folderErrors = new Map<string, ErrorPage>();
  /** The referrer that was last looked up, since its links come one after another. */
  #from = { id: 0, key: '' };

  constructor(context: Context, crew: Crew) {
    this.#context = context;
    this.#crew = crew;
    this.#trials = new SessionTrials(context, crew.fetcher);
    this.#errorPages = new ErrorPages(context, crew.fetcher);
    this.#loops = new Loops(context, crew.fetcher, crew.queue.marks, (key, page) => this.#isError(key, page));
  }

  async step(entry: Entry): Promise<void> {
    const { queue, traps, menus, retries, outage } = this.#crew;
    const previous = this.#context.before?.get(entry.id);
    const cookies = this.#context.client.user.cookieNames.size;
    entry.credit = traps.creditOf(entry);

    let visit: Tried = this.#skip(entry, previous) ?? this.#recorded(entry) ?? (await this.#fetch(entry, previous));
    if (visit.checkedAt !== null && visit !== previous) await outage.note((visit.attempts ?? 1) > 1);
    if (retries.wants(entry, visit, cookies)) return;
    if (visit.outcome === 'redirect' && visit !== previous)
      visit = (await this.#behindRedirect(entry, visit, previous)) ?? visit;
    if (visit.content?.kind === 'page' && visit.outcome === 'ok' && !previous?.content) {
      const suspects = this.#context.sessions.suspects(entry.key);
      if (suspects.length > 0) visit = (await this.#withoutSession(entry, visit, suspects)) ?? visit;
    }

    const content = visit.outcome === 'ok' ? visit.content : null;
    const from = content ? this.#keyOfReferrer(entry) : '';
    const isCopy = content?.kind === 'page' && (await this.#isCopy(entry, content, previous));
    const mayLoop = content?.kind === 'page' && isCopy !== 'twin' && this.#loops.isOffered(from, entry.key, content);
    const isRepeat = mayLoop && (await this.#isRepeat(entry, from, content, previous));
    const isDuplicate = isCopy !== false || isRepeat;
    const isFresh = content
      ? await traps.isFresh(entry, from, content, previous, isDuplicate)
      : (previous?.fresh ?? false);
    const page = pageOf(this.#context, entry, visit, previous, isFresh);
    if (isRepeat && page.reason === null)
      Object.assign(page, { reason: 'trap', detail: widePattern(entry.key, this.#context.site.folder) });
    this.#context.pages.put(page);
    if (content && !isRepeat && this.#texts.get(content.textHash) === 0) this.#texts.set(content.textHash, entry.id);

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

  #keyOfReferrer({ referrer }: Entry): string {
    if (referrer === null) return '';
    if (this.#from.id !== referrer) this.#from = { id: referrer, key: this.#context.urls.keyOf(referrer) };
    return this.#from.key;
  }

  /** If the page is the same without a token in its URL, that URL only stands for the one without. */
  async #withoutSession(entry: Entry, { content, checkedAt }: Visit, suspects: Suspect[]): Promise<Visit | undefined> {
    const [key, reply] = (await this.#trials.plainForm(entry, content as Content, suspects)) ?? [];
    if (key === undefined || !reply) return undefined;
    const { given, queue } = this.#crew;
    const target = this.#context.urls.idOf(key);
    const isItsReply = suspects.some(({ without }) => without === key);
    if (isItsReply && given.size < MOST_GIVEN && !queue.marks.has(target, QUEUED)) given.set(key, reply);
    return absent('skipped', 'session id', undefined, { target, checkedAt });
  }

  /** A redirect that only adds a session id is no redirect: the page behind it is this URL's. */
  async #behindRedirect({ key }: Entry, { target }: Visit, previous: Page | undefined): Promise<Visit | undefined> {
    const reply = await this.#trials.behindRedirect(key, this.#context.urls.keyOf(target as number));
    return reply && this.#crew.visitor.visit(key, previous, false, reply);
  }

  /** A page that is listed stays so, but is tried all the same, so that its repeats are known. */
  async #isRepeat(entry: Entry, from: string, content: Content, previous: Page | undefined): Promise<boolean> {
    const { admission, facts } = this.#context;
    if (entry.key === facts.home || admission.isAllowed(entry.key)) return false;
    if (previous?.reason === 'trap' && previous.content?.shapeHash === content.shapeHash) return true;
    return (await this.#loops.isRepeat(entry, from, content)) && previous?.reason !== null;
  }

  /** Whether a page is the error page of the site, or of its top folder. */
  async #isError(key: string, page: Fingerprint): Promise<boolean> {
    if (await this.#crew.errorPage?.matches(key, page)) return true;
    const name = `${topFolder(key, this.#context.site.folder)}*`;
    const errorPage = await this.#errorPages.of({ kind: 'folder', name });
    if (errorPage) this.#folderErrors.set(name, errorPage);
    return errorPage?.matches(key, page) ?? false;
  }

  /** Whether a page repeats one that was met before, or the site's error page, so that its links may lead in circles. */
  async #isCopy({ id, key }: Entry, content: Content, previous: Page | undefined): Promise<'twin' | 'error' | false> {
    const { admission, pages, urls, facts, site } = this.#context;
    // On a night when the homepage is unchanged, nobody has asked for the error page yet.
    const wasError = previous?.reason === 'soft 404' && previous.content?.shapeHash === content.shapeHash;
    if (wasError && !admission.isAllowed(key)) return 'error';
    const firstId = this.#texts.get(content.textHash);
    const own = this.#folderErrors.size > 0 && this.#folderErrors.get(`${topFolder(key, site.folder)}*`);
    const errorPage = own || this.#crew.errorPage;
    if ((firstId === 0 && !errorPage) || key === facts.home || admission.isAllowed(key)) return false;
    if (await errorPage?.matches(key, content)) return 'error';
    const first = firstId === id ? undefined : pages.get(firstId);
    if (!first?.content || isMirror(key, first.key)) return false;
    const keyOf = (link: number): string => this.#context.sessions.strip(urls.keyOf(link));
    return haveSameLinks({ id, key, content }, { ...first, content: first.content }, keyOf) && 'twin';
  }
}
