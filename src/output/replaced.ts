import type { Declared } from '../model.js';
import { plural } from '../wording.js';

/** What somebody else's sitemap says beyond addresses and dates, and would be gone once it is replaced. */

const EXTRAS = {
  alternates: {
    sign: /\shreflang\s*=/,
    name: 'hreflang links',
    wayOut: 'crawlmap takes them from the pages alone: add <link rel="alternate" hreflang> to each',
  },
  images: { sign: /<image:image\b/, name: 'images', wayOut: 'Crawl with --images to keep them' },
  videos: { sign: /<video:video\b/, name: 'videos', wayOut: 'Crawl with --videos to keep them' },
  article: { sign: /<news:news\b/, name: 'news entries', wayOut: 'Crawl with --news to keep them' },
} satisfies Partial<Record<keyof Declared, object>>;

export type Extra = keyof typeof EXTRAS;

/** For each extra that a sitemap has, the same sitemap with only the entries that have it. */
export function* byExtra(text: string): Generator<[Extra, text: string]> {
  for (const [extra, { sign }] of Object.entries(EXTRAS)) {
    if (!sign.test(text)) continue;
    const [head, ...entries] = text.split(/(?=<url[\s>])/);
    yield [extra as Extra, head + entries.filter((entry) => sign.test(entry)).join('')];
  }
}

/** One warning for each extra that some of these URLs lose. */
export function droppedWarnings(extras: Map<Extra, string[]>, loses: (extra: Extra, url: string) => boolean): string[] {
  return [...extras].flatMap(([extra, urls]) => {
    const losing = urls.filter((url) => loses(extra, url));
    const { name, wayOut } = EXTRAS[extra];
    return losing.length === 0
      ? []
      : `The sitemap that is replaced has ${name} for ${plural(losing.length, 'URL')}, such as ${losing[0]}, and the new one lacks them. ${wayOut}.`;
  });
}
