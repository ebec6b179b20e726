import type { Reading } from '../model.js';
import type { GetOptions } from '../net/client.js';
import type { Failure, Reply } from '../net/reply.js';
import { attemptsFor, backoffMs } from '../rules/retry.js';
import type { Context } from './context.js';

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

/** As many as a 500 gets in the walk. Probes hold up a judgement, so they do not wait for a 503's five. */
const MOST_ATTEMPTS = 3;
/** The soft 404 decoys of one run fit twice. A larger body is asked for again rather than kept. */
const CACHE = { findings: 400, bytes: 128 * 1024 };

/** The one way in which a judgement asks the site a question. It owns admission, the time budget and retries. */
export interface Probe {
  /** The same question gets the same finding, unless that was `unknown`. */
  ask(key: string): Promise<Finding>;
  /** Asks afresh, to see what differs between two requests. */
  again(key: string): Promise<Finding>;
}

export function probeOf({ admission, budget, client, signal }: Context, fetch: Fetch): Probe {
  const [stopped, cache] = [AbortSignal.any([signal, budget]), new Map<string, Promise<Finding>>()];
  async function again(key: string): Promise<Finding> {
    for (let attempt = 1; admission.mayProbe(key) && !budget.aborted; attempt++) {
      const answer = await fetch(key, { isRetry: attempt > 1, signal: stopped }).catch((error) => {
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
    return { is: 'unknown' };
  }
  async function ask(key: string): Promise<Finding> {
    const finding = (await cache.set(key, cache.get(key) ?? again(key)).get(key)) as Finding;
    const isLarge = finding.is === 'page' && finding.reply.body.length > CACHE.bytes;
    if (finding.is === 'unknown' || isLarge || cache.size > CACHE.findings) cache.delete(key);
    return finding;
  }
  return { ask, again };
}
