import { EXTENSION_LIMITS, NAMESPACES } from '../protocol.js';
import { count } from '../wording.js';
import { quote, type Report } from './findings.js';
import { checkAlternates } from './hreflang.js';
import type { Alternate } from './listing.js';
import { checkMedia, type MediaKind } from './media.js';
import { type Element, nameOf } from './xml.js';

export interface Extras {
  hasMedia: boolean;
  alternates: Alternate[];
}

const MEDIA = new Map<string, MediaKind>([
  [NAMESPACES.image, 'image'],
  [NAMESPACES.video, 'video'],
  [NAMESPACES.news, 'news'],
]);
// The namespace that was probably meant, by the name of an element that is in an unknown one.
const MEANT = new Map<string, string>([
  ...[...MEDIA].map(([namespace, kind]): [string, string] => [kind, namespace]),
  ['link', NAMESPACES.xhtml],
]);

/** Returns the function that checks the extensions of each entry of one file. */
export function extensionChecker(report: Report): (elements: Element[], page: URL | undefined) => Extras {
  const unknown = new Set<string>();
  let newsInFile = 0;

  function noteUnknown(element: Element): void {
    const { uri, local } = element.tag;
    if (unknown.has(uri)) return;
    unknown.add(uri);
    const meant = MEANT.get(local);
    const advice = meant ? `; search engines expect ${meant}` : ', and is not checked';
    report.note('namespace', element.line, `${nameOf(element)} is in the unknown namespace ${quote(uri)}${advice}`);
  }

  return (elements, page) => {
    const links: Element[] = [];
    const inEntry = { image: 0, video: 0, news: 0 };
    for (const element of elements) {
      const { line, tag } = element;
      const kind = MEDIA.get(tag.uri);
      if (!kind) {
        if (tag.uri === NAMESPACES.xhtml) links.push(element);
        else noteUnknown(element);
        continue;
      }
      checkMedia(element, kind, report);
      if (tag.local !== kind) continue;
      inEntry[kind]++;
      if (kind === 'image' && inEntry.image === EXTENSION_LIMITS.imagesPerUrl + 1) {
        report.error(kind, line, `more than ${count(EXTENSION_LIMITS.imagesPerUrl)} images for one URL`);
      }
      if (kind === 'news' && inEntry.news > 1) report.error(kind, line, `<url> has a second ${nameOf(element)}`);
      else if (kind === 'news' && ++newsInFile === EXTENSION_LIMITS.newsPerFile + 1) {
        report.error(
          kind,
          line,
          `more than ${count(EXTENSION_LIMITS.newsPerFile)} news articles in one file; split it`,
        );
      }
    }
    return {
      hasMedia: inEntry.image + inEntry.video + inEntry.news > 0,
      alternates: links.length > 0 ? checkAlternates(links, page, report) : [],
    };
  };
}
