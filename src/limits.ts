/** Bounds on what a site can make a crawl do. Each is well above what real sites bring; docs/crawling.md lists them. */

/** After decompression. The protocol lets a sitemap have 50 MiB. */
export const MAX_BODY_BYTES = 64 * 2 ** 20;

/** Of bodies over 1 MiB that are on their way in. Past it they come one at a time. */
export const MAX_BYTES_IN_HAND = 32 * 2 ** 20;

/** A document is known by its length and this much of its beginning, which even a slow server sends in time. */
export const DOCUMENT_SAMPLE_BYTES = 2 ** 20;

/** So much of a document is searched for edits. */
export const MAX_DOCUMENT_BYTES = 16 * 2 ** 20;

export const MAX_LINKS_PER_PAGE = 500_000;

/** A longer script in a page is an application or its data, and is not searched for menus. */
export const MAX_SCRIPT_LENGTH = 4 * 2 ** 20;

/** Parsed, JSON may take thirty times its size. */
export const MAX_JSON_LD_LENGTH = 2 * 2 ** 20;

/** How many characters the relative addresses of one feed or sitemap may take from its `xml:base`, all together. */
export const MAX_BASE_CHARACTERS = 32 * 2 ** 20;

/** No URL is half as long. */
export const MAX_PATTERN_LENGTH = 4_096;

/** Browsers give up after 20. */
export const MAX_REDIRECTS = 20;

/** A longer link is stored cut to this length. It could never be listed. */
export const MAX_KEY_LENGTH = 4_096;

/** RFC 9309 asks for at least 500 KiB. */
export const MAX_ROBOTS_BYTES = 4 * 2 ** 20;

/** Longer, and a night would cover fewer than 150 pages. */
export const MAX_CRAWL_DELAY_SECONDS = 600;
