import type { Reason } from '../../model.js';
import { listedKeys } from '../../store/listed.js';
import type { Pages } from '../../store/pages.js';
import { actionIn } from '../actions/address.js';
import type { Known } from '../context.js';
import { parametersOf, repeatsIn } from '../site/address.js';
import { type Kind, type Survey, scriptOf } from '../site/survey.js';
import { FETCH, LIST } from '../thresholds.js';
import type { Score, Tally } from './tally.js';

/** What becomes of a URL that waits: a request, or a reason why not. */
export type Decision = 'request' | Extract<Reason, 'not read' | 'trap' | 'action'>;

/** An address that can hold an id, and so may be an action's. */
const MAY_ACT = /[?\d]/;

const formOf = ({ name }: Kind): string => name.replace(/=[^&;]*$/, '=');

/** The kinds that lead to themselves, but for those that only add parameters to another such kind. */
function calendarsIn({ scores }: Tally): Set<Kind> {
  const plainest = new Map<string, string[][]>();
  const chains = [...scores].flatMap(([kind, { chain }]) => (chain === undefined ? [] : kind));
  chains.sort((one, other) => one.name.length - other.name.length || (one.name < other.name ? -1 : 1));
  const calendars = chains.filter(({ name }) => {
    const [pairs, others] = [parametersOf(name), plainest.get(scriptOf(name)) ?? []];
    if (others.some((theirs) => theirs.every((pair) => pairs.includes(pair)))) return false;
    return plainest.set(scriptOf(name), [...others, pairs]);
  });
  return new Set(calendars);
}

/**
 * Decides which links are worth a request. Between two rounds it knows what is listed, and goes through the links that
 * wait. Within a round it lets a new link through only as far as its kind has room left.
 */
export class Allowance {
  readonly #context: Known;
  readonly #rooms = new Map<string, { left: number; hasOwnRoom: boolean }>();
  /** For each form of address: how many of its URLs are listed or have a name. */
  readonly #names = new Map<string, number>();
  #calendars = new Set<Kind>();
  #room: number = FETCH.firstNight.fixed;
  /** What the listed pages earn that count for no kind. It keeps one trap from starving the rest of the site. */
  #reserve = 0;
  #strayRoom: number = FETCH.strays.site;
  /** New links of a later night have a budget of their own. */
  #freshRoom: number = FETCH.budget;

  constructor(context: Known) {
    const { options, db, before, model } = context;
    this.#context = context;
    // A run with a time budget may never get to its first round, so it trusts the kinds of last night's pages.
    for (const key of options.timeBudget && before ? listedKeys(db, before.run) : [])
      this.#rooms.set(model.kinds.nameOf(key), { left: FETCH.budget, hasOwnRoom: true });
  }

  /** Whether a link that was met in this round is requested without waiting for the next. */
  admits(key: string): boolean {
    if (this.#room <= 0 || repeatsIn(key) > 0) return false;
    const kind = this.#context.model.kinds.nameOf(key);
    const room = this.#rooms.get(kind) ?? { left: MAY_ACT.test(key) ? 0 : FETCH.strays.kind, hasOwnRoom: false };
    if (room.left <= 0 || (!room.hasOwnRoom && this.#strayRoom-- <= 0)) return false;
    this.#rooms.set(kind, room);
    room.left--;
    this.#room--;
    return true;
  }

  /**
   * Gives a decision for each URL that waits. Kinds take turns, those with more pages more often, and a hash picks within
   * each. `stillAs` is last night's run, while no page is new: past the budget, what it passed over stays so.
   */
  *plan(survey: Survey, tally: Tally, madeUp: Set<string>, stillAs?: Pages): Generator<[id: number, Decision]> {
    const [{ total }, { byLot }] = [tally, survey];
    let budget = FETCH.budget - (total.requested - total.pages - total.strays);
    this.#room = FETCH.firstNight.fixed + FETCH.firstNight.each * total.pages - total.requested;
    this.#reserve = Math.min(FETCH.strays.site, FETCH.firstNight.each * Math.max(0, total.listed - total.pages));
    this.#strayRoom = FETCH.strays.site - total.strays;
    this.#rooms.clear();
    this.#names.clear();
    const turns = new Float32Array(survey.size);
    const ids = [...tally.scores.values()].flatMap(({ waiting }) => waiting);
    this.#calendars = calendarsIn(tally);
    for (const [kind, score] of tally.scores) {
      const { requested, pages, strays, bounces, waiting } = score;
      const names = pages + waiting.filter((id) => tally.named.has(id)).length;
      this.#names.set(formOf(kind), (this.#names.get(formOf(kind)) ?? 0) + names);
      // For links that no listed page is known to carry. What a server makes up may be listed, so that goes in small steps.
      const earned = pages * FETCH.strays[madeUp.has(kind.name) ? 'forMadeUpPage' : 'forPage'];
      const tries = earned + (this.#calendars.has(kind) ? FETCH.chain : FETCH.strays.kind);
      // Until a kind has given another answer than a redirect back, only its trial is let through.
      const left = requested > bounces ? Math.min(tries - strays, FETCH.mostOfKind - requested) : 0;
      this.#rooms.set(kind.name, { left, hasOwnRoom: pages > 0 || this.#calendars.has(kind) });
      for (const [turn, id] of waiting.sort(byLot).entries()) turns[id] = (requested + turn) / (pages + 1);
    }
    const planned = new Map<Score, number>();
    const { sessions, urls, marks } = this.#context;
    for (const id of ids.sort((one, other) => (turns[one] as number) - (turns[other] as number) || byLot(one, other))) {
      const key = urls.keyOf(id);
      // A session id that is known by now is taken out without a request.
      if (!marks.doubtful.has(id) && sessions.strip(key) !== key) {
        yield [id, 'request'];
        continue;
      }
      const score = tally.scores.get(survey.kindOf(id) as Kind) as Score;
      const tries = score.requested + (planned.get(score) ?? 0);
      const was = budget <= 0 && !marks.fresh.has(id) && stillAs?.fateOf(id)?.reason;
      const decision =
        was === 'not read' || was === 'trap' ? was : this.#decide(id, key, tries, budget > 0, survey, tally);
      if (decision === 'request') {
        planned.set(score, tries + 1 - score.requested);
        // A name in a kind that has brought only pages earns its own request.
        if (!tally.named.has(id) || score.pages === 0 || score.pages < score.requested) this.#room--;
        budget -= Number(tally.endorsed.has(id));
      }
      yield [id, decision];
    }
  }

  #decide(id: number, key: string, tries: number, hasBudget: boolean, survey: Survey, tally: Tally): Decision {
    const kind = survey.kindOf(id) as Kind;
    const score = tally.scores.get(kind) as Score;
    const { marks, urls } = this.#context;
    const [isNamed, isEndorsed, isFaceted] = [tally.named.has(id), tally.endorsed.has(id), tally.faceted.has(id)];
    if (marks.doubtful.has(id) && !this.#isPage(id, key, kind, tally)) return 'action';
    const isOnTrial = score.requested <= score.bounces && !isNamed;
    if (isOnTrial && score.bounces >= FETCH.bounces) return 'action';
    const repeats = repeatsIn(key);
    const isGrowing = repeats > 0 && !isEndorsed && repeats > repeatsIn(urls.keyOf(survey.referrers[id] || id));
    if (isGrowing || repeats > FETCH.repeats || tries >= FETCH.mostOfKind) return 'trap';
    if (isOnTrial && tries >= FETCH.bounces && MAY_ACT.test(key)) return 'not read';
    if (isNamed && !isFaceted) return 'request';
    if (isEndorsed && marks.fresh.has(id) && this.#freshRoom-- > 0) return 'request';
    // The room that the site's pages earn goes to the kinds that bring pages, and to a first look at the others.
    const isBarren = tries >= FETCH.firstLook && score.pages * FETCH.firstNight.each < score.requested;
    // A calendar is walked for what its sheets link.
    const isOnSheet = this.#calendars.has(survey.kindOf(survey.referrers[id] as number) as Kind) && !isFaceted;
    const mayUseReserve = isEndorsed ? !isBarren && !isFaceted : isOnSheet;
    const earned = (FETCH.firstNight.each - 1) * tally.total.pages;
    const floor = mayUseReserve ? -this.#reserve : isBarren && !hasBudget ? earned : 0;
    if (this.#room <= floor) return 'not read';
    const isSampled = tries < FETCH.sample + FETCH.triesForEachPage * score.pages && !isFaceted;
    if (isEndorsed) return hasBudget || isSampled ? 'request' : 'not read';
    const room = this.#rooms.get(kind.name) as { left: number; hasOwnRoom: boolean };
    if (!isOnTrial && room.left-- <= 0) return score.chain === undefined ? 'not read' : 'trap';
    return room.hasOwnRoom || (isOnSheet && !isBarren) || this.#strayRoom-- > 0 ? 'request' : 'not read';
  }

  /** A label that is a verb is an action's, unless another link names the page, or its address picks no record. */
  #isPage(id: number, key: string, kind: Kind, tally: Tally): boolean {
    // So is a verb in an address, as in `?action=watch&id=12`, unless several such links have names of their own.
    if (actionIn(key)) return tally.named.has(id) && (this.#names.get(formOf(kind)) ?? 0) >= LIST.recurs;
    return tally.named.has(id) || !(key.includes('?') || (tally.commanded.has(id) && !/\.html?$/.test(key)));
  }
}
