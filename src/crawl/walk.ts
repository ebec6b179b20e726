import type { Context } from '../judge/context.js';
import type { Reply } from '../net/reply.js';
import { parseRobots } from '../rules/robots.js';
import { Batch } from '../store/database.js';
import type { Entry } from '../store/frontier.js';
import type { Progress } from '../summary.js';
import type { ErrorPages } from './error-pages.js';
import type { Fetcher } from './fetcher.js';
import { Menus } from './menus.js';
import { OutageWatch } from './outage.js';
import { PublicView } from './public-view.js';
import { Queue } from './queue.js';
import { Retries } from './retries.js';
import { fetchRobots } from './robots.js';
import type { Root } from './start.js';
import { Stepper } from './step.js';
import { TrapWatch } from './trap-watch.js';
import { Visitor } from './visit.js';

export interface WalkPlan {
  fetcher: Fetcher;
  errorPages: ErrorPages;
  /** The replies on the way to the homepage. */
  given: Map<string, Reply>;
  roots: Root[];
  isResumed: boolean;
  report(progress: Pick<Progress, 'done' | 'queued'>): void;
}

/** RFC 9309 lets a crawler keep robots.txt this long. */
const ROBOTS_LIFE_MS = 24 * 3_600_000;
/** Steps that need no request never wait, and must still let signals and timers through. */
const STEPS_BETWEEN_BREATHS = 500;

/** Runs `step` on entries as they come, `width` at a time, until there is none and none is under way. */
function drain(
  next: () => Entry | undefined,
  step: (entry: Entry) => Promise<void>,
  width: number,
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
        while (open < width && !failure) {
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

/** Visits every URL that the site leads to and every URL that is known, and records each in this run's pages. */
export async function walk(
  context: Context,
  { fetcher, errorPages, given, roots, isResumed, report }: WalkPlan,
): Promise<void> {
  const { facts, urls, site, signal, sessions } = context;
  const publicView = await PublicView.open(context, fetcher);
  // If the homepage is as it was, the error page is asked for after the walk, and only if some page has changed.
  const errorPage =
    given.get(facts.home)?.status === 304 ? undefined : await errorPages.of({ kind: 'root', name: `${site.folder}*` });

  const batch = new Batch(context.db);
  try {
    const queue = new Queue(context);
    const visitor = new Visitor(context, fetcher, publicView);
    const traps = new TrapWatch(context, queue, fetcher);
    const [menus, retries, outage] = [new Menus(context), new Retries(context, queue), new OutageWatch(context)];
    const stepper = new Stepper(context, {
      queue,
      fetcher,
      visitor,
      traps,
      menus,
      retries,
      outage,
      errorPage,
      given,
      isResumed,
    });

    let done = 0;
    let robotsReadAt = Date.now();
    const step = async (entry: Entry): Promise<void> => {
      signal.throwIfAborted();
      await stepper.step(entry);
      batch.tick();
      report({ done: ++done, queued: queue.waiting });
      if (done % STEPS_BETWEEN_BREATHS === 0) await new Promise(setImmediate);
      if (Date.now() - robotsReadAt < ROBOTS_LIFE_MS) return;
      robotsReadAt = Date.now();
      await refreshRobots(context);
    };
    // Twice the requests in flight, so that one is always waiting while another's reply is being read.
    const run = (next: () => Entry | undefined): Promise<void> =>
      drain(next, step, context.options.concurrency * 2, context.stop);

    queue.start(urls.idOf(facts.home), null, 0);
    for (const { id, referrer } of roots) queue.start(id, referrer);
    for (let due: (() => Entry | undefined) | undefined; ; ) {
      await run(() => due?.() ?? queue.next());
      menus.follow(queue, fetcher.reader.resolver);
      due = await retries.round();
      if (!due && queue.waiting === 0 && !traps.release()) break;
    }
    if (!context.budget?.aborted) await outage.confirmUp();
    for (const entry of queue.held()) stepper.hold(entry);
    traps.close();
    facts.sessions = sessions.findings;
    queue.frontier.clear();
  } finally {
    batch.end();
  }
}
