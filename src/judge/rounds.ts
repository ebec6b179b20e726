import type { Reader } from '../extract/read.js';
import type { Page } from '../model.js';
import { absent } from '../rules/page-state.js';
import { Table } from '../rules/table.js';
import { Comparisons } from '../store/comparisons.js';
import { Inventory } from '../store/inventory.js';
import { settleCanonicals } from './canonicals.js';
import type { Context } from './context.js';
import { Allowance, type Decision } from './fetch/allowance.js';
import { EndlessKinds } from './fetch/endless.js';
import { RETURNS } from './fetch/gate.js';
import { ROUND_REASONS } from './fetch/rotation.js';
import { Tally } from './fetch/tally.js';
import { settleList } from './list/settle.js';
import type { Probe } from './probe.js';
import { Boilerplate } from './site/boilerplate.js';
import { rereader } from './site/rereads.js';
import { type Kind, Survey } from './site/survey.js';
import { soft404Judge } from './soft-404/settle.js';
import { FETCH } from './thresholds.js';
import { settleErrorRedirects } from './walls/error-redirects.js';
import { settleSharedErrors } from './walls/shared-errors.js';

const COMMANDS = 'its link is labelled as an action';

/**
 * Judges a walk each time that its queue runs empty: decides afresh what is listed, from all that is recorded, and then
 * what the next round requests. Nothing that it decides depends on the order in which replies came.
 */
export class Rounds {
  readonly allowance: Allowance;
  readonly #context: Context;
  readonly #reread: ReturnType<typeof rereader>;
  readonly #settleSoft404s: ReturnType<typeof soft404Judge>;
  readonly #endless: EndlessKinds;
  /** Only the last round's are true. */
  #warnings: string[] = [];

  constructor(context: Context, probe: Probe, reader: Reader) {
    this.#context = context;
    this.allowance = new Allowance(context);
    this.#reread = rereader(context, probe);
    this.#settleSoft404s = soft404Judge(context, probe, reader);
    this.#endless = new EndlessKinds(context, probe);
  }

  async #list(): Promise<[Survey, Boilerplate]> {
    const context = this.#context;
    const { db, pages, urls, facts, model } = context;
    new Inventory(db, pages.run).reopen(ROUND_REASONS);
    settleErrorRedirects(context);
    this.#warnings = settleCanonicals(context);
    const [home, survey] = [pages.get(urls.idOf(facts.home))?.content, new Survey(context)];
    if (home) model.learnClocks(home, () => survey.sample.flatMap((id) => pages.get(id)?.content ?? []));
    await this.#reread(survey);
    const boilerplate = new Boilerplate(survey);
    settleList(context, survey, boilerplate, this.#endless);
    return [survey, boilerplate];
  }

  /** The ids to request next. If there are none, every URL has its verdict. */
  async next(): Promise<number[]> {
    const context = this.#context;
    const comparisons = new Comparisons(context.db, context.pages.run, context.before?.run);
    let [survey, boilerplate] = await this.#list();
    const hasErrors = await this.#settleSoft404s(comparisons, survey);
    const hasFailures = context.hasPublished && comparisons.hasNews() && settleSharedErrors(context, comparisons);
    if (hasErrors || hasFailures) [survey, boilerplate] = await this.#list();
    const due = this.#stale(survey);
    if (due.length === 0 && !context.marks.waiting.isEmpty()) {
      const seen = new Table();
      const tally = new Tally(context, survey, (id) => !this.#endless.isMadeUp(id, survey, boilerplate, seen));
      if (await this.#findEndless(survey, tally)) return this.next();
      const refused: [number, Decision][] = [];
      const stillAs = comparisons.hasNewPage() ? undefined : context.before;
      for (const [id, decision] of this.allowance.plan(survey, tally, this.#endless.names, stillAs))
        if (decision === 'request') due.push(id);
        else if (due.length === 0) refused.push([id, decision]);
      if (due.length === 0) this.#conclude(survey, tally, refused);
    }
    if (due.length === 0) for (const message of this.#warnings) context.warn(message);
    return due.sort((one, other) => one - other);
  }

  /** The URLs that kept last night's answer, whose verdict has lost its reason or whose kind has come to life. */
  #stale(survey: Survey): number[] {
    const { marks } = this.#context;
    const alive = new Set([...marks.sampled].filter((id) => survey.listed.has(id)).map(survey.kindOf));
    const isStale = (id: number): boolean => survey.listed.has(id) || alive.has(survey.kindOf(id));
    return [...marks.resting].filter((id) => survey.requested.has(id) && isStale(id));
  }

  async #findEndless(survey: Survey, { scores }: Tally): Promise<boolean> {
    let hasNews = false;
    for (const { chain, requested, pages } of scores.values()) {
      const from = chain && requested >= FETCH.sample && pages > 0 && survey.shown(survey.referrers[chain] as number);
      if (from && (await this.#endless.ask(from, this.#context.urls.keyOf(chain), requested))) hasNews = true;
    }
    return hasNews;
  }

  /** Gives its reason to each URL that was not requested. */
  #conclude(survey: Survey, tally: Tally, decisions: [number, Decision][]): void {
    const { pages, marks, admission, urls } = this.#context;
    const [controls, cut] = [new Set<Kind>(), new Set<Kind>()];
    for (const [id, decision] of decisions) {
      const kind = survey.kindOf(id) as Kind;
      const isHuge = (tally.scores.get(kind)?.requested ?? 0) >= FETCH.mostOfKind;
      if (decision === 'trap' && (isHuge || this.#endless.madeUp.get(kind.name))) cut.add(kind);
      if (decision === 'action' && !marks.doubtful.has(id)) controls.add(kind);
      if (decision === 'action' && tally.named.has(id))
        pages.put({ ...(pages.get(id) as Page), served: { isNamed: true } });
      const evidence = () => (marks.doubtful.has(id) ? (admission.refusal(urls.keyOf(id))?.[1] ?? COMMANDS) : RETURNS);
      pages.judge(id, decision as Exclude<Decision, 'request'>, decision === 'action' ? evidence() : kind.name);
    }
    // The tries that showed a kind to be an action are not repeated on later nights.
    for (const id of [...survey.bounces].filter((own) => controls.has(survey.kindOf(own) as Kind)))
      pages.put({ ...(pages.get(id) as Page), ...absent('skipped', 'action', undefined, { detail: RETURNS }) });
    for (const { name } of controls)
      this.#warnings.push(
        `The links like ${name} only redirect back to the page that carries them, so they are taken for an action and not requested. If some are pages, use --allow.`,
      );
    for (const { name } of cut)
      if (survey.kinds.get(name)?.sample.some((id) => survey.listed.has(id)))
        this.#warnings.push(
          `The URLs like ${name} were cut, since the server has a page for any such address. If they are real and have an end, use --allow; if not, --exclude.`,
        );
  }
}
