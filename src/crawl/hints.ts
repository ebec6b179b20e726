import type { Context } from '../judge/context.js';
import { publicUrl } from '../rules/scope.js';
import type { Comparisons } from '../store/comparisons.js';

/** One shell may be a map or a game. So many are how the site is built. */
const FEWEST_SHELLS = 3;

/** Warns where pages may have been lost without any fault of the site's. */
export function addHints(context: Context, comparisons: Comparisons): void {
  const { pages, urls, facts, options, budget, client, site, startedAt, warn } = context;
  const home = pages.get(urls.idOf(facts.home));
  const shells = options.render ? { count: 0, first: '' } : comparisons.shells();
  if (!options.render && home?.content?.declared.empty === 'shell') {
    warn('The homepage is an empty shell that scripts fill in, so its links cannot be seen. Run again with --render.');
  } else if (shells.count >= FEWEST_SHELLS) {
    warn(
      `${shells.count} pages, such as ${publicUrl(site, shells.first)}, are empty shells that scripts fill in, so they cannot be told apart and their links cannot be seen. Run again with --render.`,
    );
  }
  const hasHeldLinks = home?.content && home.content.followed < home.content.links.length;
  if (hasHeldLinks && comparisons.countListed(2) <= 1 && comparisons.countLeftOut('nofollow') > 0) {
    warn(
      "The homepage's links are marked nofollow, so it is the only page that is listed. Run again with --follow-nofollow, or with --render if a script adds the real links.",
    );
  }

  const beyondDepth = options.maxDepth === undefined ? 0 : comparisons.countLeftOut('not reached', '--max-depth');
  if (beyondDepth > 0)
    warn(`--max-depth ${options.maxDepth} was reached: ${beyondDepth} URLs lie deeper, and are not listed.`);
  const mayBeCut = budget.aborted || options.maxPages !== undefined;
  const unreached = mayBeCut ? comparisons.countUnreached(startedAt) : 0;
  if (unreached > 0 && !client.walled.aborted) {
    const cause = budget.aborted ? 'The time budget ran out' : `--max-pages ${options.maxPages} was reached`;
    warn(`${cause} with ${unreached} URLs unchecked. They keep their state, and come first next time.`);
  }
}
