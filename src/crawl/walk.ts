import { LinkActions } from '../judge/actions/links.js';
import type { Context } from '../judge/context.js';
import type { Excerpts } from '../judge/lastmod/excerpts.js';
import { CLICKABLE } from '../judge/marks.js';
import type { Probe } from '../judge/probe.js';
import { SessionTrials } from '../judge/sessions/trials.js';
import { Prospects } from '../judge/traps/promise.js';
import { Yields } from '../judge/traps/yield.js';
import type { Reply } from '../net/reply.js';
import { haveComparableFingerprints } from '../rules/page-state.js';
import { GUESSED } from '../rules/phrases.js';
import { parseRobots } from '../rules/robots.js';
import { Batch, fitCache } from '../store/database.js';
import { type Entry, LANE } from '../store/frontier.js';
import type { Progress } from '../summary.js';
import type { Fetcher } from './fetcher.js';
import { Menus } from './menus.js';
import { OutageWatch } from './outage.js';
import { withinDepth } from './places.js';
import { PublicView } from './public-view.js';
import { Queue } from './queue.js';
import { Retries } from './retries.js';
import { fetchRobots } from './robots.js';
import type { Root } from './start.js';
import { Stepper, type Tools } from './step.js';
import { Visitor } from './visit.js';

export interface WalkPlan {
  fetcher: Fetcher;
  probe: Probe;
  excerpts: Excerpts;
  /** The replies on the way to the homepage. */
  given: Map<string, Reply>;
  roots: Root[];
  isResumed: boolean;
  report(progress: Pick<Progress, 'done' | 'queued' | 'kind'>): void;
}

/** RFC 9309 lets a crawler keep robots.txt this long. */
const ROBOTS_LIFE_MS = 24 * 3_600_000;
/** Steps that need no request never wait, and must still let signals and timers through. */
const STEPS_BETWEEN_BREATHS = 500;

/**
 * Steps under way, for each request in flight. With two, one is always waiting while another's reply is read. More keep
 * two threads busy, but commit requests before the replies are in that may spare them.
 */
const WINDOW = { narrow: 2, wide: 8 };

/** Runs `step` on entries as they come, `width` at a time, until there is none and none is under way. */
function drain(
  next: () => Entry | undefined,
  step: (entry: Entry) => Promise<void>,
  width: () => number,
  stop: () => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    let open = 0;
    let failure: { error: unknown } | undefined;
    const fail = (error: unknown): void => {
      failure ??= { error };
      stop();
    };
    const finish = (): void => {
      open--;
      fill();
    };
    function fill(): void {
      try {
        while (open < width() && !failure) {
          const entry = next();
          if (!entry) break;
          open++;
          step(entry).catch(fail).then(finish);
        }
      } catch (error) {
        fail(error);
      }
      if (open > 0) return;
      if (failure) reject(failure.error);
      else resolve();
    }
    fill();
  });
}

async function refreshRobots({ client, site, facts, admission }: Context): Promise<void> {
  const text = await fetchRobots(client, site.origin, facts.robots);
  if (typeof text !== 'string') return;
  facts.robots = text;
  admission.robots = parseRobots(text);
  client.throttle.setCrawlDelay(admission.robots.crawlDelaySeconds);
}

async function toolsFor(context: Context, { fetcher, probe, excerpts, given, isResumed }: WalkPlan): Promise<Tools> {
  const { before, urls, facts } = context;
  const visitor = new Visitor(context, fetcher, await PublicView.open(context, fetcher));
  const stamp = before?.get(urls.idOf(facts.home))?.content?.stamp;
  const actions = new LinkActions(context);
  const queue = new Queue(context, actions, stamp !== undefined && !haveComparableFingerprints(stamp, context.stamp));
  const prospects = new Prospects(context);
  return {
    queue,
    visitor,
    actions,
    prospects,
    excerpts,
    given,
    isResumed,
    menus: new Menus(context),
    retries: new Retries(context, queue, visitor),
    outage: new OutageWatch(context),
    yields: new Yields(context, prospects, probe, (page) => queue.wake(page)),
    trials: new SessionTrials(context, probe),
  };
}

/** Visits every URL that the site leads to and every URL that is known, and records each in this run's pages. */
export async function walk(context: Context, plan: WalkPlan): Promise<void> {
  const { facts, urls, pages, marks, signal, sessions, options } = context;
  const { fetcher, roots, report } = plan;
  const batch = new Batch(context.db);
  try {
    const tools = await toolsFor(context, plan);
    const { queue, menus, retries, outage, prospects } = tools;
    const stepper = new Stepper(context, tools);

    let done = 0;
    let robotsReadAt = Date.now();
    const step = async (entry: Entry): Promise<void> => {
      signal.throwIfAborted();
      await stepper.step(entry);
      batch.tick();
      report({ done: ++done, queued: queue.waiting, ...(stepper.kind && { kind: stepper.kind }) });
      if (done % STEPS_BETWEEN_BREATHS === 0) await new Promise(setImmediate);
      if (Date.now() - robotsReadAt < ROBOTS_LIFE_MS) return;
      robotsReadAt = Date.now();
      await refreshRobots(context);
    };
    const width = (): number => {
      const narrow = options.concurrency * WINDOW.narrow;
      const isWide = fetcher.reader.hasThreads && !context.model.hasRepeats;
      return isWide ? Math.max(narrow, Math.min(options.concurrency * WINDOW.wide, done / 4)) : narrow;
    };
    const run = (next: () => Entry | undefined): Promise<void> => drain(next, step, width, context.stop);

    queue.start(urls.idOf(facts.home), null, 0);
    for (const { id, referrer } of roots) queue.start(id, referrer);
    for (let due: (() => Entry | undefined) | undefined; ; ) {
      await run(() => due?.() ?? queue.next());
      menus.follow(queue, fetcher.reader.resolver);
      due = await retries.round();
      if (due || queue.waiting > 0) continue;
      stepper.reconsider();
      if (options.maxDepth !== undefined) for (const place of withinDepth(context)) queue.again(place.id, place);
      if (queue.waiting === 0 && !queue.addLater()) break;
    }
    if (!context.budget?.aborted) await outage.confirmUp();
    for (const lane of [LANE.resting, LANE.nofollow]) for (const entry of queue.left(lane)) stepper.leave(entry);
    for (const page of pages.each('guessed')) {
      const { guessed, ...served } = page.served;
      if (marks.has(page.id, CLICKABLE) && page.label & GUESSED)
        pages.put({ ...page, served, label: page.label & ~GUESSED });
    }
    facts.sessions = sessions.findings;
    const { since = Number.POSITIVE_INFINITY, isSettled = false, traits = [] } = facts.model ?? {};
    facts.model = {
      since: Math.min(since, context.startedAt),
      isSettled: isSettled && !queue.isRelearning,
      traits: context.client.walled.aborted ? traits : prospects.learnt,
      volatile: [],
    };
    context.model.endWalk();
    queue.frontier.clear();
    fitCache(context.db);
  } finally {
    batch.end();
  }
}
