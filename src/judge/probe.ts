import type { Reading } from '../model.js';
import type { GetOptions } from '../net/client.js';
import type { Failure, Reply } from '../net/reply.js';
import { attemptsFor, backoffMs } from '../rules/retry.js';
import type { Context } from './context.js';

type ProbeContext = Pick<Context, 'admission' | 'client' | 'signal' | 'budget'>;

/** A reply with what it says. */
export interface Answer {
  reply: Reply;
  /** For a redirect: the key that it leads to. */
  target?: string;
  /** For 200. */
  reading?: Reading;
}

export type Fetch = (key: string, options: GetOptions) => Promise<Answer | Failure>;

/**
 * What the site says to a question. `absent` covers every clear no, a redirect too. `unknown` is a 429, a 5xx, a
 * timeout, or a question that may not be asked: it decides nothing, and is never stored as a verdict.
 */
export type Finding =
  { is: 'page'; reading: Reading; reply: Reply } | { is: 'absent'; target: string | undefined } | { is: 'unknown' };

const UNKNOWN: Finding = { is: 'unknown' };
/** As many as a 500 gets in the walk. Probes hold up a judgement, so they do not wait for a 503's five. */
const MOST_ATTEMPTS = 3;
/** The soft 404 decoys of one run fit twice. */
const MOST_CACHED = 400;
/** A larger body is asked for again rather than kept. */
const MOST_CACHED_BYTES = 128 * 1024;

/** The one way in which a judgement asks the site a question. It owns admission, the time budget and retries. */
export class Probe {
  readonly #context: ProbeContext;
  readonly #fetch: Fetch;
  readonly #signal: AbortSignal;
  readonly #cache = new Map<string, Promise<Finding>>();

  constructor(context: ProbeContext, fetch: Fetch) {
    this.#context = context;
    this.#fetch = fetch;
    this.#signal = AbortSignal.any([context.signal, context.budget]);
  }

  /** The same question gets the same finding, unless that was `unknown`. */
  ask(key: string): Promise<Finding> {
    const known = this.#cache.get(key);
    if (known) return known;
    const asked = this.again(key).then((finding) => {
      if (finding.is === 'unknown' || (finding.is === 'page' && finding.reply.body.length > MOST_CACHED_BYTES))
        this.#cache.delete(key);
      return finding;
    });
    if (this.#cache.size >= MOST_CACHED) this.#cache.delete(this.#cache.keys().next().value as string);
    this.#cache.set(key, asked);
    return asked;
  }

  /** Asks afresh, to see what differs between two requests. */
  async again(key: string): Promise<Finding> {
    const { admission, budget, client } = this.#context;
    if (!admission.mayProbe(key)) return UNKNOWN;
    for (let attempt = 1; !budget.aborted; attempt++) {
      const answer = await this.#fetch(key, { isRetry: attempt > 1, signal: this.#signal }).catch((error) => {
        if (error !== budget.reason) throw error;
      });
      if (!answer) break;
      const attempts = attemptsFor('fault' in answer ? answer.fault : answer.reply.status);
      if (!('fault' in answer) && attempts === 1) {
        const { reading, reply, target } = answer;
        return reading ? { is: 'page', reading, reply } : { is: 'absent', target };
      }
      if (attempt >= Math.min(attempts, MOST_ATTEMPTS)) break;
      await client.wait(backoffMs(attempt));
    }
    return UNKNOWN;
  }
}
