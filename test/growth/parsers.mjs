// Each parser that we wrote, with the pieces that its inputs are made of. `frames` hold an input at their "§".
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readFeed } from '../../dist/extract/feed.js';
import { sniffFormat } from '../../dist/extract/format.js';
import { jsonLdModified, readLinkHeader, readRefresh } from '../../dist/extract/head.js';
import { readRich } from '../../dist/extract/rich/read.js';
import { navigatesByValue, scriptLinks } from '../../dist/extract/script.js';
import { readSitemap } from '../../dist/extract/sitemap.js';
import { decodeText } from '../../dist/extract/text.js';
import { headMender } from '../../dist/net/mend-head.js';
import { parseDate } from '../../dist/rules/date.js';
import { readDirectives } from '../../dist/rules/directives.js';
import { retryAfterMs } from '../../dist/rules/retry.js';
import { parseRobots } from '../../dist/rules/robots.js';
import { validate } from '../../dist/validate/validate.js';

const SITE = 'https://example.com/';
const SPACE = [' ', '\t', '\r', '\n', '\u2028'];
/** "№" becomes another number in each repetition. */
const pieces = (text) => [...text.split('¦'), ...SPACE, 'a', '1', '№'];

const XML = pieces(
  `<¦>¦/>¦</¦"¦'¦=¦&¦&amp;¦&#¦;¦:¦<!--¦-->¦<![CDATA[¦]]>¦<?¦?>¦<!DOCTYPE ¦<a>¦</a>¦<a№>¦<a ¦ b№="c"¦ xmlns:p№="u"¦ xml:base="a/"¦<b xml:base="a/">¦<br>¦<b>Warning</b>¦<meta ¦charset¦${SITE}¦/¦%¦?¦é¦<url>¦</url>¦<loc>¦</loc>¦<url><loc>${SITE}№</loc></url>¦<lastmod>¦<item>¦</item>¦<link>¦</link>¦<link href="a"/>¦<link rel="next" href="№"/>¦<item><link>№</link></item>¦<x:link rel="alternate" hreflang="en" href="${SITE}№"/>`,
);
const URLSET = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:x="http://www.w3.org/1999/xhtml">';
const SITEMAP_FRAMES = [
  '§',
  `${SITE}§`,
  `${URLSET}§</urlset>`,
  `${URLSET}<url §><loc>${SITE}</loc></url></urlset>`,
  `${URLSET}<url><loc>${SITE}§</loc></url></urlset>`,
  `${URLSET}<url><loc>${SITE}</loc>§</url></urlset>`,
  `${URLSET}<url><loc>${SITE}</loc><lastmod>§</lastmod></url></urlset>`,
];
const jsonLd = (json) => `<script type="application/ld+json">${json}</script>`;

export const parsers = {
  scripts: {
    read: (text) => [scriptLinks(text), navigatesByValue(text)],
    frames: [
      'var y = "a.htm"; f§',
      'location = "a.htm"; §',
      'document.write("§ href")',
      'menu = {"§"a.htm"}',
      'y = "a.htm"; function §',
    ],
    pieces: pieces(
      '(¦)¦[¦]¦{¦}¦(y)¦[y]¦()¦(){¦y¦y,¦.y¦.¦,¦;¦:¦":[¦=¦+¦=>¦"¦\'¦`¦${¦/¦\\¦/*¦<¦<a ¦<a href=¦ onclick=¦|¦url=¦"a.htm",¦"№.htm",¦"a"+¦"<a "+y+¦f№(y);¦g();¦function ¦location=¦javascript:¦%',
    ),
  },
  feeds: {
    read: (text) => readFeed(text, SITE),
    frames: [
      '<rss>§',
      '<rss><item>§</item>',
      '<feed><entry §></entry>',
      '<rss><item><link>§</link></item>',
      '<rss><item><link §/></item>',
      '{"items":[§]}',
      '{"items":[{§}]}',
    ],
    pieces: [...XML, '{', '}', '[', ',', '\\', '"№":"a",', '{"url":"№"},'],
  },
  sitemaps: { read: (text) => readSitemap(text, SITE), frames: SITEMAP_FRAMES, pieces: XML },
  'formats and charsets': {
    read: (text) => [sniffFormat(Buffer.from(text), text), decodeText(Buffer.from(text), text, 'html')],
    frames: ['§', '<§', '<?xml §'],
    pieces: XML,
  },
  dates: {
    read: (text) => [parseDate(text), retryAfterMs(text, 0)],
    frames: ['§', 'Mon, 1 Jan 2024 §'],
    pieces: pieces('jan¦,¦.¦:¦-¦+¦(¦)¦gmt'),
  },
  'Link, refresh and robots headers': {
    read: (text) => [readLinkHeader(text), readRefresh(text), readDirectives([text])],
    frames: ['§', '<a>§', '<a>; rel=§', '0; url=§', '0§'],
    pieces: pieces('<¦>¦<a>¦"¦\'¦;¦,¦=¦:¦.¦rel¦; rel=¦url¦noindex¦bot:¦unavailable_after:'),
  },
  'heads of replies': {
    read(text) {
      const mender = headMender().resume();
      for (let at = 0; at < text.length; at += 16) mender.write(text.slice(at, at + 16));
      return new Promise((resolve) => mender.end(resolve));
    },
    frames: ['§', 'HTTP/1.1 200 OK§\r\n\r\n', 'HTTP/1.1 200 OK\r\nA: §\r\n\r\n', 'HTTP/1.1 100 §'],
    pieces: pieces('\r\n¦\r\n\r\n¦:¦a: b¦HTTP/¦HTTP/1.1 100 Continue\r\n\r\n'),
  },
  'robots.txt': {
    read(text) {
      const robots = parseRobots(text);
      return ['a', 'a1', '/', '1/a?'].map((part) => robots.blockedBy(`/${part.repeat(500)}`));
    },
    frames: ['§', 'User-agent: *\nDisallow: /§', 'User-agent: §\nDisallow: /'],
    pieces: pieces(
      '*¦*a¦$¦/¦%¦#¦:¦é¦\nDisallow: /¦\nAllow: /*¦\nDisallow: /*№*a*¦\nUser-agent: *¦\nSitemap: №¦\nCrawl-delay: ',
    ),
  },
  'rich markup': {
    read(text) {
      const source = { key: '/', bytes: Buffer.from(text), title: 'A', resolve: (href) => href };
      return [readRich(source, { images: true, videos: true, news: true }), jsonLdModified(`${text} dateModified`)];
    },
    frames: [
      '§',
      '<img srcset="§">',
      '<meta property="og:video" content="a"><meta property="og:video:duration" content="P§">',
      jsonLd('§'),
      jsonLd('[§{}]'),
      jsonLd('[{"@id":"x","url":"§{}]'),
      jsonLd('{"@type":"VideoObject","contentUrl":"a","name":"§"}'),
    ],
    pieces: pieces(
      '<¦>¦"¦,¦[¦{¦&¦&amp;¦T¦.¦2x¦"},¦{},¦<img src=№>¦<img ¦<video src=№>¦<video>¦<source src=№>¦<picture>¦<template>¦<meta name=№ content=a>¦<meta name=robots content=a>¦{"@type":"VideoObject","contentUrl":"№","thumbnail":{"@id":"x"}},¦{"@type":"VideoObject","contentUrl":"a"},¦{"@type":"Article","headline":"№"},',
    ),
  },
  validate: {
    async read(text) {
      const folder = mkdtempSync(join(tmpdir(), 'crawlmap-growth-'));
      writeFileSync(join(folder, 'sitemap.xml'), text);
      return validate(join(folder, 'sitemap.xml')).finally(() => rmSync(folder, { recursive: true }));
    },
    frames: SITEMAP_FRAMES,
    pieces: XML,
  },
};

/** A frame with one or two long runs of a few pieces, which is what makes a careless parser slow. */
export function recipeFor({ frames, pieces }, roll) {
  const pick = (items) => items[roll(items.length)];
  const some = (least, most) => Array.from({ length: least + roll(most - least + 1) }, () => pick(pieces)).join('');
  return [pick(frames), ...Array.from({ length: pick([1, 2]) }, () => [some(1, pick([1, 3])), some(0, 2)])];
}

/** A recipe is a frame and its runs, each with the text that follows it. */
export function inputOf([frame, ...runs], length) {
  const run = ([unit, after = '']) =>
    Array.from({ length: length / runs.length / unit.length }, (_, i) => unit.replaceAll('№', i)).join('') + after;
  return frame.replace('§', () => runs.map(run).join(''));
}
