import { withoutFragment } from '../../extract/links.js';
import { nameCodes, type TagHandler, TagScanner } from '../../extract/tags.js';
import { pageAsUtf8 } from '../../extract/text.js';
import { readPart, typeOf } from './host.js';

/** The addresses in a page, as they are written but without fragments. */
export interface References {
  links: string[];
  /** Pictures, styles, scripts and media. */
  assets: string[];
  canonical?: string | undefined;
  base?: string | undefined;
}

const TAG = nameCodes('a', 'audio', 'base', 'img', 'link', 'script', 'source', 'template', 'track', 'video');
const ATTR = nameCodes('href', 'poster', 'rel', 'src', 'srcset');
const WITH_SOURCE = new Set([TAG.audio, TAG.img, TAG.script, TAG.source, TAG.track, TAG.video]);
const LOADED = /(?:^|\s)(?:stylesheet|icon|apple-touch-icon|(?:module)?preload)(?:\s|$)/i;
/** A place for a script to fill in. */
const PLACEHOLDER = /\{\{|\$\{|<%/;

class ReferenceReader implements TagHandler {
  readonly found: References = { links: [], assets: [] };
  readonly scanner: TagScanner;
  readonly #wantsLinks: boolean;
  #templates = 0;

  constructor(page: Buffer, wantsLinks: boolean) {
    this.scanner = new TagScanner(page, this);
    this.#wantsLinks = wantsLinks;
  }

  open(tag: number): void {
    const { scanner, found } = this;
    if (tag === TAG.template) this.#templates++;
    if (this.#templates > 0) return;
    if (tag === TAG.a && this.#wantsLinks) this.#add(found.links, scanner.attribute(ATTR.href));
    else if (tag === TAG.base) found.base ??= scanner.attribute(ATTR.href);
    else if (tag === TAG.link) {
      const rel = scanner.attribute(ATTR.rel) ?? '';
      if (LOADED.test(rel)) this.#add(found.assets, scanner.attribute(ATTR.href));
      else if (/^canonical$/i.test(rel)) found.canonical ??= scanner.attribute(ATTR.href);
    } else if (WITH_SOURCE.has(tag)) {
      const candidates = [...(scanner.attribute(ATTR.srcset) ?? '').matchAll(/([^\s,]\S*?)(?:,+(?=\s|$)|\s[^,]*|$)/g)];
      const addresses = [
        scanner.attribute(ATTR.src),
        scanner.attribute(ATTR.poster),
        ...candidates.map(([, at]) => at),
      ];
      for (const address of addresses) this.#add(found.assets, address);
    }
  }

  close(tag: number): void {
    if (tag === TAG.template && this.#templates > 0) this.#templates--;
  }

  text(): void {}

  #add(list: string[], written = ''): void {
    const address = withoutFragment(written.trim());
    if (address && !PLACEHOLDER.test(address)) list.push(address);
  }
}

/** Only the tags that load something, which are read several times as fast. The whole page where that could hide one. */
function loadingTags(page: Buffer): Buffer {
  const tags = page.toString('latin1').match(/<(?:audio|base|img|link|script|source|track|video)\b[^<]*/gi) ?? [];
  const isPlain = tags.every((tag) => tag.includes('>') && !/^<base/i.test(tag));
  return isPlain ? Buffer.from(tags.join('</script>'), 'latin1') : page;
}

/** `likely assets` are all the assets, and perhaps some that stand in comments or scripts. */
export function referencesIn(file: string, wanted: 'all' | 'assets' | 'likely assets'): References {
  const { body = Buffer.alloc(0) } = readPart(file);
  const { bytes } = pageAsUtf8(body, typeOf(file, body));
  const reader = new ReferenceReader(wanted === 'likely assets' ? loadingTags(bytes) : bytes, wanted === 'all');
  reader.scanner.scan();
  return reader.found;
}
