import { MAX_LINKS_PER_PAGE } from '../limits.js';
import { hash32 } from '../rules/hash.js';
import { isToken, pairsOf, pathOf, withoutNoise, withPairs } from '../rules/url.js';
import type { Fingerprinter } from './fingerprint.js';
import { withoutFragment } from './links.js';

const mayHoldNoise = (href: string): boolean => href.includes('?') || href.includes(';') || href.includes('/(');

/** What object stores and CDNs add to an address that is good for a while, and what keeps a beacon out of caches. */
const SIGNATURE =
  /^(?:x-(?:amz|goog|oss)-[\w-]+|sig(?:nature)?|exp(?:ires?|iry)?|token|hmac|policy|key-pair-id|awsaccesskeyid|googleaccessid|__token__|hdnts|s[et]|sk[et]|ts|timestamp|_|rand(?:om)?|rnd|nocache|cachebuster)=|^(?:t(?:ime)?=)?\d{10}(?:\d{3})?$/i;
/** Forums add the visitor's session to the addresses of avatars and attachments too. */
const SESSION = /^(?:s|\w*sid|\w*sess\w*)=[a-z\d]{26,}$/i;

const withoutSignature = (href: string): string =>
  withPairs(
    pathOf(href),
    pairsOf(href).filter((pair) => !SIGNATURE.test(pair) && !SESSION.test(pair)),
  );

const withoutTokens = (href: string): string =>
  withoutSignature(href).replace(/(?<==)[^&;/?=]{8,}/g, (value) => (isToken(value) ? '' : value));

/** A move to https or to www respells a page's links without changing the page. */
const withoutScheme = (href: string): string =>
  href[0] === 'h' || href[1] === '/' ? href.replace(/^(?:https?:)?\/\/(?:www\.)?([^/:?]*)(?::\d+)?/, '//$1') : href;

/** A query after a file's name is a version, a size or a signature. A query elsewhere picks the picture. */
const FILE_QUERY = /(?<=\.(?:png|jpe?g|gif|svg|webp|avif|ico|mp[34]|webm))\?[^\s,]*/gi;

/** Pictures are spread over numbered hosts, by chance or in turn: `img2.example.com`. */
const SHARD = /(?<=\/\/[a-z-]{0,20})\d{1,2}(?=\.[a-z])/g;

/** A CDN keeps this folder for itself, and turns e-mail addresses into links to it. */
const isCdns = (href: string): boolean => href.startsWith('/cdn-cgi/');

/** Gathers a page's hrefs as written, each with its label, and enters them and its media in the fingerprint. */
export class PageLinks {
  readonly hrefs: string[] = [];
  readonly labels: number[] = [];
  /** What is read now is no part of the page's own content. */
  isIgnored = false;
  readonly #print: Fingerprinter;

  constructor(print: Fingerprinter) {
    this.#print = print;
  }

  /** A link that the reader sees. `flags` are a label's. */
  shown(written: string, flags = 0): void {
    const href = withoutFragment(written);
    if (href === '') return;
    const isNoisy = mayHoldNoise(href);
    const clean = isNoisy ? withoutNoise(href) : href;
    const steady = withoutScheme(isNoisy ? withoutTokens(clean) : clean);
    const hash = hash32(clean);
    this.shownPath(href, hash, flags, steady === clean ? hash : hash32(steady));
  }

  /** The same for a path that has nothing to clean, and whose `hash32` is at hand. */
  shownPath(path: string, hash: number, flags: number, steady = hash): void {
    this.unshown(path, flags);
    if (!this.isIgnored) this.#print.link(hash, steady);
  }

  /** A link that is no part of the content, such as a canonical or a feed. */
  unshown(href: string, flags = 0): void {
    if (this.hrefs.length >= MAX_LINKS_PER_PAGE || isCdns(href)) return;
    this.hrefs.push(href);
    this.labels.push(flags);
  }

  media(written: string | undefined): void {
    if (!written || this.isIgnored) return;
    const address = written.includes('?') ? written.replace(FILE_QUERY, '') : written;
    const steady = withoutScheme(mayHoldNoise(address) ? withoutSignature(withoutNoise(address)) : address);
    this.#print.media(steady.includes('//') ? steady.replace(SHARD, '') : steady);
  }
}
