import { isLanguageTag } from '../extract/head.js';
import { hreflangProblem } from '../rules/language.js';
import { quote, type Report } from './findings.js';
import type { Alternate } from './listing.js';
import { checkUrl, identityOf } from './loc.js';
import { type Element, nameOf, trimSpace } from './xml.js';

function attribute(element: Element, name: string): string | undefined {
  const value = element.tag.attributes[name]?.value;
  return value === undefined ? undefined : trimSpace(value);
}

/** The same element also names a page's AMP, mobile and app versions, which have no language. */
function isAboutLanguage(link: Element): boolean {
  if (attribute(link, 'hreflang') !== undefined) return true;
  const isWebAddress = /^https?:/i.test(attribute(link, 'href') ?? '');
  return isWebAddress && attribute(link, 'rel') === 'alternate' && attribute(link, 'media') === undefined;
}

/** Checks the XHTML elements of the entry for `page`, and returns the other pages that they name. */
export function checkAlternates(elements: Element[], page: URL | undefined, report: Report): Alternate[] {
  const alternates: Alternate[] = [];
  const byLanguage = new Map<string, string>();
  const self = page && identityOf(page);
  let namesItself = false;

  for (const link of elements) {
    const { line } = link;
    const fail = (problem: string) => report.error('hreflang', line, `${nameOf(link)} ${problem}`);
    if (link.tag.local !== 'link') {
      fail('is not allowed: of XHTML, a sitemap takes only <link>');
      continue;
    }
    if (!isAboutLanguage(link)) continue;
    const language = attribute(link, 'hreflang')?.toLowerCase();
    const href = attribute(link, 'href');
    if (attribute(link, 'rel') !== 'alternate') fail('needs rel="alternate"');
    if (!language) fail('has no hreflang');
    else if (!isLanguageTag(language)) {
      fail(`has hreflang ${quote(language)}, which is not a language code such as en, en-GB or x-default`);
    } else {
      const problem = hreflangProblem(language);
      if (problem) report.note('hreflang', line, `search engines ignore hreflang ${quote(language)}: ${problem}`);
    }
    if (!href) fail('has no href');
    const url = href ? checkUrl({ text: href, line }, report) : undefined;
    if (!url) continue;

    const identity = identityOf(url);
    if (language && (byLanguage.get(language) ?? identity) !== identity) {
      fail(`gives hreflang ${quote(language)} to a second URL`);
    } else if (language) byLanguage.set(language, identity);
    if (identity === self) namesItself = true;
    else alternates.push({ url, line });
  }

  if (page && alternates[0] && !namesItself) {
    report.error(
      'hreflang',
      alternates[0].line,
      `the hreflang links of ${quote(page.href)} do not name the page itself`,
    );
  }
  return alternates;
}
