import type { Reader } from '../../extract/read.js';
import type { Fingerprint, Reading } from '../../model.js';
import { header, type Reply } from '../../net/reply.js';
import { type Block, CLOCK, FURNITURE, LONG, LONG_BLOCK_LETTERS } from '../../rules/blocks.js';
import { lettersOf } from '../../rules/phrases.js';
import { pairsOf, pathOf } from '../../rules/url.js';
import type { Probe } from '../probe.js';
import { unlikeBlocks } from '../site/difference.js';
import { SOFT_404 } from '../thresholds.js';
import { type Decoy, echoesOf } from './decoys.js';

/** What a server shows, with a 200, for an address that it cannot have. */
export interface ErrorPage {
  decoy: Decoy;
  /** Where the decoy's redirects ended, if it had any. */
  redirectsTo: string | undefined;
  /** It repeats the address that was asked for. */
  isEcho: boolean;
  matches(key: string, page: Fingerprint): Promise<boolean>;
}

/** A decoy's answer. `key` is where its redirects ended. */
type Answered = { decoy: Decoy; key: string; reply: Reply; reading: Reading };
type Matches = ErrorPage['matches'];

const escaped = (text: string): string => text.replaceAll('&', '&amp;');

/** Bytes for bytes, since the page's charset is the server's business. */
const unescaped = (text: string): string => unescape(text.replaceAll('%u', '%25u'));

const spellingsOf = (text: string): string[] => [
  text,
  ...[text, unescaped(text), unescaped(text.replaceAll('+', ' '))].map(escaped),
];

/** What a server may do to the address before it shows it. */
const STYLES: ((text: string) => string)[] = [
  (text) => text,
  (text) => text.replace(/[a-z]/g, (letter) => letter.toUpperCase()),
  (text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
  (text) => text.replace(/[/_.-]/g, ' '),
  (text) => text.replace(/[_-]/g, ' '),
];

/** The pages that a server which repeats its address may give for a real one. */
function* rewritings(source: string, { decoy, key }: Answered, real: string): Generator<string> {
  // An error page that visitors are sent to is told the missing address in its query.
  const isTold = key !== decoy.key && pathOf(real) === pathOf(key);
  const addresses = isTold ? pairsOf(real).map((pair) => unescaped(pair.slice(pair.indexOf('=') + 1))) : [real];
  for (const replacements of addresses.flatMap((address) => echoesOf(decoy, address)))
    for (const style of STYLES)
      for (const spelling of spellingsOf('').keys())
        yield replacements.reduce((text, [from, to]) => {
          const written = (): string => style(spellingsOf(to)[spelling] as string);
          return text.replaceAll(escaped(style(from)), written).replaceAll(style(from), written);
        }, source);
}

const isAside = ({ flags }: Block): boolean => (flags & (LONG | FURNITURE)) !== LONG;
const lettersIn = ({ phrases }: Fingerprint): number =>
  phrases.reduce((sum, facts, i) => sum + (i % 2) * lettersOf(facts), 0);

/** Learns from a second request what changes by itself on an error page, and where it repeats its address. */
async function matcher(answered: Answered, source: string, probe: Probe, reader: Reader): Promise<Matches> {
  const { decoy, key, reply, reading } = answered;
  async function read(text: string): Promise<Fingerprint | undefined> {
    const [contentType, body] = [header(reply, 'content-type'), Buffer.from(text, 'latin1')];
    const page = await reader.read({ key, contentType, body, now: Date.now() });
    return 'fault' in page ? undefined : page;
  }
  const second = await probe.again(key);
  const volatile = (second.is === 'page' && unlikeBlocks(reading, second.reading)) || [];
  const echoes = unlikeBlocks(reading, await read(source.replace(new RegExp(decoy.token, 'gi'), 'other'))) ?? [];
  const reworded = volatile.filter(({ inWords }) => inWords);
  // The first block is the title, and the second often the heading.
  const changing = reworded.filter((one) => reworded.length <= SOFT_404.mostChanging && one.index > 2 && isAside(one));
  const isIn = (blocks: Block[], { index }: Block): boolean => blocks.some((block) => block.index === index);
  const isLike = (page: Fingerprint, expected: Fingerprint | undefined, skipped: Block[]): boolean =>
    (expected && unlikeBlocks(expected, page))?.every(
      (one) => isIn(skipped, one) || (!one.inWords && (isIn(volatile, one) || one.flags & CLOCK)),
    ) === true;

  return async (real, page) => {
    if (!isLike(page, reading, [...echoes, ...changing])) return false;
    if (echoes.length === 0) return true;
    // An echo is no longer than the address, so a page with more text than that is spared the rewriting.
    const room = real.length * echoes.length * 2 + changing.length * LONG_BLOCK_LETTERS;
    const versions = new Set(lettersIn(page) > lettersIn(reading) + room ? [] : rewritings(source, answered, real));
    for (const version of versions) if (isLike(page, await read(version), changing)) return true;
    return false;
  };
}

export function errorPageOf(answered: Answered, probe: Probe, reader: Reader): ErrorPage {
  const { decoy, key, reply, reading } = answered;
  const source = reply.body.toString('latin1');
  const [isEcho = false, mentions] = [source.replace(/<[^<>]*>/g, ''), source].map((text) =>
    text.toLowerCase().includes(decoy.token),
  );
  let learnt: Promise<Matches> | undefined;
  // Most error pages are plainly like or unlike a linked page, and need no second request.
  const matches: Matches = async (real, page) => {
    const unlike = unlikeBlocks(reading, page);
    if (!unlike || (!mentions && unlike.some((one) => one.inWords && !isAside(one)))) return false;
    if (!isEcho && unlike.length === 0) return true;
    learnt ??= matcher(answered, source, probe, reader);
    return (await learnt)(real, page);
  };
  return { decoy, redirectsTo: key === decoy.key ? undefined : key, isEcho, matches };
}
