import { NAMESPACES } from '../protocol.js';
import { SIGNATURE } from '../version.js';

const ENTITIES: Record<string, string> = { '&': '&amp;', "'": '&apos;', '"': '&quot;', '<': '&lt;', '>': '&gt;' };
const NEEDS_ESCAPE = /[&'"<>]|[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Text for an element or an attribute. What XML cannot hold at all is dropped. */
export const escapeXml = (text: string): string => text.replace(NEEDS_ESCAPE, (sign) => ENTITIES[sign] ?? '');

export const element = (name: string, text: string): string => `<${name}>${escapeXml(text)}</${name}>`;

/** The same for a normalised URL, in which only two characters can need it. */
export const escapeUrl = (url: string): string => (url.includes('&') || url.includes("'") ? escapeXml(url) : url);

/** A W3C date and time, to the second. */
export const w3cTime = (time: number): string => `${new Date(time).toISOString().slice(0, 19)}Z`;

export const STYLESHEET_NAME = 'sitemap.css';

export type Extension = Exclude<keyof typeof NAMESPACES, 'sitemap'>;

const SCHEMAS = { urlset: 'sitemap.xsd', sitemapindex: 'siteindex.xsd' };

/** A whole file around `body`, which is elements one a line. */
export function xmlFile(
  root: keyof typeof SCHEMAS,
  body: string,
  hasStylesheet: boolean,
  extensions: readonly Extension[] = [],
): string {
  const { sitemap } = NAMESPACES;
  const attributes = [
    `xmlns="${sitemap}"`,
    ...extensions.map((name) => `xmlns:${name}="${NAMESPACES[name]}"`),
    'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"',
    `xsi:schemaLocation="${sitemap} ${sitemap}/${SCHEMAS[root]}"`,
  ];
  const stylesheet = hasStylesheet ? `<?xml-stylesheet type="text/css" href="${STYLESHEET_NAME}"?>\n` : '';
  return `<?xml version="1.0" encoding="UTF-8"?>\n${stylesheet}${SIGNATURE}\n<${root} ${attributes.join(' ')}>\n${body}</${root}>\n`;
}
