import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { validate } from '../../src/validate/validate.js';
import { scratch } from '../support/folder.js';

export const SITE = 'https://example.com';
export const NS = 'http://www.sitemaps.org/schemas/sitemap/0.9';
export const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';
const EXTENSIONS = [
  'xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"',
  'xmlns:video="http://www.google.com/schemas/sitemap-video/1.1"',
  'xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"',
  'xmlns:xhtml="http://www.w3.org/1999/xhtml"',
].join(' ');

const absolute = (address) => (address.startsWith('/') ? SITE + address : address);

/** An entry for a path on SITE or a whole URL. */
export const url = (address, more = '') => `<url><loc>${absolute(address)}</loc>${more}</url>`;

/** In both kinds of file the entries stand one a line, from line 3. */
export const urlset = (entries) =>
  `${DECLARATION}\n<urlset xmlns="${NS}" ${EXTENSIONS}>\n${entries.join('\n')}\n</urlset>\n`;

export function index(addresses) {
  const entries = addresses.map((address) => `<sitemap><loc>${absolute(address)}</loc></sitemap>`);
  return `${DECLARATION}\n<sitemapindex xmlns="${NS}">\n${entries.join('\n')}\n</sitemapindex>\n`;
}

/** Writes the files into a new folder, and returns the path of the first. */
export function write(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return join(folder, Object.keys(files)[0]);
}

export const validateFiles = (files, options) => validate(write(files), options);
export const validateOne = (content, options) => validateFiles({ 'sitemap.xml': content }, options);

/** Each finding as "line severity rule". */
export const brief = ({ findings }) => findings.map(({ line, severity, rule }) => `${line} ${severity} ${rule}`);

/** The same, after the name of its file. */
export const briefWithFiles = (result) =>
  brief(result).map((finding, i) => `${result.findings[i].file.split(/[/\\]/).at(-1)}:${finding}`);
