import type { Context } from '../judge/context.js';
import { gateOf } from '../judge/fetch/gate.js';
import { planRotation } from '../judge/fetch/rotation.js';
import type { Excerpts } from '../judge/lastmod/excerpts.js';
import type { Probe } from '../judge/probe.js';
import { Rounds } from '../judge/rounds.js';
import { sessionTrials } from '../judge/sessions/trials.js';
import type { Reply } from '../net/reply.js';
import { GUESSED } from '../rules/phrases.js';
import { parseRobots } from '../rules/robots.js';
import { Batch, fitCache } from '../store/database.js';
import type { Entry } from '../store/frontier.js';
import type { Progress } from '../summary.js';
import type { Fetcher } from './fetcher.js';
import { Menus } from './menus.js';
import { OutageWatch } from './outage.js';
import { drain, type Pipeline } from './pipeline.js';
import { withinDepth } from './places.js';
import { PublicView } from './public-view.js';
import { Queue } from './queue.js';
import { Retries } from './retries.js';
import { fetchRobots } from './robots.js';
import { replySettings } from './stamp.js';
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

/** Visits under way, for each request in flight. With two, one is always waiting while another's reply is read. More keep two threads busy. */
const WIDTH = { narrow: 2, wide: 8 };

async function refreshRobots({ client, site, facts, admission }: Context): Promise<void> {
  const text = await fetchRobots(client, site.origin, facts.robots);
  if (typeof text !== 'string') return;
  facts.robots = text;
  admission.robots = parseRobots(text);
  client.throttle.setCrawlDelay(admission.robots.crawlDelaySeconds);
}

async function toolsFor(context: Context, plan: WalkPlan, rounds: Rounds, isComparable: boolean): Promise<Tools> {
  const { fetcher, probe, excerpts, given, isResumed } = plan;
  const visitor = new Visitor(context, fetcher, await PublicView.open(context, fetcher));
  const queue = new Queue(context);
  return {
    queue,
    visitor,
    excerpts,
    given,
    isResumed,
    isComparable,
    gate: gateOf(context, rounds.allowance),
    menus: new Menus(context),
    retries: new Retries(context, queue, visitor),
    outage: new OutageWatch(context),
    trials: sessionTrials(context, probe),
  };
}

function pipelineFor(context: Context, { fetcher, report }: WalkPlan, tools: Tools, batch: Batch): Pipeline {
  const { options, signal, stop, model } = context;
  let [done, robotsReadAt] = [0, Date.now()];
  return {
    stepper: new Stepper(context, tools),
    stop,
    isHurried: options.timeBudget !== undefined,
    width: () => options.concurrency * WIDTH[fetcher.reader.hasThreads ? 'wide' : 'narrow'],
    onStep({ entry, visit }) {
      signal.throwIfAborted();
      batch.tick();
      if (visit?.reason !== 'not read')
        report({
          done: ++done,
          queued: tools.queue.waiting,
          ...(done % 50 === 1 && { kind: model.kinds.nameOf(entry.key) }),
        });
      if (Date.now() - robotsReadAt < ROBOTS_LIFE_MS) return undefined;
      robotsReadAt = Date.now();
      return refreshRobots(context);
    },
  };
}

/** Visits what the site leads to and what is known, round by round, and leaves each URL in this run's pages with its verdict. */
export async function walk(context: Context, plan: WalkPlan): Promise<void> {
  const { facts, urls, pages, marks, sessions, options, client } = context;
  const { fetcher, probe, roots } = plan;
  const batch = new Batch(context.db);
  try {
    const settings = replySettings(options, client.user.headers);
    const isComparable = context.hasPublished && facts.model?.settings === settings;
    if (isComparable) planRotation(context);
    const rounds = new Rounds(context, probe, fetcher.reader);
    const tools = await toolsFor(context, plan, rounds, isComparable);
    const { queue, menus, retries, outage } = tools;
    const pipeline = pipelineFor(context, plan, tools, batch);

    queue.start(urls.idOf(facts.home), null, 0);
    for (const { id, referrer } of roots) queue.start(id, referrer);
    for (let due: (() => Entry | undefined) | undefined; ; ) {
      await drain(() => due?.() ?? queue.next(), pipeline);
      menus.follow(queue, fetcher.reader.resolver);
      due = await retries.round();
      if (due || queue.waiting > 0) continue;
      if (options.maxDepth !== undefined) for (const place of withinDepth(context)) queue.again(place.id, place);
      if (queue.waiting > 0) continue;
      if (!context.budget.aborted) await outage.confirmUp();
      for (const entry of queue.unfollowed()) pipeline.stepper.leave(entry);
      queue.release(await rounds.next());
      if (queue.waiting === 0) break;
    }
    for (const page of pages.each('guessed')) {
      const { guessed, ...served } = page.served;
      if (marks.clickable.has(page.id) && page.label & GUESSED)
        pages.put({ ...page, served, label: page.label & ~GUESSED });
    }
    facts.sessions = [...sessions.findings];
    facts.model = {
      since: Math.min(facts.model?.since ?? context.startedAt, context.startedAt),
      settings,
      allow: options.allow,
      volatile: [],
    };
    queue.frontier.clear();
    fitCache(context.db);
  } finally {
    batch.end();
  }
}
