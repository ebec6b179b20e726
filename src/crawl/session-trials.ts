import type { Context } from '../judge/context.js';
import type { Answer } from '../judge/probe.js';
import type { Content, Fingerprint, Reading } from '../model.js';
import type { Reply } from '../net/reply.js';
import { CLOCK, shapeAt } from '../rules/blocks.js';
import { differingPlaces } from '../rules/error-page.js';
import { attemptsFor } from '../rules/retry.js';
import { type Suspect, tokensIn } from '../rules/sessions.js';
import type { Entry } from '../store/frontier.js';
import type { Fetcher } from './fetcher.js';

/** A counter, a clock, a banner and a saying. Pages that differ in more places are different pages. */
const MOST_RESTLESS = 6;
/** One of three banners stays the same so often in a row once in 81 times. */
const REREADINGS = 4;
/** A shorter value is as likely a record's number. */
const SHORTEST_LONE_TOKEN = 12;

const tokensUnder = (name: string, keys: string[]): Suspect[] =>
  keys.flatMap(tokensIn).filter((token) => token.name === name);

/** Finds session ids under unknown names, by asking for a page without them. */
export class SessionTrials {
  readonly #context: Context;
  readonly #fetcher: Fetcher;

  constructor(context: Context, fetcher: Fetcher) {
    this.#context = context;
    this.#fetcher = fetcher;
  }

  /** The address that a page has without its session id, and its reply, if the page is the same there. */
  async plainForm(entry: Entry, content: Content, suspects: Suspect[]): Promise<[string, Reply] | undefined> {
    const { admission, budget, sessions } = this.#context;
    const { key } = entry;
    for (const suspect of suspects) {
      const { name, without, madeUp } = suspect;
      if (budget?.aborted || admission.refusal(without) || admission.refusal(madeUp)) continue;
      const own = this.#linksOf(content);
      if (!this.#mayTravel(entry, suspect, own)) {
        sessions.refute(suspect);
        continue;
      }
      const answer = await this.#open(without, key);
      // A failure decides nothing.
      if (!answer) continue;
      const { reading } = answer;
      if (reading && (await this.#isSame(key, content, without, reading))) {
        const values = new Set(tokensUnder(name, own).map(({ value }) => value));
        const isHandedOut = tokensUnder(name, reading.links.split('\n')).some(({ value }) => !values.has(value));
        // A script may show its first record when it is given no id, but seldom for a wrong one too.
        if (isHandedOut || sessions.isTrusted(name) || (await this.#showsSame(key, content, madeUp))) {
          sessions.confirm(suspect, content.shapeHash, isHandedOut && values.size > 0);
          return [sessions.strip(without), answer.reply];
        }
      }
      sessions.refute(suspect);
    }
    return undefined;
  }

  /** The page of a server that redirects each visitor to the same address with a new session id. */
  async behindRedirect(key: string, target: string): Promise<Reply | undefined> {
    const { sessions, budget } = this.#context;
    const suspect = sessions.suspects(target).find(({ without }) => without === key);
    if ((!suspect && target !== key) || budget?.aborted) return undefined;
    const answer = await this.#open(key, target);
    if (!answer?.reading) return undefined;
    if (suspect) {
      if (!(await this.#showsSame(key, answer.reading, target))) return undefined;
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
    if (value.length >= SHORTEST_LONE_TOKEN || sessions.isTrusted(name)) return true;
    const around = [...links, ...this.#linksOf(pages.get(referrer ?? 0)?.content)];
    return tokensUnder(name, around).some((token) => token.without !== without);
  }

  /** Asks for a key, and follows a redirect that adds a token other than the one in `known`. */
  async #open(key: string, known?: string): Promise<Answer | undefined> {
    let answer = await this.#fetcher.fetch(key);
    const target = 'fault' in answer ? undefined : answer.target;
    const addsToken = target && target !== known && tokensIn(target).some(({ without }) => without === key);
    if (addsToken && !this.#context.admission.refusal(target)) answer = await this.#fetcher.fetch(target);
    return 'fault' in answer || (answer.reply.status > 500 && attemptsFor(answer.reply.status) > 1)
      ? undefined
      : answer;
  }

  async #showsSame(key: string, page: Fingerprint, otherKey: string): Promise<boolean> {
    const other = this.#context.admission.refusal(otherKey) ? undefined : await this.#fetcher.peek(otherKey);
    return other !== undefined && (other.shapeHash === page.shapeHash || this.#isSame(key, page, otherKey, other));
  }

  /** Two pages are the same if they differ only in places that change from one request to the next. */
  async #isSame(key: string, page: Fingerprint, otherKey: string, other: Reading): Promise<boolean> {
    if (page.textHash === other.textHash) return true;
    const { blocks } = page;
    if (blocks.length !== other.blocks.length) return false;
    let places = [...differingPlaces(blocks, other.blocks)].filter((i) => !((blocks[i + 1] as number) & CLOCK));
    const inWords = (i: number): boolean => shapeAt(blocks, i) !== shapeAt(other.blocks, i);
    if (places.filter(inWords).length > MOST_RESTLESS) return false;
    // Words must change with the token in place, for a script may show a random record when it is given none.
    for (let i = 0; i < REREADINGS && places.some(inWords); i++) {
      const again = (await this.#open(key))?.reading?.blocks;
      if (again?.length === blocks.length) places = places.filter((place) => again[place] === blocks[place]);
    }
    if (places.length === 0 || places.some(inWords)) return places.length === 0;
    const again = (await this.#open(otherKey))?.reading?.blocks;
    return again?.length === blocks.length && places.every((place) => again[place] !== other.blocks[place]);
  }
}
