/** The sitemaps.org protocol and Google's extensions to it. */

export const NAMESPACES = {
  sitemap: 'http://www.sitemaps.org/schemas/sitemap/0.9',
  image: 'http://www.google.com/schemas/sitemap-image/1.1',
  video: 'http://www.google.com/schemas/sitemap-video/1.1',
  news: 'http://www.google.com/schemas/sitemap-news/0.9',
  xhtml: 'http://www.w3.org/1999/xhtml',
} as const;

/** Today's limits for one file, before gzip. */
export const LIMITS = { urls: 50_000, bytes: 52_428_800, sitemaps: 50_000 } as const;

/** The strictest limits that any edition has set, which every consumer accepts. */
export const STRICT_LIMITS = { urls: 50_000, bytes: 10_000_000, sitemaps: 1_000 } as const;

export const URL_LENGTH = { min: 12, max: 2_047 } as const;

export const EXTENSION_LIMITS = {
  imagesPerUrl: 1_000,
  videoTitle: 100,
  videoDescription: 2_048,
  videoSeconds: 28_800,
  newsPerFile: 1_000,
  newsAgeMs: 2 * 86_400_000,
} as const;

export const CHANGE_FREQUENCIES = ['always', 'hourly', 'daily', 'weekly', 'monthly', 'yearly', 'never'] as const;
export type ChangeFrequency = (typeof CHANGE_FREQUENCIES)[number];
