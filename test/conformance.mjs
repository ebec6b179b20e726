// Holds the built parsers against the public test files in ../shared/data (or the folder given as the argument).
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { readFeed } from '../dist/extract/feed.js';
import { sniffFormat } from '../dist/extract/format.js';
import { decodeText } from '../dist/extract/text.js';
import { decodeRobots, parseRobots } from '../dist/rules/robots.js';

const DATA = process.argv[2] ?? fileURLToPath(new URL('../../shared/data', import.meta.url));

/** Differences that are meant, by the name of the check. */
const EXPLAINED = [
  [/utf.32.* (format|encoding)$/, 'UTF-32 is no web encoding: browsers do not read it either.'],
  [/gb2312.* encoding$/, 'The Encoding Standard calls gb2312 "gbk", and decodes it as gb18030.'],
  [/http_text_.* encoding$/, 'text/xml without a charset is UTF-8 since RFC 7303; feedparser says us-ascii.'],
  [
    /(no_encoding_ISO|uolNoticias).* encoding$/,
    'An undeclared charset is not guessed. The links are ASCII, and right.',
  ],
  [/rss_empty_document.* format$/, 'The file holds only a comment.'],
  [/link_base_content_location/, 'Content-Location is no base URL since RFC 7231.'],
  [/^(index-page|GoogleOnly_IndexHTML)/, 'Only Google lets "Allow: /a/index.html" allow /a/.'],
];

const read = (...path) => readFileSync(join(DATA, ...path));
const readJson = (...path) => JSON.parse(read(...path));
const tallies = new Map();
const usedExplanations = new Set();

function check(suite, name, actual, expected) {
  const tally = tallies.get(suite) ?? { same: 0, explained: 0, different: 0 };
  tallies.set(suite, tally);
  const explanation = EXPLAINED.find(([pattern]) => pattern.test(name));
  if (isDeepStrictEqual(actual, expected)) tally.same++;
  else if (explanation) {
    tally.explained++;
    usedExplanations.add(explanation);
  } else {
    tally.different++;
    console.error(`${suite}: ${name}: got ${JSON.stringify(actual)}, expected ${JSON.stringify(expected)}`);
  }
}

function checkEntry(suite, name, actual, expected, base) {
  const link = expected.origLink ?? expected.pheedoOrigLink ?? expected.link;
  if (link !== undefined)
    check(`${suite} links`, `${name} link`, actual?.url, link ? new URL(link, base).href : undefined);
  const date = expected.updated ?? expected.published ?? expected.created;
  // The expected dates have whole seconds.
  if (date) check(`${suite} dates`, `${name} date`, Math.floor(actual?.date / 1000), Date.parse(date) / 1000);
  if (expected.sourceLink) check(`${suite} links`, `${name} source`, actual?.url === expected.sourceLink, false);
}

function checkFeeds(suite) {
  for (const [name, expected] of Object.entries(readJson(suite, 'expected.json'))) {
    const body = read(suite, name);
    const contentType = expected.headers?.['content-type'];
    const base = expected.documentUrl ?? 'http://feed.test/';
    const { text, encoding } = decodeText(body, contentType, 'xml');
    check(`${suite} formats`, `${name} format`, sniffFormat(body, contentType), 'feed');
    if (expected.encoding) {
      const label = normalizeEncoding(expected.encoding) ?? normalizeEncoding(expected.encoding.replace('_', '-'));
      check(`${suite} encodings`, `${name} encoding`, encoding, label ?? expected.encoding);
    }
    // An entry without a page is dropped, so one that only tests a date is given a link.
    const isDateOnly = expected.entries?.every(
      (entry) => !('link' in entry) && (entry.updated ?? entry.published ?? entry.created),
    );
    const { entries } = readFeed(isDateOnly ? text.replace(/<\/(?:item|entry)>/g, '<link href="/"/>$&') : text, base);
    const linked = (expected.entries ?? []).filter(({ link }) => link !== '');
    if (suite !== 'feedparser') check(`${suite} counts`, `${name} count`, entries.length, linked.length);
    for (const [index, entry] of linked.entries()) {
      checkEntry(suite, `${name} #${index}`, entries[index], entry, base);
    }
  }
}

function checkRobots(file) {
  for (const row of readJson('robots', file).filter(({ skip }) => !skip)) {
    const body = row.robotsBase64 ? Buffer.from(row.robotsBase64, 'base64') : Buffer.from(row.robots);
    const { href, origin } = new URL(row.url);
    const evidence = parseRobots(decodeRobots(body), row.agent).blockedBy(href.slice(origin.length));
    check('robots', row.id, evidence ? 'disallowed' : 'allowed', row.expected);
  }
}

function checkEncodings(file) {
  const cases = read('html5lib-encoding', file).toString('latin1').split('#data\n').slice(1);
  for (const [index, text] of cases.entries()) {
    const [page, label] = text.split('\n#encoding\n');
    const { encoding } = decodeText(Buffer.from(page, 'latin1'), undefined, 'html');
    check('html5lib encodings', `${file} #${index}`, encoding, normalizeEncoding(label.trim()));
  }
}

for (const suite of ['real-feeds', 'format-samples', 'feedparser']) checkFeeds(suite);
for (const file of ['spec-test.json', 'unit-test.json', 'rfc9309-derived.json']) checkRobots(file);
for (const file of ['tests1.dat', 'tests2.dat', 'test-yahoo-jp.dat']) checkEncodings(file);

console.table(Object.fromEntries(tallies));
for (const explanation of EXPLAINED) {
  console.log(`${usedExplanations.has(explanation) ? 'Explained' : 'No longer needed'}: ${explanation[1]}`);
}
const passed = [...tallies.values()].every(({ different }) => different === 0);
process.exitCode = passed && usedExplanations.size === EXPLAINED.length ? 0 : 1;
