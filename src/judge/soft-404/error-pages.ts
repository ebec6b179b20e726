import type { Reader } from '../../extract/read.js';
import type { Fingerprint, Reading } from '../../model.js';
import { header, type Reply } from '../../net/reply.js';
import { FURNITURE, LONG, LONG_BLOCK_LETTERS, shapeAt } from '../../rules/blocks.js';
import { lettersOf } from '../../rules/phrases.js';
import { pairsOf, pathOf } from '../../rules/url.js';
import type { Context } from '../context.js';
import type { Probe } from '../probe.js';
import { isSearch } from '../site/addresses.js';
import { SOFT_404 } from '../thresholds.js';
import { type Decoy, decoyFor, differingPlaces, HUGE_ID, hasBlocks, type Scope } from './decoys.js';

type ErrorPagesContext = Pick<Context, 'admission' | 'model' | 'facts' | 'startedAt'>;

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

const isAside = (blocks: Int32Array, i: number): boolean => ((blocks[i + 1] as number) & (LONG | FURNITURE)) !== LONG;

function lettersIn(phrases: Int32Array): number {
  let letters = 0;
  for (let i = 1; i < phrases.length; i += 2) letters += lettersOf(phrases[i] as number);
  return letters;
}

/** Asks for made-up addresses. */
export class ErrorPages {
  readonly #context: ErrorPagesContext;
  readonly #probe: Probe;
  readonly #reader: Reader;
  readonly #answers = new Map<string, Promise<ErrorPage | 'unknown' | undefined>>();

  constructor(context: ErrorPagesContext, probe: Probe, reader: Reader) {
    this.#context = context;
    this.#probe = probe;
    this.#reader = reader;
  }

  /** Undefined where the server answers such addresses as it should, or where they may not be asked for. */
  of(scope: Scope, samples: string[]): Promise<ErrorPage | 'unknown' | undefined> {
    const answer = this.#answers.get(scope.name) ?? this.#ask(scope, samples);
    this.#answers.set(scope.name, answer);
    return answer;
  }

  async #ask(scope: Scope, samples: string[]): Promise<ErrorPage | 'unknown' | undefined> {
    const { admission, model } = this.#context;
    const decoy = decoyFor(scope, samples);
    if (isSearch(decoy.key, model.searchFields, decoy.token)) return undefined;
    let key = decoy.key;
    for (let hops = 0; hops < MOST_HOPS && admission.mayProbe(key); hops++) {
      const finding = await this.#probe.ask(key);
      if (finding.is === 'unknown') return 'unknown';
      const next = finding.is === 'absent' ? finding.target : finding.reading.declared.refresh;
      if (next !== undefined) key = next;
      else
        return finding.is === 'page' && finding.reading.kind === 'page'
          ? this.#describe(decoy, key, finding.reply, finding.reading)
          : undefined;
    }
    return undefined;
  }

  #describe(decoy: Decoy, key: string, reply: Reply, reading: Reading): ErrorPage {
    const { facts, startedAt } = this.#context;
    const { textHash, shapeHash, blocks } = reading;
    if (!facts.errorPages.some((known) => known.shapeHash === shapeHash))
      facts.errorPages = [...facts.errorPages, { at: startedAt, shapeHash }].slice(-MOST_REMEMBERED);
    const source = reply.body.toString('latin1');
    const isEcho = source
      .replace(/<[^<>]*>/g, '')
      .toLowerCase()
      .includes(decoy.token);
    const mentions = source.toLowerCase().includes(decoy.token);
    let matcher: Promise<ErrorPage['matches']> | undefined;
    // Most error pages are like no linked page even in their number of blocks, or plainly alike or unlike, and need no second request.
    const matches: ErrorPage['matches'] = async (real, page) => {
      if (page.blocks.length !== blocks.length) return false;
      if (!isEcho && page.blocks.every((number, i) => number === blocks[i])) return true;
      if (
        !mentions &&
        blocks.some((_, i) => i % 2 === 0 && !isAside(blocks, i) && shapeAt(blocks, i) !== shapeAt(page.blocks, i))
      )
        return false;
      matcher ??= this.#matcher(decoy, key, reply, reading);
      return (await matcher)(real, page);
    };
    return { decoy, redirectsTo: key === decoy.key ? undefined : key, isEcho, textHash, matches };
  }

  async #matcher(decoy: Decoy, key: string, reply: Reply, { blocks, phrases }: Reading): Promise<ErrorPage['matches']> {
    const second = await this.#probe.again(key);
    const again = second.is === 'page' ? second.reading.blocks : undefined;
    const counters = again?.length === blocks.length ? differingPlaces(blocks, again) : new Set<number>();
    const source = reply.body.toString('latin1');
    const blocksOf = async (text: string): Promise<Int32Array> => {
      const reading = await this.#reader.read({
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
    // The first block is the title, and the second often the heading.
    const changing = new Set(
      inWords.length <= SOFT_404.mostChanging ? inWords.filter((i) => i > 2 && isAside(blocks, i)) : [],
    );
    const unsteady = new Set([...echoes, ...changing]);

    // Where the page repeats its address, we write the page that it would be for the real one, and compare with that.
    return async (real, page) => {
      if (!hasBlocks(page.blocks, blocks, counters, unsteady)) return false;
      if (echoes.size === 0) return true;
      // An echo is no longer than the address, so a page with more text than that is spared the rewriting.
      if (
        lettersIn(page.phrases) >
        lettersIn(phrases) + real.length * echoes.size * 2 + changing.size * LONG_BLOCK_LETTERS
      )
        return false;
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
    };
  }

  /** Whether an id of zero gets another answer than a huge one, as where a script keeps ids within its range. */
  async clampsIds({ decoy, matches }: ErrorPage): Promise<boolean> {
    const key = decoy.key.replace(HUGE_ID, '0');
    if (key === decoy.key) return false;
    const finding = await this.#probe.ask(key);
    return finding.is !== 'page' || !(await matches(key, finding.reading));
  }
}
