import type { Answer } from '../judge/probe.js';
import { type Failure, headerValues, type Reply } from '../net/reply.js';
import { declareDirectives, readDirectives } from '../rules/directives.js';
import { Fetcher } from './fetcher.js';

const HEADER = 'x-robots-tag';

/**
 * Reads a staging site as it will be after its launch. The meta element or the header in which the homepage says
 * noindex is the site's closure, and counts on no page. The other of the two still does.
 */
export class OpeningFetcher extends Fetcher {
  #closure: { meta: boolean; header: boolean } | undefined;

  /** Call it before any other page is asked for. Gives the means by which the site is closed. */
  async learnClosure(home: string): Promise<string[]> {
    await this.peek(home);
    this.#closure ??= { meta: false, header: false };
    const { meta, header } = this.#closure;
    return [...(meta ? ['a robots meta element'] : []), ...(header ? ['X-Robots-Tag'] : [])];
  }

  override async read(key: string, reply: Reply): Promise<Answer | Failure> {
    const answer = await super.read(key, { ...reply, headers: { ...reply.headers, [HEADER]: undefined } });
    if ('fault' in answer || !answer.reading) return answer;
    const { declared } = answer.reading;
    const values = headerValues(reply, HEADER);
    const closes = ({ noindex, closed }: { noindex?: unknown; closed?: unknown }): boolean =>
      Boolean(noindex || closed);
    this.#closure ??= { meta: closes(declared), header: closes(readDirectives(values)) };
    if (this.#closure.meta) for (const name of ['noindex', 'nofollow', 'closed'] as const) delete declared[name];
    if (!this.#closure.header) declareDirectives(declared, values, 'X-Robots-Tag');
    return { ...answer, reply };
  }
}
