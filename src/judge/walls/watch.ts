import { publicUrl } from '../../rules/scope.js';
import { pathOf } from '../../rules/url.js';
import type { Context } from '../context.js';
import { WALLS } from '../thresholds.js';
import { areAlike, describe, redirectSign, type Sign } from './signs.js';

type WallContext = Pick<Context, 'client' | 'site' | 'before' | 'urls' | 'budget' | 'warn'>;

type Seen = Sign & { key: string };
/** Asks for a key afresh. Undefined if no reply says anything. */
export type Look = (key: string) => Promise<Sign | undefined>;

/** Visits that are remembered, to be made again if they met a wall. Far more than can pass unchecked. */
const MOST_SEEN = 1_000;

export const BEHIND_A_WALL =
  "The pages behind it keep their state, and come first next time. Let crawlmap's User-Agent or address through, or set a Crawl-delay in robots.txt.";

/** What a firewall answers. It may let some requests through, so these count even when they are not in a row. */
const isRefusal = ({ fault = '', isPutOff = false }: Sign): boolean =>
  isPutOff || /^(?:202|4(?!04|08|10|29)\d\d)$/.test(fault);
const isPage = ({ shapeHash }: Sign): boolean => shapeHash !== undefined;

/**
 * Tells a wall (a ban, a captcha) from pages that fail: it shows when pages that were good in this run now answer as
 * the others do. A wall that stands ends the requests of the run.
 */
export class WallWatch {
  /** Counts the walls that were met. */
  round = 0;
  /** A promise to wait for while the site is in doubt. */
  pending: Promise<void> | undefined;
  readonly #context: WallContext;
  readonly #look: Look;
  readonly #signal: AbortSignal;
  #seen: Seen[] = [];
  /** The first pages of the run, for when all that are remembered look alike. */
  readonly #earliest: Seen[] = [];
  /** Titles that many pages had while the site was open. */
  readonly #usualTitles = new Set<string>();
  #owed: string[] = [];
  #streak = 0;
  #refusals = 0;
  readonly #doubt: Record<'streak' | 'refusals', number> = { streak: WALLS.firstDoubt, refusals: WALLS.firstDoubt };
  #wall: Sign | undefined;

  /** `signal` ends its waits. */
  constructor(context: WallContext, look: Look, signal: AbortSignal) {
    this.#signal = signal;
    this.#context = context;
    this.#look = look;
  }

  /** Whether a visit that began in `round` met a wall, so that its result says nothing about its page. */
  hides(sign: Sign, round: number): boolean {
    return round !== this.round && this.#wall !== undefined && areAlike(sign, this.#wall);
  }

  note(key: string, sign: Sign): void {
    const last = this.#seen.at(-1);
    // The page that redirects lead to, which the walk may take between them, does not end their run.
    if (last?.fault !== undefined && areAlike(last, redirectSign(pathOf(key)))) return;
    const seen = { key, ...sign };
    if (this.#seen.push(seen) >= MOST_SEEN * 2) this.#seen = this.#seen.slice(MOST_SEEN);
    if (this.#earliest.length < 2 && isPage(sign)) this.#earliest.push(seen);
    this.#streak = last && areAlike(last, sign) ? this.#streak + 1 : 1;
    if (isRefusal(sign) && ++this.#refusals >= this.#doubt.refusals) this.#start(seen, 'refusals');
    else if (this.#streak >= this.#doubt.streak) this.#start(seen, 'streak');
  }

  /** Call it when the queue is empty. Gives the keys whose recorded visits met a wall. */
  async owed(): Promise<string[]> {
    const last = this.#seen.at(-1);
    if (last && this.#streak > 0 && this.#mayEndInWall(last)) this.#start(last, 'streak');
    // The last few refusals of a firewall or a rate limit that has shown itself.
    const refused = this.#refusals > 0 ? this.#seen.findLast(isRefusal) : undefined;
    if (refused && (refused.isPutOff || this.round > 0)) this.#start(refused, 'refusals');
    await this.pending;
    return this.#owed.splice(0);
  }

  /** Too few visits were left for the usual test. A dead link or a redirect at the end of a walk is nothing unusual. */
  #mayEndInWall(last: Seen): boolean {
    if (this.#streak >= WALLS.firstDoubt || isRefusal(last) || last.fault === '429') return true;
    if (this.#wall && areAlike(last, this.#wall)) return true;
    const { before, urls } = this.#context;
    const old = before?.get(urls.idOf(last.key));
    if (!isPage(last)) return last.fault !== undefined && old?.reason === null;
    const isRetitled = old?.content ? (old.content.title ?? '') !== last.title : false;
    return isRetitled || (this.#streak > 1 && this.#seen.at(-2)?.shapeHash === last.shapeHash);
  }

  #start(suspect: Seen, count: 'streak' | 'refusals'): void {
    if (this.pending || this.#context.budget.aborted) return;
    this.pending = this.#examine(suspect)
      .then((isWall) => {
        if (isWall) return;
        this.#doubt[count] = Math.min(this.#doubt[count] * 2, WALLS.lastDoubt);
        if (suspect.title !== undefined && this.#usualTitles.size < MOST_SEEN) this.#usualTitles.add(suspect.title);
      })
      .catch((error) => {
        if (error !== this.#context.budget.reason) throw error;
      })
      .finally(() => {
        this.#streak = this.#refusals = 0;
        this.pending = undefined;
      });
  }

  /** The latest two pages that were not like the suspect. One alone may be a page that can be had only once. */
  #controlsFor(suspect: Sign): string[] {
    const controls = [...this.#earliest, ...this.#seen].filter((seen) => isPage(seen) && !areAlike(seen, suspect));
    return [...new Set(controls.map(({ key }) => key))].slice(-2).reverse();
  }

  /** What a wall would look like, if the suspect met one. Where good pages share its title, only a repeated text shows it. */
  #wallLike({ key: _, ...sign }: Seen): Sign | undefined {
    const { title, ...untitled } = sign;
    if (title === undefined || (!this.#usualTitles.has(title) && this.#controlsFor(sign).length > 0)) return sign;
    return this.#seen.filter((seen) => areAlike(seen, untitled)).length > 1 ? untitled : undefined;
  }

  /** A refused page that now answers has met a wall that comes and goes. */
  async #hasRelented(key: string, refusal: Sign): Promise<boolean> {
    if (!isRefusal(refusal)) return false;
    await this.#context.client.wait(WALLS.breathMs, this.#signal);
    const sign = await this.#look(key);
    return sign !== undefined && sign.fault === undefined;
  }

  async #examine(suspect: Seen): Promise<boolean> {
    const { client, site, warn } = this.#context;
    const wall = this.#wallLike(suspect);
    const [control, second] = wall ? this.#controlsFor(wall) : [];
    if (!wall || control === undefined) return false;
    const meets = async (key: string): Promise<boolean> => areAlike((await this.#look(key)) ?? { fault: '' }, wall);
    const isUp = (await meets(control)) && (second === undefined || (await meets(second)));
    if (!isUp && !(await this.#hasRelented(suspect.key, wall))) return false;

    client.throttle.slowDown();
    let stands = isUp;
    for (let i = 0; stands && i < WALLS.waitsMs.length; i++) {
      await client.wait(WALLS.waitsMs[i] as number, this.#signal);
      // A ban may go on to drop the connection.
      stands = areAlike((await this.#look(control)) ?? wall, wall);
    }
    if (!stands) client.throttle.renewPatience();
    this.#wall = wall;
    this.round++;
    this.#owed.push(...new Set(this.#seen.filter((seen) => areAlike(seen, wall)).map((seen) => seen.key)));
    this.#seen = this.#seen.filter((seen) => !areAlike(seen, wall));
    if (!stands && this.round < WALLS.mostWalls) return true;
    warn(
      `A wall, such as a ban or a bot check, blocked the crawl after ${client.throttle.requests} requests: pages that had ` +
        `answered, such as ${publicUrl(site, control)}, now give ${describe(wall)}. ${BEHIND_A_WALL}`,
    );
    client.giveUp();
    return true;
  }
}
