import type { Context } from '../judge/context.js';
import { UrlKinds } from '../judge/site/kinds.js';
import { PAST_A_FORM } from '../judge/walls/forms.js';
import { shellWord } from '../output/report/wording.js';
import { enginesRefusing } from '../rules/directives.js';
import { isLargeLoss, isSuddenGrowth, mainReasons } from '../rules/guard.js';
import { parseRobots } from '../rules/robots.js';
import { publicUrl } from '../rules/scope.js';
import { Alarms, type Cause } from '../store/alarms.js';
import { Growth } from '../store/growth.js';
import { closedListed, countListed, listedKeys } from '../store/listed.js';
import type { Tally } from '../store/tally.js';
import { plural } from '../wording.js';

/** Warnings about a sitemap that is right by the rules, and still not what its owner expects. */

const AGENTS = ['*', 'Googlebot', 'Bingbot'];

/** Counts by subject, each with its first example. */
class Findings extends Map<string, { count: number; example: string }> {
  add(subject: string, example: string): void {
    const found = this.get(subject) ?? { count: 0, example };
    found.count++;
    this.set(subject, found);
  }
}

/** Warns, and has the site need a look until a later crawl gives no message for this cause. A dry run only warns. */
export function alarm({ db, options, warn }: Context, cause: Cause, message: string | undefined): void {
  if (message !== undefined) warn(message);
  if (!options.dryRun) new Alarms(db).set(cause, message);
}

/** Listed URLs that are closed to a search engine in one way. */
interface Closure {
  count: number;
  hasHome: boolean;
  message: string;
}

function closedByRobots({ db, pages, facts, site, admission, options }: Context): Closure[] {
  // A staging site's robots.txt is not the one that search engines will read.
  if (options.publicUrl !== undefined || !/crawlmap|googlebot|bingbot/i.test(facts.robots)) return [];
  const others = AGENTS.map((agent) => ({ agent, robots: parseRobots(facts.robots, agent) })).filter(
    ({ robots }) => JSON.stringify(robots.rules) !== JSON.stringify(admission.robots.rules),
  );
  const found = new Findings();
  let atHome: string | undefined;
  for (const key of others.length > 0 ? listedKeys(db, pages.run) : []) {
    const closed = others.filter(({ robots }) => robots.blockedBy(key) !== undefined);
    const [first] = closed;
    if (!first) continue;
    const agents = closed.map(({ agent }) => `"${agent}"`).join(', ');
    found.add(agents, `${publicUrl(site, key)} (${first.robots.blockedBy(key)})`);
    if (key === facts.home) atHome = agents;
  }
  return [...found].map(([agents, { count, example }]) => ({
    // A site that names both engines and shuts out all others has closed nothing to them.
    count: agents === '"*"' ? 0 : count,
    hasHome: agents === atHome && agents !== '"*"',
    message: `robots.txt closes ${plural(count, 'listed URL')} to ${agents}, such as ${example}. If that is meant, leave them out: repeat that line in the group that crawlmap reads, or use --exclude.`,
  }));
}

function closedByDirectives({ db, pages, facts, site }: Context): Closure[] {
  const found = new Findings();
  const atHome = new Set<string>();
  for (const [key, declared] of closedListed(db, pages.run))
    for (const engine of enginesRefusing(declared, Date.now())) {
      found.add(engine, publicUrl(site, key));
      if (key === facts.home) atHome.add(engine);
    }
  return [...found].map(([engine, { count, example }]) => ({
    count,
    hasHome: atHome.has(engine),
    message: `${engine} alone is told not to index ${plural(count, 'listed URL')}, such as ${example}. If that is meant, leave them out: say noindex to all robots, or use --unlisted.`,
  }));
}

function noindexHome({ pages, urls, facts, admission }: Context): string | undefined {
  const home = pages.get(urls.idOf(facts.home));
  if (home?.reason !== 'noindex' || admission.unlisted(facts.home)) return undefined;
  return `The homepage says noindex (${home.detail}), so search engines will drop it. If that is meant, give --unlisted ${shellWord(`${facts.home}$`)}.`;
}

/**
 * Warns of pages that are closed to search engines. A few may be the owner's choice. The homepage, or as many as the
 * guard would not let go, are an alarm.
 */
export function warnOfClosedPages(context: Context): void {
  const { db, pages, urls, facts, warn } = context;
  // A homepage that did not answer tonight has not shown whether it still says noindex.
  if (pages.get(urls.idOf(facts.home))?.outcome === 'ok') alarm(context, 'noindex', noindexHome(context));
  const closures = [...closedByRobots(context), ...closedByDirectives(context)];
  const listed = closures.length > 0 ? countListed(db, pages.run) : 0;
  const grave = closures.filter(({ count, hasHome }) => hasHome || isLargeLoss(count, listed));
  alarm(context, 'closed', grave.map(({ message }) => message).join(' ') || undefined);
  for (const closure of closures) if (!grave.includes(closure)) warn(closure.message);
}

/** A site that lets a visitor see no more than this many pages has shown only its door. */
const DOOR_PAGES = 2;
const FEWEST_REFUSED = 5;
const REFUSALS = /^(?:202|40[13569]|429|451|503|redirect|soft 404|error page|empty page)$/;

/** Warns of a wall that no request can prove, since no page behind it was ever good. */
export function warnOfGate({ client, pages, urls, facts, warn }: Context, { listed, leftOut }: Tally): void {
  if (listed > DOOR_PAGES || client.walled.aborted) return;
  if (pages.get(urls.idOf(facts.home))?.served.isForm) {
    warn(
      `The homepage is little more than a form, such as one for consent or age, and no links lead past it. ${PAST_A_FORM}`,
    );
    return;
  }
  const refused = (Object.entries(leftOut) as [string, number][]).filter(([reason]) => REFUSALS.test(reason));
  if (refused.reduce((sum, [, count]) => sum + count, 0) < FEWEST_REFUSED) return;
  warn(
    `Only ${plural(listed, 'page')} could be listed, and the links lead to refusals or to the same page (${mainReasons(refused)}). If a firewall or a bot check blocks crawlmap, let it through.`,
  );
}

const MOST_KINDS = 10_000;

/** Warns of a sudden growth, which may be a break-in's pages or a new trap, and gives its URLs. */
export function suddenGrowth(context: Context, { changes }: Tally, published: number): Growth | undefined {
  const { db, pages, before, hasPublished, site, warn } = context;
  if (!before || !hasPublished || !isSuddenGrowth(changes?.added.count ?? 0, published)) return undefined;
  const growth = Growth.of(db, pages.run, before.run);
  const added = growth?.count() ?? 0;
  if (!growth || !isSuddenGrowth(added, published)) return undefined;

  const kinds = new UrlKinds();
  for (const key of growth.keys()) kinds.learn(key);
  const found = new Findings();
  for (const key of growth.keys()) if (found.size < MOST_KINDS) found.add(kinds.nameOf(key), key);
  const largest = [...found].sort(([, one], [, other]) => other.count - one.count).slice(0, 3);
  const named = largest.map(([kind, { count, example }]) => `${kind}: ${count}, such as ${publicUrl(site, example)}`);
  warn(
    `The site has suddenly grown by ${plural(added, 'URL')}, from ${published} (${named.join('; ')}). If they are not ` +
      'yours, look for a break-in; if they are junk, use --exclude. They may go again within 30 days without --force.',
  );
  return growth;
}
