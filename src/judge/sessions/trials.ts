import type { Content, Fingerprint, Reading, Visit } from '../../model.js';
import type { Reply } from '../../net/reply.js';
import { CLOCK, shapeAt } from '../../rules/blocks.js';
import { absent } from '../../rules/page-state.js';
import { pathOf } from '../../rules/url.js';
import type { Entry } from '../../store/frontier.js';
import type { Context } from '../context.js';
import { QUEUED } from '../marks.js';
import type { Finding, Probe } from '../probe.js';
import { differingPlaces } from '../soft-404/decoys.js';
import { SESSIONS } from '../thresholds.js';
import { type Suspect, tokensIn } from './tokens.js';

type TrialContext = Pick<Context, 'sessions' | 'admission' | 'pages' | 'urls' | 'marks' | 'budget'>;

/** Replies that an experiment has brought wait for their URL's turn, up to this many. */
const MOST_GIVEN = 100;

const readingOf = (finding: Finding): Reading | undefined => (finding.is === 'page' ? finding.reading : undefined);

const tokensUnder = (name: string, keys: string[]): Suspect[] =>
  keys.flatMap(tokensIn).filter((token) => token.name === name);

/** Finds session ids under unknown names, by asking for a page without them. */
export class SessionTrials {
  readonly #context: TrialContext;
  readonly #probe: Probe;
  /** For each script: how many of its trials got no answer. */
  readonly #unknowns = new Map<string, number>();
  /** The text and the plain address of the last page that did without its token. Expired searches all show one notice. */
  #lastSame = '';

  constructor(context: TrialContext, probe: Probe) {
    this.#context = context;
    this.#probe = probe;
  }

  hasSuspects(key: string): boolean {
    return this.#context.sessions.suspects(key).length > 0;
  }

  /** If the page is the same without a token in its URL, that URL only stands for the one without, whose reply goes to `given`. */
  async withoutSession(entry: Entry, visit: Visit, given: Map<string, Reply>): Promise<Visit> {
    const { sessions, urls, marks } = this.#context;
    const plain = sessions.strip(entry.key);
    if (plain !== entry.key)
      return absent('skipped', 'session id', undefined, { target: urls.idOf(plain), checkedAt: visit.checkedAt });
    const suspects = sessions.suspects(entry.key);
    const found = await this.#plainForm(entry, visit.content as Content, suspects);
    if (found === 'unknown') return { ...visit, served: { ...visit.served, untried: true } };
    if (!found) return visit;
    const [key, reply] = found;
    const target = urls.idOf(key);
    const isItsReply = suspects.some(({ without }) => without === key);
    if (reply && isItsReply && given.size < MOST_GIVEN && !marks.has(target, QUEUED)) given.set(key, reply);
    return absent('skipped', 'session id', undefined, { target, checkedAt: visit.checkedAt });
  }

  /** The address that a page has without its session id, and its reply, if the page is the same there. */
  async #plainForm(
    entry: Entry,
    content: Content,
    suspects: Suspect[],
  ): Promise<[string, Reply | undefined] | 'unknown' | undefined> {
    const { admission, sessions } = this.#context;
    const { key } = entry;
    let isUnknown = false;
    for (const suspect of suspects) {
      const { name, without, madeUp } = suspect;
      if (!admission.mayProbe(without) || !admission.mayProbe(madeUp)) continue;
      if (this.#lastSame === `${content.textHash} ${without}`) return [sessions.strip(without), undefined];
      const own = this.#linksOf(content);
      if (!this.#mayTravel(entry, suspect, own)) {
        sessions.refute(suspect);
        continue;
      }
      const unknowns = this.#unknowns.get(pathOf(without)) ?? 0;
      const finding = unknowns < SESSIONS.mostUnknowns ? await this.#open(without, key) : undefined;
      if (!finding || finding.is === 'unknown') {
        this.#unknowns.set(pathOf(without), unknowns + 1);
        isUnknown = true;
        continue;
      }
      if (finding.is === 'page' && (await this.#isSame(key, content, without, finding.reading))) {
        const { reading } = finding;
        const values = new Set(tokensUnder(name, own).map(({ value }) => value));
        const isHandedOut = tokensUnder(name, reading.links.split('\n')).some(({ value }) => !values.has(value));
        // A script may show its first record when it is given no id, but seldom for a wrong one too.
        const isSession = isHandedOut || sessions.isTrusted(name) || (await this.#showsSame(key, content, madeUp));
        isUnknown ||= isSession === 'unknown';
        if (isSession === 'unknown') continue;
        if (isSession) {
          sessions.confirm(suspect, content.shapeHash, isHandedOut && values.size > 0);
          this.#lastSame = `${content.textHash} ${without}`;
          return [sessions.strip(without), finding.reply];
        }
      }
      sessions.refute(suspect);
    }
    return isUnknown ? 'unknown' : undefined;
  }

  /** The page of a server that redirects each visitor to the same address with a new session id. */
  async behindRedirect(key: string, target: string): Promise<Reply | undefined> {
    const { sessions, budget } = this.#context;
    const suspect = sessions.suspects(target).find(({ without }) => without === key);
    if ((!suspect && target !== key) || budget.aborted) return undefined;
    const answer = await this.#open(key, target);
    if (answer.is !== 'page') return undefined;
    if (suspect) {
      if ((await this.#showsSame(key, answer.reading, target)) !== true) return undefined;
      sessions.confirm(suspect, answer.reading.shapeHash, true);
    }
    return answer.reply;
  }

  #linksOf(content: Content | null | undefined): string[] {
    return Array.from(content?.links ?? [], (id) => this.#context.urls.keyOf(id));
  }

  /** A session id goes along to other pages, while a record's number belongs to its script. */
  #mayTravel({ referrer }: Entry, { name, value, without }: Suspect, links: string[]): boolean {
    const { sessions, pages } = this.#context;
    if (value.length >= SESSIONS.shortestLoneToken || sessions.isTrusted(name)) return true;
    const around = [...links, ...this.#linksOf(pages.get(referrer ?? 0)?.content)];
    return tokensUnder(name, around).some((token) => token.without !== without);
  }

  /** Asks for a key, and follows a redirect that adds a token other than the one in `known`. */
  async #open(key: string, known?: string): Promise<Finding> {
    const finding = await this.#probe.again(key);
    const target = finding.is === 'absent' ? finding.target : undefined;
    const addsToken = target && target !== known && tokensIn(target).some(({ without }) => without === key);
    return addsToken ? this.#probe.again(target) : finding;
  }

  async #showsSame(key: string, page: Fingerprint, otherKey: string): Promise<boolean | 'unknown'> {
    const finding = await this.#probe.again(otherKey);
    if (finding.is !== 'page') return finding.is === 'unknown' && 'unknown';
    return finding.reading.shapeHash === page.shapeHash || this.#isSame(key, page, otherKey, finding.reading);
  }

  /** Two pages are the same if they differ only in places that change from one request to the next. */
  async #isSame(key: string, page: Fingerprint, otherKey: string, other: Reading): Promise<boolean> {
    if (page.textHash === other.textHash) return true;
    const { blocks } = page;
    if (blocks.length !== other.blocks.length) return false;
    let places = [...differingPlaces(blocks, other.blocks)].filter((i) => !((blocks[i + 1] as number) & CLOCK));
    const inWords = (i: number): boolean => shapeAt(blocks, i) !== shapeAt(other.blocks, i);
    if (places.filter(inWords).length > SESSIONS.mostRestless) return false;
    // Words must change with the token in place, for a script may show a random record when it is given none.
    for (let i = 0; i < SESSIONS.rereadings && places.some(inWords); i++) {
      const again = readingOf(await this.#open(key))?.blocks;
      if (again?.length === blocks.length) places = places.filter((place) => again[place] === blocks[place]);
    }
    if (places.length === 0 || places.some(inWords)) return places.length === 0;
    const again = readingOf(await this.#open(otherKey))?.blocks;
    return again?.length === blocks.length && places.every((place) => again[place] !== other.blocks[place]);
  }
}
