import type { Context } from '../judge/context.js';
import type { Fingerprint, Reading } from '../model.js';
import { header, type Reply } from '../net/reply.js';
import { FURNITURE, LONG, shapeAt } from '../rules/blocks.js';
import { type Decoy, decoyFor, differingPlaces, HUGE_ID, hasBlocks, type Scope } from '../rules/error-page.js';
import { pairsOf, pathOf } from '../rules/url.js';
import type { Fetcher } from './fetcher.js';

/** What a server shows, with a 200, for an address that it cannot have. */
export interface ErrorPage {
  decoy: Decoy;
  /** Where the decoy's redirects ended, if it had any. */
  redirectsTo: string | undefined;
  /** It repeats the address that was asked for. */
  isEcho: boolean;
  textHash: number;
  matches(key: string, page: Fingerprint): Promise<boolean>;
}

const MOST_REMEMBERED = 500;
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

/** What a server may do to the address before it shows it. */
const STYLES: ((text: string) => string)[] = [
  (text) => text,
  (text) => text.replace(/[a-z]/g, (letter) => letter.toUpperCase()),
  (text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
  (text) => text.replace(/[/_.-]/g, ' '),
  (text) => text.replace(/[_-]/g, ' '),
];

/** A tip or a banner changes from one request to the next. More than this is a random record. */
const MOST_CHANGING = 2;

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

  async #describe(
    decoy: Decoy,
    key: string,
    reply: Reply,
    { blocks, textHash, shapeHash }: Reading,
  ): Promise<ErrorPage> {
    const { facts, startedAt } = this.#context;
    if (!facts.errorPages.some((known) => known.shapeHash === shapeHash))
      facts.errorPages = [...facts.errorPages, { at: startedAt, shapeHash }].slice(-MOST_REMEMBERED);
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
    const unsaid = source.replace(new RegExp(decoy.token, 'gi'), 'other');
    const echoes = unsaid === source ? new Set<number>() : differingPlaces(blocks, await blocksOf(unsaid));
    const inWords = [...counters].filter((i) => shapeAt(blocks, i) !== shapeAt(again as Int32Array, i));
    const isAside = (i: number): boolean => ((blocks[i + 1] as number) & (LONG | FURNITURE)) !== LONG;
    // The first block is the title, and the second often the heading.
    const changing = new Set(inWords.length <= MOST_CHANGING ? inWords.filter((i) => i > 2 && isAside(i)) : []);
    const unsteady = new Set([...echoes, ...changing]);

    // Where the page repeats its address, we write the page that it would be for the real one, and compare with that.
    async function matches(real: string, page: Fingerprint): Promise<boolean> {
      if (!hasBlocks(page.blocks, blocks, counters, unsteady)) return false;
      if (echoes.size === 0) return true;
      // An error page that visitors are sent to is told the missing address in its query.
      const isTold = key !== decoy.key && pathOf(real) === pathOf(key);
      const addresses = isTold ? pairsOf(real).map((pair) => unescaped(pair.slice(pair.indexOf('=') + 1))) : [real];
      const tried = new Set<string>();
      for (const replacements of addresses.flatMap(decoy.echoes)) {
        for (const [style, spell] of STYLES.flatMap((style) => SPELLINGS.map((spell) => [style, spell] as const))) {
          const version = replacements.reduce((text, [from, to]) => {
            const written = (): string => style(spell(to));
            return text.replaceAll(escaped(style(from)), written).replaceAll(style(from), written);
          }, source);
          if (tried.has(version)) continue;
          tried.add(version);
          if (hasBlocks(page.blocks, await blocksOf(version), counters, changing)) return true;
        }
      }
      return false;
    }
    return { decoy, redirectsTo: key === decoy.key ? undefined : key, isEcho: echoes.size > 0, textHash, matches };
  }

  /** Whether an id of zero gets another answer than a huge one, as where a script keeps ids within its range. */
  async clampsIds({ decoy, matches }: ErrorPage): Promise<boolean> {
    const key = decoy.key.replace(HUGE_ID, '0');
    if (key === decoy.key || this.#context.admission.refusal(key)) return false;
    const reading = await this.#fetcher.peek(key);
    return !reading || !(await matches(key, reading));
  }
}
