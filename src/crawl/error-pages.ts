import type { Content, Reading } from '../model.js';
import { header, type Reply } from '../net/reply.js';
import { type Decoy, decoyFor, differingPlaces, hasBlocks, type Scope } from '../rules/error-page.js';
import type { Context } from './context.js';
import type { Fetcher } from './fetcher.js';

/** What a server shows, with a 200, for an address that it cannot have. */
export interface ErrorPage {
  decoy: Decoy;
  /** Where the decoy's redirects ended, if it had any. */
  redirectsTo: string | undefined;
  /** It repeats the address that was asked for. */
  isEcho: boolean;
  textHash: number;
  matches(key: string, content: Content): Promise<boolean>;
}

const MOST_HOPS = 5;

const escaped = (text: string): string => text.replaceAll('&', '&amp;');

/** Bytes for bytes, since the page's charset is the server's business. */
const unescaped = (text: string): string =>
  text.replace(/%([\dA-F]{2})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

const SPELLINGS: ((text: string) => string)[] = [
  (text) => text,
  escaped,
  (text) => escaped(unescaped(text)),
  (text) => escaped(unescaped(text.replaceAll('+', ' '))),
];

/** Asks for made-up addresses, once for each scope. */
export class ErrorPages {
  readonly #context: Context;
  readonly #fetcher: Fetcher;
  readonly #asked = new Map<string, Promise<ErrorPage | undefined>>();

  constructor(context: Context, fetcher: Fetcher) {
    this.#context = context;
    this.#fetcher = fetcher;
  }

  /** Undefined where the server answers such addresses as it should. */
  of(scope: Scope, samples: string[] = []): Promise<ErrorPage | undefined> {
    const name = `${scope.kind} ${scope.name}`;
    if (!this.#asked.has(name)) this.#asked.set(name, this.#ask(decoyFor(scope, samples)));
    return this.#asked.get(name) as Promise<ErrorPage | undefined>;
  }

  async #ask(decoy: Decoy): Promise<ErrorPage | undefined> {
    let key = decoy.key;
    for (let hops = 0; hops < MOST_HOPS && !this.#context.admission.refusal(key); hops++) {
      const answer = await this.#fetcher.fetch(key);
      if ('fault' in answer) return undefined;
      const next = answer.target ?? answer.reading?.declared.refresh;
      if (next === undefined)
        return answer.reading?.kind === 'page' ? this.#describe(decoy, key, answer.reply, answer.reading) : undefined;
      key = next;
    }
    return undefined;
  }

  async #describe(decoy: Decoy, key: string, reply: Reply, { blocks, textHash }: Reading): Promise<ErrorPage> {
    const again = (await this.#fetcher.peek(key))?.blocks;
    const counters = again?.length === blocks.length ? differingPlaces(blocks, again) : new Set<number>();
    const source = reply.body.toString('latin1');
    const blocksOf = async (text: string): Promise<Int32Array> => {
      const reading = await this.#fetcher.reader.read({
        key,
        contentType: header(reply, 'content-type'),
        body: Buffer.from(text, 'latin1'),
        now: Date.now(),
      });
      return 'fault' in reading ? new Int32Array(0) : reading.blocks;
    };
    const echoes = source.includes(decoy.token)
      ? differingPlaces(blocks, await blocksOf(source.replaceAll(decoy.token, 'other')))
      : new Set<number>();

    // Where the page repeats its address, we write the page that it would be for the real one, and compare with that.
    async function matches(real: string, content: Content): Promise<boolean> {
      if (!hasBlocks(content.blocks, blocks, counters, echoes)) return false;
      if (echoes.size === 0) return true;
      const rewritten = (replacements: [string, string][], spell: (text: string) => string): string =>
        replacements.reduce(
          (text, [from, to]) => text.replaceAll(escaped(from), () => spell(to)).replaceAll(from, () => spell(to)),
          source,
        );
      const versions = new Set(
        decoy.echoes(real).flatMap((replacements) => SPELLINGS.map((spell) => rewritten(replacements, spell))),
      );
      for (const version of versions) if (hasBlocks(content.blocks, await blocksOf(version), counters)) return true;
      return false;
    }
    return { decoy, redirectsTo: key === decoy.key ? undefined : key, isEcho: echoes.size > 0, textHash, matches };
  }
}
