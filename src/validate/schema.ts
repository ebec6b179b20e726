import { CHANGE_FREQUENCIES, NAMESPACES } from '../protocol.js';
import { checkLastmod } from './dates.js';
import { clip, Fatal, type Located, quote, type Report } from './findings.js';
import { type Element, nameOf, trimSpace } from './xml.js';

/** What sitemap.xsd and siteindex.xsd say of the two kinds of file. */
const SHAPES = {
  urlset: { entry: 'url', fields: ['loc', 'lastmod', 'changefreq', 'priority'], ordered: true, extensible: true },
  sitemapindex: { entry: 'sitemap', fields: ['loc', 'lastmod'], ordered: false, extensible: false },
};

export interface Schema {
  root: keyof typeof SHAPES;
  /** The namespace that the file uses. If it is the wrong one, that is said once and not at every element. */
  namespace: string;
}

export interface Entry {
  loc: Located | undefined;
  extensions: Element[];
}

const FREQUENCIES: readonly string[] = CHANGE_FREQUENCIES;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)$/;
const XMLNS = 'http://www.w3.org/2000/xmlns/';
const XSI = 'http://www.w3.org/2001/XMLSchema-instance';
export const OTHER_ROOTS = {
  html: 'this is an HTML page, not a sitemap',
  rss: 'this is an RSS feed, which validate does not check',
  feed: 'this is an Atom feed, which validate does not check',
};

export const contentOf = (element: Element): Located => ({ text: trimSpace(element.text), line: element.line });

export const isDecimalUpTo = (text: string, max: number): boolean =>
  DECIMAL.test(text) && Number(text) >= 0 && Number(text) <= max;

function checkAttributes(element: Element, report: Report): void {
  for (const name in element.tag.attributes) {
    const { uri, local } = element.tag.attributes[name] ?? {};
    if (uri === XMLNS || (uri === XSI && (local === 'schemaLocation' || local === 'noNamespaceSchemaLocation')))
      continue;
    report.error('schema', element.line, `${nameOf(element)} may not have the attribute ${quote(name)}`);
  }
}

export function checkRoot(root: Element, report: Report): Schema {
  const { local, uri } = root.tag;
  if (local !== 'urlset' && local !== 'sitemapindex') {
    const what = Object.entries(OTHER_ROOTS).find(([name]) => name === local)?.[1] ?? 'this is not a sitemap';
    throw new Fatal('schema', root.line, `${what}: the root is ${nameOf(root)}, not <urlset> or <sitemapindex>`);
  }
  // saxes trims a namespace name; other parsers do not.
  const written = root.tag.attributes[root.tag.prefix ? `xmlns:${root.tag.prefix}` : 'xmlns']?.value;
  if (written !== NAMESPACES.sitemap) {
    const found = written ? `the namespace ${quote(written)}` : 'no namespace';
    report.error('namespace', root.line, `${nameOf(root)} has ${found}; it needs xmlns="${NAMESPACES.sitemap}"`);
  }
  checkAttributes(root, report);
  return { root: local, namespace: uri };
}

export function reportLooseText(parent: string, { text, line }: Located, report: Report): void {
  report.error('schema', line, `the text ${quote(text)} stands directly in <${parent}>, which holds only elements`);
}

function isExtension({ tag }: Element, schema: Schema): boolean {
  return SHAPES[schema.root].extensible && tag.uri !== '' && tag.uri !== schema.namespace;
}

function reportUnexpected(element: Element, parent: string, allowed: string[], report: Report): void {
  const { local, uri } = element.tag;
  if (allowed.includes(local)) {
    report.error('namespace', element.line, `${nameOf(element)} is in the wrong namespace, ${quote(uri)}`);
    return;
  }
  const expected = allowed.map((name) => `<${name}>`).join(', ');
  report.error('schema', element.line, `${nameOf(element)} is not allowed in <${clip(parent)}>; expected ${expected}`);
}

function checkField(field: Element, report: Report): void {
  const { line, text, children, tag } = field;
  checkAttributes(field, report);
  if (children[0]) {
    report.error('schema', children[0].line, `${nameOf(field)} may hold only text, not ${nameOf(children[0])}`);
  } else if (tag.local === 'lastmod') checkLastmod(contentOf(field), report);
  else if (tag.local === 'changefreq' && !FREQUENCIES.includes(text)) {
    report.error('schema', line, `<changefreq> ${quote(text)} is not exactly one of ${FREQUENCIES.join(', ')}`);
  } else if (tag.local === 'priority' && !isDecimalUpTo(trimSpace(text), 1)) {
    report.error('schema', line, `<priority> ${quote(text)} is not a decimal number from 0.0 to 1.0`);
  }
}

/** Checks a child of the root, and returns its parts if it is an entry. Extensions may stand before the first entry. */
export function checkEntry(element: Element, schema: Schema, isFirst: boolean, report: Report): Entry | undefined {
  const { entry, fields, ordered } = SHAPES[schema.root];
  if (element.tag.local !== entry || element.tag.uri !== schema.namespace) {
    if (isFirst && isExtension(element, schema) && element.tag.local !== entry) {
      report.note(
        'namespace',
        element.line,
        `${nameOf(element)} is an extension outside any <url>, and is not checked`,
      );
    } else reportUnexpected(element, schema.root, [entry], report);
    return undefined;
  }
  checkAttributes(element, report);
  if (trimSpace(element.text)) reportLooseText(entry, contentOf(element), report);

  const found: (Element | undefined)[] = [];
  const extensions: Element[] = [];
  let previous: { element: Element; rank: number } | undefined;
  for (const child of element.children) {
    const own = child.tag.uri === schema.namespace ? fields.indexOf(child.tag.local) : -1;
    const rank = isExtension(child, schema) ? fields.length : own;
    if (rank < 0) {
      reportUnexpected(child, entry, fields, report);
      continue;
    }
    if (found[rank]) {
      report.error('schema', child.line, `<${entry}> has a second ${nameOf(child)}`);
      continue;
    }
    if (ordered && previous && rank < previous.rank) {
      const order = `the order is ${fields.join(', ')}, then extensions`;
      report.error('schema', child.line, `${nameOf(child)} must come before ${nameOf(previous.element)}: ${order}`);
    }
    previous = { element: child, rank };
    if (own < 0) extensions.push(child);
    else {
      found[rank] = child;
      checkField(child, report);
    }
  }
  const [loc] = found;
  if (!loc) report.error('schema', element.line, `<${entry}> has no <loc>`);
  return { loc: loc && contentOf(loc), extensions };
}
