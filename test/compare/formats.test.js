import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { times } from '../support/server.js';
import { hitsOf, logLine, published, SITE, zip } from './support.js';

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const urlset = (...paths) =>
  `<urlset>${paths.map((path) => `<url><loc> ${SITE}${path} </loc></url>`).join('\n')}</urlset>`;
const index = (url) => `<sitemapindex>\n<sitemap><loc>${url}</loc></sitemap></sitemapindex>`;

const PAGES = `Top pages,Clicks,Impressions,CTR,Position\n${SITE}/a,7,9,1%,2.5\n${SITE}/x,1204,9000,1%,3\n"${SITE}/ü,1",3,4,1%,4\n`;
const QUERIES = 'Top queries,Clicks,Impressions\nshoes,9,9\nexample.com/login,5,5\nboots,1,1\n';
const SHEET = `<worksheet><sheetData>
  <row r="1"><c r="B1" t="s"><v>0</v></c><c r="C1" t="inlineStr"><is><t>Clicks</t></is></c></row>
  <row r="2"><c r="B2" t="s"><v>1</v></c><c r="C2"><f>1200+4</f><v>1204.0</v></c></row>
  <row r="4"><c r="B4" t="s"><v>2</v></c><c r="C4"><v>3</v></c></row></sheetData></worksheet>`;

test.each([
  ['Search Console', PAGES],
  ['with a byte-order mark and CRLF', `\ufeff${PAGES.replaceAll('\n', '\r\n')}`],
  [
    'in a language that has no known heading',
    PAGES.replace('Top pages,Clicks,Impressions', 'Sivut,Napsautukset,Näytöt'),
  ],
  [
    'as a German spreadsheet saves it',
    `sep=;\nBericht;;\n;;\nSeite;Klicks;CTR\n${SITE}/x;1.204;1,5%\n${SITE}/ü,1;3;2,0%\nSumme;1.207;`,
  ],
  [
    'its zip file',
    zip({ 'Queries.csv': QUERIES, 'Pages.csv': PAGES, 'Filters.csv': `Filter,Value\nDate,Week\nPage,${SITE}/f` }),
  ],
  [
    'a workbook',
    zip({
      'xl/worksheets/sheet1.xml': '<worksheet><row><c t="s"><v>0</v></c></row></worksheet>',
      'xl/worksheets/sheet2.xml': SHEET,
      'xl/sharedStrings.xml': `<sst><si><t>Page</t></si><si><r><t>/</t></r><r><t>x</t></r></si><si><t>/ü,1</t></si></sst>`,
    }),
  ],
  [
    'Google Analytics, with a total and further tables',
    `# ------\n# Account: Shop, Inc\n\nPage title,Page path,Views per user,Active users,Views\n,,1.2,900,1300\n"Two\nlines",/x,1,5,"1,204"\nNone,(not set),1,1,93\nU,"/ü,1",1,1,3\n\nDay Index,Views\n1/2/27,1300\n\nLanding page,Sessions\n/x,55\n`,
  ],
  [
    'with hosts and referrers',
    'Page referrer,Hostname,Page,Pageviews\nhttps://a.test/,www.example.com,/x,1204\n,example.com,"/ü,1",3\n,a.test,/y,9',
  ],
  ['addresses without a scheme', 'Page location\tViews\nexample.com/x\t1 204\nwww.example.com/ü,1\t3'],
  [
    'Matomo',
    utf16(`Label,Unique Pageviews,Pageviews,Metadata: url\nblog,9,9,\n/x,800,1204,${SITE}/x\n/index,1,3,"${SITE}/ü,1"`),
  ],
  ["Matomo's API", `label,nb_visits,nb_hits,metadata_url\n/x,800,1204,${SITE}/x\nu,1,3,"${SITE}/ü,1"`],
  ['with a row of units', 'Page,Views\n(path),(number)\n/x,1204\n"/ü,1",3'],
  ['no header', `/x;1204\n/ü,1;3\n`],
])('an export: %s', async (_, content) => {
  const result = await (await published()).compare({ file: content });
  expect(hitsOf(result)).toEqual(['/x 1204', '/%C3%BC,1 3']);
  expect(result.files.map(({ format }) => format)).toEqual(['export']);
});

test.each([
  ['plain', `${SITE}/p,1,2.html\n${SITE}/q?a=1;b=2&c=3\n${SITE}/a`],
  [
    'typed',
    `Old pages, by hand\r\n\r\n# first\r\n  "${SITE}/p,1,2.html" \r\nhttp://www.example.com/q?a=1;b=2&c=3#top\r\n/a  # kept\r\n`,
  ],
  ['UTF-16 with CR', utf16(`/p,1,2.html\r/q?a=1;b=2&c=3\r`)],
  ['with empty columns', `"/p,1,2.html",,\n/q?a=1;b=2&c=3,,\n`],
  ['with dates', `URL,Last crawled\n"${SITE}/p,1,2.html",2026-04-01\n${SITE}/q?a=1;b=2&c=3,2026-04-02\n`],
  ['a sitemap that is not valid', gzipSync(`\n<?xml version="1.0"?>${urlset('/p,1,2.html', '/q?a=1;b=2&c=3')}`)],
])('a list: %s', async (_, content) => {
  const result = await (await published()).compare({ file: content });
  expect([hitsOf(result), result.hasTraffic, result.warnings]).toEqual([
    ['/p,1,2.html 0', '/q?a=1;b=2&c=3 0'],
    false,
    [],
  ]);
});

const COMBINED =
  logLine('/\\xC3\\xBC%20b?id=1&utm_source=x') +
  logLine(`${SITE}/%c3%bc%20b?id=1`, 304) +
  logLine('/x', 200, { agent: 'a \\"GET /fake HTTP/1.1\\" 200' }) +
  logLine('/no', 404) +
  logLine('/no', 301) +
  logLine('/no', 200, { method: 'POST' }) +
  logLine('/no', 200, { agent: 'Mozilla/5.0 (compatible; crawlmap/0.1.0; sitemap generator)' }) +
  logLine('/logo.PNG?v=2') +
  '192.0.2.7 - - [02/Jan/2027:10:00:00 +0000] "\\x16\\x03\\x01" 400 0 "-" "-"\n';

test.each([
  ['combined', COMBINED],
  ['common', COMBINED.replace(/.*crawlmap.*\n/, '').replace(/ "-" ".*/g, '')],
  ['gzipped', gzipSync(COMBINED)],
  ['zipped', zip({ 'logs/access.log': COMBINED, '__MACOSX/._access.log': '\0\x05' })],
  ['of several hosts', `${COMBINED.replace(/^(?=.)/gm, 'www.example.com:8080 ')}a.test:80 ${logLine('/no')}`],
  [
    'W3C, whose fields change',
    `#Software: Microsoft Internet Information Services 10.0\r
#Fields: date cs-method cs-uri-stem cs-uri-query sc-status\r
2027-01-02 GET /ü+b id=1 200\r
2027-01-02 GET /no - 404\r
#Fields: sc-status cs-host cs-uri-query cs-uri-stem cs-method\r
304 example.com id=1 /ü+b GET\r
200 - - /x GET\r\n`,
  ],
  [
    "IIS's own",
    ['/ü+b, id=1', '/ü+b, id=1', '/x, -']
      .map((end) => `192.0.2.7, -, 01/02/27, 7:55:20, W3SVC2, WEB, 192.0.2.1, 45, 163, 3223, 200, 0, GET, ${end},\r\n`)
      .join(''),
  ],
])('a log: %s', async (_, content) => {
  const result = await (await published()).compare({ file: content });
  expect([hitsOf(result), result.files[0].skipped]).toEqual([['/%C3%BC%20b?id=1 2', '/x 1'], 0]);
});

test('an index leads to the shards beside it, and to no other host', async () => {
  const place = await published();
  place.save('one.xml.gz', gzipSync(urlset('/x', '/a')));
  const result = await place.compare({ 'old.xml': index(`${SITE}/maps/one.xml.gz`) });
  expect([hitsOf(result), result.unvisited]).toEqual([['/x 0'], [`${SITE}/`]]);
  await expect(
    place.compare({ 'old.xml': index('http://127.0.0.1:1/two.xml') }, { fetchShards: true }),
  ).rejects.toThrow(/old.xml, line 2: .* its host is not contacted/);
});

test('what a file does not say is a warning', async () => {
  const place = await published();
  const files = {
    'empty.log': '',
    'typed.txt': 'htps://example.com/z\n/a',
    'torn.log': `${logLine('/x')}192.0.2.7 - - [02/J\n${logLine('/x')}`,
    'audit.csv': `Address,Status,Seen\n${SITE}/x,200,5\nhttps://old.test/y,200,1\n`,
  };
  const result = await place.compare(files);
  expect(hitsOf(result)).toEqual(['/x 2']);
  expect(result.warnings.join('\n')).toMatch(
    /empty.log: it is empty.*typed.txt: 1 line had no address.*first at line 2.*on old.test.*--alias.*--hits-column/s,
  );
  expect(hitsOf(await place.compare(files, { alias: ['old.test'], hitsColumn: 'seen' }))).toEqual(['/x 7', '/y 1']);
});

test.each(
  [
    ['Dear all,\nthe site has moved.', /line 1: it names no URL/],
    ['<!doctype html>\n<a href="/x">\n/x', /line 1: it names no URL/],
    ['<rss>\n<channel/></rss>', /line 1: it is XML, but neither/],
    [`<urlset>\n<url><loc>${SITE}/x</url>`, /line 2: not well-formed/],
    [Buffer.from([0xd0, 0xcf, 0x11, 0xe0, 0, 0]), /line 1: it is not text/],
    [`${SITE}/x\n\nsecret words\n`, /line 3: it is neither a URL nor a path that begins with \/\.$/],
    [`${SITE}/x ${SITE}/y`, /line 1: it holds more than one address/],
    [Buffer.from('/x\n/gr\xfcn\n', 'latin1'), /line 2: it is neither UTF-8/],
    ['Page,Title,Views\n/x,"a\nb",1\n/y,c,1.2K\n', /line 4: "Views" holds no whole number/],
    ['Page,Views\n/x,1\n"/y,2\n/z,3\n', /line 3: a quote is not closed/],
    [`${logLine('/x')}one\ntwo\n`, /line 2: it is no line of a log/],
    ['#Version: 1.0\n#Fields: date cs-method cs-uri-stem\n', /line 2: its fields must include/],
    [`/x\n/${'y'.repeat(300_000)}`, /line 2: it is far too long/],
    [gzipSync(logLine('/x').repeat(99)).subarray(0, 90), /: the packed data is damaged/],
    [zip({ 'Queries.csv': QUERIES }), /: nothing in it is/],
    [zip({ 'Pages.csv': PAGES }).subarray(0, 99), /: the zip file is damaged/],
    [zip({ 'Pages.csv': PAGES }).fill(255, 40, 60), /damaged/],
  ].map(([content, problem]) => [problem, content]),
)('a file is refused by name: %s', async (problem, content) => {
  const error = await (await published()).compare({ input: content }).catch((thrown) => thrown);
  expect([error.name, error.kind]).toEqual(['CrawlmapError', 'usage']);
  expect(error.message).toMatch(/^Cannot read .*input/);
  expect(error.message).toMatch(problem);
});

test('rows and lines that span the pieces of a large file are whole', async () => {
  const rows = times(9_000, (i) => `"Größe\r\n${i}",/p${i % 3},2\r\n`).join('');
  const log = times(4_000, (i) => logLine(`/p${i % 2}`)).join('');
  const place = await published();
  const result = await place.compare({ csv: `Title,Page,Views\r\n${rows}`, log });
  expect([hitsOf(result), result.warnings]).toEqual([['/p0 8000', '/p1 8000', '/p2 6000'], []]);
  await expect(place.compare({ csv: `Title,Page,Views\r\n${rows}T,/x,?` })).rejects.toThrow('line 18002:');
});
