import { MAX_JSON_LD_LENGTH } from '../../limits.js';
import { type JsonLdNode, jsonLdNodes } from '../head.js';
import { lazyBackgrounds, lazyPictures } from '../lazy.js';
import { isPixel } from '../pixel.js';
import { nameCode, nameCodes, type TagHandler, TagScanner } from '../tags.js';
import { largestIn } from './srcset.js';

export interface VideoElement {
  src: string | undefined;
  poster: string | undefined;
  title: string | undefined;
}

/** What a page shows and says that the sitemap extensions draw on. Every address is as it is written. */
export interface Markup {
  /** Of the html element. */
  language: string | undefined;
  images: string[];
  videos: VideoElement[];
  /** By lower-case name, property or itemprop. The first of each name counts. */
  meta: Map<string, string>;
  nodes: JsonLdNode[];
}

const TAG = nameCodes('html', 'img', 'meta', 'picture', 'script', 'source', 'template', 'time', 'video');
const codes = (...names: string[]): number[] => names.map((name) => nameCode(name));

const [SRC, SRCSET, POSTERS] = [codes('src'), codes('srcset'), codes('data-poster', 'poster')];
/** What stands in `src` until a script has put the picture there. */
const PLACEHOLDER = /blank|spacer|placeholder|load|lazy|pixel|transparent|\.(?:gif|svg)$/i;
const LABELS = codes('title', 'aria-label');
const LANGUAGES = codes('lang', 'xml:lang');
const META_NAMES = codes('property', 'name', 'itemprop', 'http-equiv');
const META_VALUES = codes('content', 'datetime');
const ATTR = nameCodes('autoplay', 'controls', 'loop', 'type');

const MOST_NODES = 10_000;

class MarkupReader implements TagHandler {
  readonly found: Markup = { language: undefined, images: [], videos: [], meta: new Map(), nodes: [] };
  readonly scanner: TagScanner;
  #video: VideoElement | undefined;
  #inPicture = false;
  #inJsonLd = false;
  #jsonLdBytes = 0;
  #templates = 0;

  constructor(page: Buffer, isXhtml: boolean) {
    this.scanner = new TagScanner(page, this, isXhtml);
  }

  open(tag: number): void {
    if (tag === TAG.template) this.#templates++;
    if (this.#templates > 0) return;
    if (tag === TAG.img || (tag === TAG.source && this.#inPicture)) this.#image();
    else if (tag === TAG.source && this.#video) this.#video.src ??= this.#videoSource();
    else if (tag === TAG.picture) this.#inPicture = true;
    else if (tag === TAG.video) this.#openVideo();
    else if (tag === TAG.meta || tag === TAG.time) this.#meta();
    else if (tag === TAG.script) this.#inJsonLd = /ld\+json/i.test(this.scanner.attribute(ATTR.type) ?? '');
    else if (tag === TAG.html) this.found.language ??= this.#first(LANGUAGES);
    else for (const { value } of lazyBackgrounds(this.scanner)) this.found.images.push(largestIn(value) ?? '');
  }

  close(tag: number): void {
    if (tag === TAG.template && this.#templates > 0) this.#templates--;
    else if (tag === TAG.picture) this.#inPicture = false;
    else if (tag === TAG.video) this.#video = undefined;
    else if (tag === TAG.script) this.#inJsonLd = false;
  }

  text(start: number, end: number): void {
    if (!this.#inJsonLd || this.#jsonLdBytes + end - start > MAX_JSON_LD_LENGTH) return;
    this.#jsonLdBytes += end - start;
    const { nodes } = this.found;
    for (const node of jsonLdNodes(this.scanner.slice(start, end)).slice(0, MOST_NODES - nodes.length))
      nodes.push(node);
  }

  #first(names: number[], accepts?: (value: string) => boolean): string | undefined {
    for (const name of names) {
      const value = this.scanner.attribute(name)?.trim();
      if (value && (!accepts || accepts(value))) return value;
    }
    return undefined;
  }

  #address(names: number[]): string | undefined {
    return this.#first(names, (value) => !/^(?:data:|blob:|#|true$|false$)/i.test(value));
  }

  #videoSource(): string | undefined {
    return (
      lazyPictures(this.scanner).find(({ replaces, isSpare }) => replaces && !isSpare)?.value ?? this.#address(SRC)
    );
  }

  #image(): void {
    const lazy = lazyPictures(this.scanner)
      .filter(({ isSpare }) => !isSpare)
      .sort((one, other) => Number(other.replaces) - Number(one.replaces));
    const [single, set] = [lazy.find(({ isSet }) => !isSet), lazy.find(({ isSet }) => isSet)];
    const isShown = !isPixel(this.scanner);
    const src = isShown ? this.#address(SRC) : undefined;
    const isReplaced = single?.replaces || (lazy.length > 0 && PLACEHOLDER.test(src?.split('/').at(-1) ?? ''));
    const srcset = set?.value ?? (isShown ? this.#address(SRCSET) : undefined);
    for (const address of [isReplaced ? undefined : src, single?.value, largestIn(srcset ?? '')])
      if (address) this.found.images.push(address);
  }

  #openVideo(): void {
    const has = (name: number): boolean => this.scanner.attribute(name) !== undefined;
    this.#video = { src: this.#videoSource(), poster: this.#address(POSTERS), title: this.#first(LABELS) };
    const isBackdrop = has(ATTR.autoplay) && has(ATTR.loop) && !has(ATTR.controls);
    if (!isBackdrop) this.found.videos.push(this.#video);
  }

  #meta(): void {
    const [name, value] = [this.#first(META_NAMES)?.toLowerCase(), this.#first(META_VALUES)];
    if (!name || !value) return;
    const { meta } = this.found;
    if (!meta.has(name)) meta.set(name, value);
  }
}

/** `page` is UTF-8. */
export function readMarkup(page: Buffer, isXhtml = false): Markup {
  const reader = new MarkupReader(page, isXhtml);
  reader.scanner.scan();
  return reader.found;
}
