import { isLanguageTag } from '../extract/head.js';
import { EXTENSION_LIMITS } from '../protocol.js';
import { count } from '../wording.js';
import { checkDate, DAY_MS } from './dates.js';
import { type Located, quote, type Report } from './findings.js';
import { checkUrl } from './loc.js';
import { contentOf } from './schema.js';
import { type Element, nameOf } from './xml.js';

/** Each is the name of the extension's element, and of the rule for its findings. */
export type MediaKind = 'image' | 'video' | 'news';

interface Field {
  name: string;
  kind: MediaKind;
  report: Report;
}

/** Checks the text of a field. */
type Check = (value: Located, field: Field) => void;

interface Group {
  /** Each inner list names fields of which one must be there. */
  required: string[][];
  /** A field that is not named here is not checked: the extensions have many optional ones, and gain more. */
  fields: Record<string, Check | Group>;
}

const rule =
  (holds: (text: string) => boolean, demand: string): Check =>
  ({ text, line }, { name, kind, report }) => {
    if (!holds(text)) report.error(kind, line, `${name} ${quote(text)} ${demand}`);
  };

// A character takes two UTF-16 units at most, so a longer text need not be counted.
const atMost = (max: number): Check =>
  rule((text) => text.length <= 2 * max && [...text].length <= max, `is longer than ${count(max)} characters`);

const address: Check = (value, { report }) => void checkUrl(value, report);
const date: Check = (value, { name, report }) => void checkDate(name, value, report);
const retired: Check = ({ line }, { name, kind, report }) =>
  report.note(kind, line, `${name} is retired; Google no longer reads it`);

const duration = rule(
  (text) => /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= EXTENSION_LIMITS.videoSeconds,
  `is not a whole number of seconds from 1 to ${count(EXTENSION_LIMITS.videoSeconds)}`,
);

const recentDate: Check = (value, { name, kind, report }) => {
  const published = checkDate(name, value, report);
  // An article dated by its day alone may have appeared at the end of that day.
  if (!published || Date.now() - published.ms <= EXTENSION_LIMITS.newsAgeMs + (published.hasTime ? 0 : DAY_MS)) return;
  const days = EXTENSION_LIMITS.newsAgeMs / DAY_MS;
  report.note(kind, value.line, `${name} ${quote(value.text)} is over ${days} days old: too old for a news sitemap`);
};

const GROUPS: Record<MediaKind, Group> = {
  image: {
    required: [['loc']],
    fields: { loc: address, caption: retired, title: retired, license: retired },
  },
  video: {
    required: [['thumbnail_loc'], ['title'], ['description'], ['content_loc', 'player_loc']],
    fields: {
      thumbnail_loc: address,
      title: atMost(EXTENSION_LIMITS.videoTitle),
      description: atMost(EXTENSION_LIMITS.videoDescription),
      content_loc: address,
      player_loc: address,
      duration,
      publication_date: date,
      expiration_date: date,
    },
  },
  news: {
    required: [['publication'], ['publication_date'], ['title']],
    fields: {
      publication: {
        required: [['name'], ['language']],
        fields: { language: rule(isLanguageTag, 'is not a language code such as en or zh-cn') },
      },
      publication_date: recentDate,
    },
  },
};

function checkGroup(element: Element, group: Group, kind: MediaKind, report: Report): void {
  const { prefix, uri } = element.tag;
  const required = group.required.flat();
  const present = new Set<string>();
  for (const child of element.children) {
    const { local } = child.tag;
    const check = Object.hasOwn(group.fields, local) ? group.fields[local] : undefined;
    if (child.tag.uri !== uri || !(check || required.includes(local))) continue;
    if (present.has(local)) report.error(kind, child.line, `${nameOf(element)} has a second ${nameOf(child)}`);
    present.add(local);
    const value = contentOf(child);
    if (typeof check === 'object') checkGroup(child, check, kind, report);
    else if (!value.text && required.includes(local)) report.error(kind, child.line, `${nameOf(child)} is empty`);
    else check?.(value, { name: nameOf(child), kind, report });
  }
  for (const choices of group.required) {
    if (choices.some((name) => present.has(name))) continue;
    const names = choices.map((name) => `<${prefix && `${prefix}:`}${name}>`).join(' or ');
    report.error(kind, element.line, `${nameOf(element)} has no ${names}`);
  }
}

/** Checks an element of the image, video or news namespace that stands directly in an entry. */
export function checkMedia(element: Element, kind: MediaKind, report: Report): void {
  if (element.tag.local === kind) checkGroup(element, GROUPS[kind], kind, report);
  else
    report.error(kind, element.line, `${nameOf(element)} must stand inside <${kind}:${kind}>, not directly in <url>`);
}
