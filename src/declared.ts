/** What a reply says about itself. */

/** A video as its page describes it, complete or not. The addresses are keys. */
export interface Video {
  content?: string | undefined;
  player?: string | undefined;
  thumbnail?: string | undefined;
  title?: string | undefined;
  description?: string | undefined;
  seconds?: number | undefined;
  published?: number | undefined;
}

/** What a news sitemap says of a page. */
export interface Article {
  published: number;
  title?: string | undefined;
  publication?: string | undefined;
  language?: string | undefined;
}

/** What only some replies say, in the body or in the headers. Stored as JSON. */
export interface Declared {
  /** The directive as it was given. */
  noindex?: string;
  nofollow?: true;
  /** From when each search engine is told not to keep the page: 0 for a noindex, else its `unavailable_after`. */
  closed?: { Google?: number; Bing?: number };
  /** A key, or the address as written if it is not HTTP or leads ever deeper. */
  canonical?: string;
  /** The page names another canonical as well. */
  isDisputed?: true;
  /** The key that the page refreshes to after zero seconds. */
  refresh?: string;
  /** The page's own modified date. */
  modified?: number;
  /** hreflang: language and key. */
  alternates?: [string, string][];
  /** The page's own language. */
  language?: string;
  /** These three are read only when their option is on. Images are keys. */
  images?: string[];
  videos?: Video[];
  article?: Article;
  /** Keys of the site's own script files, and the key that their links are relative to if not the page's. */
  scripts?: string[];
  base?: string;
  /** The body shows nothing; `shell` if it has a script that may fill it. */
  empty?: 'blank' | 'shell';
  /** The names of the text fields of its GET forms, which are search terms. */
  searchFields?: string[];
  /** How many password fields it has. */
  passwords?: number;
  /** A script file's links, as written. */
  hrefs?: string[];
  /** A feed's dates: key and time. */
  dates?: [string, number][];
  /** A sitemap that crawlmap wrote. */
  own?: true;
}
