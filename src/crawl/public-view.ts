import type { Context } from '../judge/context.js';
import type { Answer } from '../judge/probe.js';
import type { Reading } from '../model.js';
import type { GetOptions } from '../net/client.js';
import { Identity } from '../net/identity.js';
import type { Failure } from '../net/reply.js';
import { shapesOf } from '../rules/blocks.js';
import { isSameForAnybody, type Surroundings } from '../rules/privacy.js';
import type { Fetcher } from './fetcher.js';

/** The site as it is for somebody without the user's credentials. Only what they can see is listed. */
export class PublicView {
  readonly #fetcher: Fetcher;
  readonly #as: Identity;
  readonly #around: Surroundings;

  private constructor(fetcher: Fetcher, as: Identity, around: Surroundings) {
    this.#fetcher = fetcher;
    this.#as = as;
    this.#around = around;
  }

  /** Undefined if there are no credentials, or if they only open a staging site that is closed as a whole. */
  static async open({ client, options, facts }: Context, fetcher: Fetcher): Promise<PublicView | undefined> {
    const { authorization, ...others } = client.user.headers;
    if (Object.keys(client.user.headers).length === 0) return undefined;
    const isStaging = options.publicUrl !== undefined;
    // A staging site's password is its gate. A member's cookie beside it still opens private pages.
    const hasGate = isStaging && authorization !== undefined && Object.keys(others).length > 0;
    const member = await fetcher.peek(facts.home);
    for (const as of hasGate ? [new Identity(), new Identity({ authorization })] : [new Identity()]) {
      const answer = await fetcher.fetch(facts.home, { as });
      for (const name of as.cookieNames.keys()) as.entranceCookies.add(name);
      const anybody = 'fault' in answer ? undefined : answer.reading;
      const isClosed =
        !('fault' in answer) && answer.reply.status < 429 && !(member && anybody && isMostlyShared(member, anybody));
      if (isStaging && isClosed) continue;
      // A homepage that is itself a login form is no part of the surroundings.
      const shapes = (reading: Reading | undefined): Set<number> =>
        reading && !isClosed ? shapesOf(reading.blocks) : new Set();
      return new PublicView(fetcher, as, { member: shapes(member), anybody: shapes(anybody) });
    }
    return undefined;
  }

  fetch(key: string, options: GetOptions): Promise<Answer | Failure> {
    return this.#fetcher.fetch(key, { ...options, as: this.#as });
  }

  /** The public reading, with the member's links as well; undefined if anybody else gets another page. */
  merge(member: Reading, { reading }: Answer): Reading | undefined {
    if (reading?.kind !== member.kind || !isSameForAnybody(member, reading, this.#around)) return undefined;
    const own = reading.links ? reading.links.split('\n').length : 0;
    const labels = new Int32Array(own + member.labels.length);
    labels.set(reading.labels);
    labels.set(member.labels, own);
    return { ...reading, labels, links: [reading.links, member.links].filter(Boolean).join('\n') };
  }
}

function isMostlyShared(member: Reading, anybody: Reading): boolean {
  const [members, anybodys] = [shapesOf(member.blocks), shapesOf(anybody.blocks)];
  return [...anybodys].filter((shape) => members.has(shape)).length * 2 >= anybodys.size;
}
