import { MAX_REDIRECTS } from '../../limits.js';
import type { Page } from '../../model.js';
import type { Entry } from '../../store/frontier.js';
import { actionIn } from '../actions/address.js';
import type { Refusal } from '../admission.js';
import type { Context } from '../context.js';
import { ACTS, BOUNCED, DOUBTFUL, RELEASED, RESTING, WAITING, WANTED } from '../marks.js';
import { isMadeUp } from '../soft-404/decoys.js';
import type { Allowance } from './allowance.js';

const ASKS = 'its link asks for confirmation or names a method';
export const RETURNS = 'the links like it only redirect back to the page that carries them';

/** Says, when a URL's turn comes, whether it is requested now. */
export class Gate {
  readonly #context: Pick<Context, 'admission' | 'marks' | 'options' | 'budget'>;
  readonly #allowance: Allowance;

  constructor(context: Pick<Context, 'admission' | 'marks' | 'options' | 'budget'>, allowance: Allowance) {
    this.#context = context;
    this.#allowance = allowance;
  }

  /** `rests` if last night's answer stands. A URL that waits for the next round is `not read` until then. */
  refusal(entry: Entry, previous: Page | undefined): Refusal | 'rests' | undefined {
    const { admission, marks, options, budget } = this.#context;
    const { id, key } = entry;
    const refusal = admission.refusal(key);
    if (refusal && !(refusal[0] === 'action' && actionIn(key)?.mayBeName)) return refusal;
    if (entry.hops > MAX_REDIRECTS) return ['redirect', `more than ${MAX_REDIRECTS} redirects led here`];
    if ((entry.depth ?? 0) > (options.maxDepth ?? Number.POSITIVE_INFINITY)) return ['not reached', '--max-depth'];
    if (admission.isAllowed(key)) return undefined;
    if (isMadeUp(key)) return ['soft 404', 'crawlmap made this address up'];
    const wasAction = (evidence: string): boolean => previous?.reason === 'action' && previous.detail === evidence;
    if (marks.has(id, ACTS) || wasAction(ASKS)) {
      admission.shun(key);
      return ['action', ASKS];
    }
    if (marks.has(id, RESTING)) return 'rests';
    if (marks.has(id, RELEASED) || previous?.reason === null) return undefined;

    if (refusal) marks.add(id, DOUBTFUL);
    if (wasAction(RETURNS)) marks.add(id, BOUNCED);
    if (!marks.has(id, DOUBTFUL | BOUNCED)) {
      const wasDue = previous !== undefined && (previous.outcome !== 'skipped' || previous.reason === 'not reached');
      if (wasDue || marks.has(id, WANTED) || budget.aborted) return undefined;
      // What was passed over last night is weighed again once all that is known has been recorded.
      if (previous?.reason !== 'not read' && previous?.reason !== 'trap' && this.#allowance.admits(key))
        return undefined;
    }
    marks.add(id, WAITING);
    return ['not read', null];
  }
}
