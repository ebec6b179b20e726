import { z } from 'zod';
import { CHANGE_FREQUENCIES, type ChangeFrequency, LIMITS, STRICT_LIMITS } from '../protocol.js';

/** `value` names the option's argument in `--help`. A description is the option's help text; `without` is that of `--no-…`. */
const about = (description: string, value?: string): { description: string; value?: string } => ({
  description,
  ...(value && { value }),
});

const text = z.string().min(1, 'must not be empty');
const flag = z.boolean().default(false);
const list = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> => z.array(item).default([]);
const whole = (min: number, max: number): z.ZodNumber => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.number({ error }).int({ error }).min(min, { error }).max(max, { error });
};
const seconds = (max: number): z.ZodNumber => {
  const error = `must be a number of seconds above 0, at most ${max}`;
  return z.number({ error }).positive({ error }).max(max, { error });
};

export const httpUrl = z.string().refine((value) => /^https?:$/.test(URL.parse(value)?.protocol ?? ''), {
  error: 'must be a whole address that begins with http:// or https://',
});
const pattern = z
  .string()
  .regex(/^[/*]\S*( +\S+)*$/, 'must be a robots.txt pattern that begins with / or *, such as /tmp/ or /*?sort=');
const hostOf = (value: string): string | undefined =>
  URL.parse(/^https?:\/\//i.test(value.trim()) ? value : `http://${value.trim()}`)?.host;
/** Typed as a host or as an address, and handed on as a bare host in lower case. */
const host = z
  .string()
  .refine((value) => /^[\w.:[\]-]+$/.test(hostOf(value) ?? '') && !/^(?!https?:)\w+:\/|^\//i.test(value.trim()), {
    error: 'must be a host, such as old-name.example',
  })
  .overwrite((value) => hostOf(value) ?? value);
const headerLine = z
  .string()
  .regex(/^[\w!#$%&'*+.^`|~-]+:[\t\x20-\x7e\x80-\xff]*$/, 'must look like "Name: value", on one line');
const byPattern = (value: string, example: string): z.ZodString =>
  z.string().regex(new RegExp(`^([/*].*=)?(${value})$`), `must look like ${example}`);
/** The same schema, with a type that lets the compiler refuse a mistyped value. */
const typed = <Text extends string>(schema: z.ZodString): z.ZodType<string, Text> =>
  schema as z.ZodType as z.ZodType<string, Text>;

const sectionRule = z
  .string()
  .regex(
    /^[a-z][a-z\d-]{0,59}=[/*]\S*( +\S+)*$/i,
    'must look like blog=/blog/: a name of up to 60 letters, digits and dashes that begins with a letter, and a pattern',
  )
  .refine((rule) => !/^(?:index|news)=/i.test(rule), 'cannot be named index or news, as files of crawlmap are');
/** Such names are one file on Windows and macOS. */
function differInCaseAlone(rules: string[]): boolean {
  const names = [...new Set(rules.map((rule) => rule.replace(/=.*/, '')))];
  return new Set(names.map((name) => name.toLowerCase())).size < names.length;
}

/** Where things are kept. */
export const placeShape = {
  out: text
    .optional()
    .meta(
      about(
        'where the files are published: a folder, which may be the web root, or s3://bucket/prefix (default: <storage>/<site>/public, or the folder that is crawled)',
        'DIR',
      ),
    ),
  storage: text
    .default('storage')
    .meta(about('state and report.html, in a folder for each site; or s3://bucket/prefix', 'DIR')),
};

/** Where the commands that read storage find it. */
export const lookupShape = {
  storage: placeShape.storage,
  config: text.optional().meta(about('take the storage from this config file', 'FILE')),
};

/** What the published files look like. */
export const writerShape = {
  sitemapUrl: httpUrl
    .optional()
    .meta(about("the folder that the files are served from (default: the site's root folder)", 'URL')),
  includeSitemap: list(httpUrl).meta(about("name one more of the site's own sitemaps in the index", 'URL')),
  section: z
    .array(sectionRule)
    .refine((rules) => !differInCaseAlone(rules), 'must spell each name in one way, in upper and lower case')
    .default([])
    .meta(about('put these URLs in shards of their own, as in blog=/blog/; the first match counts', 'NAME=PATTERN')),
  gzip: flag.meta(about('write shards as .xml.gz, and a .gz beside each text list')),
  maxUrls: whole(1, LIMITS.urls).default(STRICT_LIMITS.urls).meta(about('the most URLs in one shard', 'N')),
  maxBytes: whole(1_000, LIMITS.bytes)
    .default(STRICT_LIMITS.bytes)
    .meta(about('the most bytes in one shard, before gzip', 'N')),
  maxSitemaps: whole(1, LIMITS.sitemaps)
    .default(STRICT_LIMITS.sitemaps)
    .meta(about('the most sitemaps in one index', 'N')),
  changefreq: list(
    typed<ChangeFrequency | `${string}=${ChangeFrequency}`>(
      byPattern(CHANGE_FREQUENCIES.join('|'), `/news/=daily, with one of ${CHANGE_FREQUENCIES.join(', ')}`),
    ),
  ).meta(about('set changefreq, as in /news/=daily; the first pattern that matches counts', '[PATTERN=]VALUE')),
  priority: list(byPattern('0|1|0?\\.\\d{1,3}|1\\.0{1,3}', '/shop/=0.8, with a number from 0 to 1')).meta(
    about('set priority, as in /shop/=0.8; the first pattern that matches counts', '[PATTERN=]VALUE'),
  ),
  stylesheet: flag.meta(about('publish a stylesheet that makes the XML readable in a browser')),
};

/** Which URLs are fetched and listed. */
export const scopeShape = {
  seed: list(text).meta(about('one more page, feed or sitemap to start from', 'URL')),
  exclude: list(pattern).meta(about('never fetch these URLs; patterns are written as in robots.txt', 'PATTERN')),
  unlisted: list(pattern).meta(about('fetch and follow these URLs, but do not list them', 'PATTERN')),
  include: list(pattern).meta(about('list only these URLs, and still follow the others', 'PATTERN')),
  allow: list(pattern).meta(
    about("overrule crawlmap's own guesses (view, blank, trap, duplicate and the others) for these URLs", 'PATTERN'),
  ),
  prefer: list(pattern).meta(about('of several addresses of one page, list the one that matches', 'PATTERN')),
  dropParam: list(z.string().regex(/^[^\s=&?#]+$/, "must be a parameter's name, such as sort")).meta(
    about('take this parameter out of every link', 'NAME'),
  ),
  alias: list(host).meta(about("another domain whose links are the site's own; it is never contacted", 'HOST')),
  followNofollow: flag.meta(about('follow links although they or their page say nofollow')),
  maxPages: whole(1, 1e9).optional().meta(about('fetch at most this many pages', 'N')),
  maxDepth: whole(0, 1e9).optional().meta(about('go at most this many clicks from the homepage', 'N')),
  ignore: list(text).meta(about("a CSS selector whose text never counts as a page's own", 'SELECTOR')),
  lastmod: z
    .boolean()
    .default(true)
    .meta({ ...about("write each page's date"), without: 'write no page dates' }),
  publicUrl: httpUrl
    .optional()
    .meta(about('list the pages under this address (for a folder or a staging site)', 'URL')),
  closedStaging: flag.meta(
    about('with --public-url, pass over the "Disallow: /" and the noindex that close your whole staging site'),
  ),
  failOn: list(z.enum(['broken', 'lost'], 'must be broken, lost or both')).meta({
    ...about('publish nothing and exit with 4 if a link is broken, or a published page is lost', 'broken,lost'),
    separator: ',',
  }),
  dryRun: flag.meta(about('crawl and tell what would change, without publishing')),
  force: flag.meta(about('publish although the guard objects to a loss')),
};

/** How the site is asked. */
export const transportShape = {
  concurrency: whole(1, 256)
    .default(8)
    .meta(about('the most requests in flight; the crawler finds its own pace below it', 'N')),
  timeout: seconds(86_400).default(30).meta(about('deadline for one whole request, body included', 'SECONDS')),
  timeBudget: seconds(2_000_000)
    .optional()
    .meta(about('stop fetching after this long and publish; pages not reached keep their state', 'SECONDS')),
  proxy: httpUrl
    .optional()
    .meta(about('send every request through this proxy (default: HTTP_PROXY, HTTPS_PROXY and NO_PROXY)', 'URL')),
  header: list(headerLine).meta(about('one more request header, sent to the site alone', '"NAME: VALUE"')),
  userAgent: z
    .string()
    .regex(/^[\x20-\x7e]+$/, 'must be one line of ASCII')
    .optional()
    .meta(about("the User-Agent to send in place of crawlmap's own", 'TEXT')),
  insecure: flag.meta(about('accept bad certificates and old TLS')),
};

const richShape = {
  images: flag.meta(about("list each page's own images")),
  videos: flag.meta(about("list each page's videos")),
  news: flag.meta(about('publish a news sitemap of the articles of the last two days')),
  newsOnly: list(pattern).meta(about('take these URLs for news, and no others; needs no --news', 'PATTERN')),
  newsName: z
    .string()
    .regex(/\S/, 'must not be empty')
    .optional()
    .meta(about("the publication's name in the news sitemap, as Google News shows it", 'NAME')),
  render: flag.meta(about("run each page's scripts in Chromium before reading it")),
  renderOnly: list(pattern).meta(about('render these URLs and no others', 'PATTERN')),
  browser: text.optional().meta(about('the Chromium or Chrome to render with (default: the first on PATH)', 'FILE')),
};

const noticeShape = {
  indexnowKey: z
    .string()
    .regex(/^[a-zA-Z\d-]{8,128}$/, 'must be 8 to 128 letters, digits or dashes')
    .optional()
    .meta(about('send changed URLs to IndexNow with this key', 'KEY')),
  indexnowUrl: httpUrl.default('https://api.indexnow.org/indexnow').meta(about('the IndexNow service', 'URL')),
  webhook: httpUrl
    .optional()
    .meta(about('POST to this address when a run fails or is held back, or the site needs a look', 'URL')),
  afterPublish: text.optional().meta(about('run this shell command after publishing', 'COMMAND')),
};

/** The options of a crawl, under their headings in `--help`. */
export const OPTION_GROUPS = {
  Places: placeShape,
  'What is listed': scopeShape,
  Files: writerShape,
  Requests: transportShape,
  'Extensions and scripts': richShape,
  'Telling others': noticeShape,
};

/** Every option of a crawl but the start URL. */
export const settingsShape = {
  ...placeShape,
  ...scopeShape,
  ...writerShape,
  ...transportShape,
  ...richShape,
  ...noticeShape,
};

export const crawlSchema = z.strictObject({
  url: text.meta(about('the homepage, or a built folder such as ./dist')),
  ...settingsShape,
});
export const writeSchema = z.strictObject({ ...placeShape, ...writerShape });
export const placeSchema = z.strictObject(placeShape);
export const rollbackSchema = z.strictObject({ ...placeShape, ...lookupShape, afterPublish: noticeShape.afterPublish });

/** As the user gives them. */
export type CrawlSettings = z.input<typeof crawlSchema>;
export type WriteSettings = z.input<typeof writeSchema>;
export type RollbackSettings = z.input<typeof rollbackSchema>;

/** Checked, with the defaults filled in. */
export type Options = z.output<typeof crawlSchema>;
export type WriterOptions = z.output<typeof writeSchema>;
export type RollbackOptions = z.output<typeof rollbackSchema>;
export type Places = z.output<typeof placeSchema>;
export type Lookup = z.output<z.ZodObject<typeof lookupShape>>;
