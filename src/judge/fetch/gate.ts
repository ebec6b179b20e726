import { MAX_REDIRECTS } from '../../limits.js';
import type { Page } from '../../model.js';
import type { Entry } from '../../store/frontier.js';
import { actionIn } from '../actions/address.js';
import type { Refusal } from '../admission.js';
import type { Context } from '../context.js';
import { isMadeUp } from '../soft-404/decoys.js';
import type { Allowance } from './allowance.js';

const ASKS = 'its link asks for confirmation or names a method';
export const RETURNS = 'the links like it only redirect back to the page that carries them';

/** `rests` if last night's answer stands. A URL that waits for the next round is `not read` until then. */
export type Gate = (entry: Entry, previous: Page | undefined) => Refusal | 'rests' | undefined;

/** Says, when a URL's turn comes, why it is not requested now. */
export function gateOf({ admission, marks, options, budget }: Context, allowance: Allowance): Gate {
  return ({ id, key, hops, depth }, previous) => {
    const refusal = admission.refusal(key);
    if (refusal && !(refusal[0] === 'action' && actionIn(key)?.mayBeName)) return refusal;
    if (hops > MAX_REDIRECTS) return ['redirect', `more than ${MAX_REDIRECTS} redirects led here`];
    if ((depth ?? 0) > (options.maxDepth ?? Number.POSITIVE_INFINITY)) return ['not reached', '--max-depth'];
    if (admission.isAllowed(key)) return undefined;
    if (isMadeUp(key)) return ['soft 404', 'crawlmap made this address up'];
    const evidence = previous?.reason === 'action' ? previous.detail : null;
    if (marks.acts.has(id) || evidence === ASKS) {
      admission.shun(key);
      return ['action', ASKS];
    }
    if (marks.resting.has(id)) return 'rests';
    if (marks.released.has(id) || previous?.reason === null) return undefined;

    if (refusal) marks.doubtful.add(id);
    if (evidence === RETURNS) marks.bounced.add(id);
    if (!marks.doubtful.has(id) && !marks.bounced.has(id)) {
      const wasDue = previous !== undefined && (previous.outcome !== 'skipped' || previous.reason === 'not reached');
      if (wasDue || marks.wanted.has(id) || budget.aborted) return undefined;
      // What was passed over last night is weighed again once all that is known has been recorded.
      if (previous?.reason !== 'not read' && previous?.reason !== 'trap' && allowance.admits(key)) return undefined;
    }
    marks.waiting.add(id);
    return ['not read', null];
  };
}
