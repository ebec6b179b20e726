import type { Cause } from '../model.js';
import { CLOCK } from '../rules/blocks.js';
import { showsDay, showsTime } from '../rules/clock.js';
import { ANY_PART, isAmount, type Line } from '../rules/lines.js';
import { isAgeBetween, isTimeUnit, joinsAge, tellsAge } from './ages.js';

/** A label, a unit or a byline with its age fits in so many characters, and a counter with its label in so many. */
const [NEAR, BRIEF] = [60, 24];
/** Calendars call a day "Yesterday" or by its weekday for up to a week. */
const DAYS_NAMED = [0, 1, 2, 3, 4, 5, 6, 7];

/** What the words beside a number make of it. A `price` may be a measure. A `plain` number could be a count. */
export type Role = 'age' | 'counter' | 'price' | 'plain' | 'other';

export interface Wording {
  /** One for each number. */
  roles: Role[];
  /** What may have changed its words: "6 days ago" becomes "last week", "1 view" "2 views", and "Yesterday" a date. */
  tells: 'presence' | 'clock' | 'age' | 'counter' | 'date' | undefined;
  /** The words that must have stayed for that, in a line that says more. */
  keeps: 'head' | 'tail' | undefined;
}

const COUNTED =
  '(?:page ?)?views?|hits|visit(?:s|ors?|es|eurs?|as|antes?|e|atori)|reads|downloads|likes|votes|comments?|repl(?:y|ies)|posts|queries|' +
  'aufrufe|zugriffe|besucher|klicks|kommentare|beiträge|vues?|lectures|téléchargements|commentaires|vistas|lecturas|descargas|comentarios|' +
  'visualizzazioni|visualizações|acessos|weergaven|bezoekers|visningar|wyświetle\\p{L}+|odsłon\\p{L}?|görüntülenme|' +
  'visninger|katselu\\p{L}*|zobrazení|megtekintés|vizualizări|okunma|προβολ\\p{L}+|مشاهد\\p{L}+|بازدید|צפיות|lượt xem|dilihat|' +
  'просмотр\\p{L}*|посетител\\p{L}+|перегляд\\p{L}*|[浏瀏][览覽][次量数數]*|[阅閱][读讀][次量数數]*|点击[次量数]*|閲覧[回数]*|アクセス数?|조회수?';
const SEEN =
  'read|viewed|seen|visited|accessed|downloaded|gelesen|angesehen|lu|vu|consultée?|leído|visto|letto|lido|gelezen|bekeken|luettu|läst|læst|lest|czytano|přečteno';
const PRICED =
  'prices?|costs?|fees?|rent|rates?|fares?|miete|\\p{L}*preis|prix|tarif|precio|prezzo|preço|prijs|pris|hinta|cena|preț|ár|fiyat|harga|giá|τιμή|цена|ціна|стоимость|' +
  'السعر|قیمت|מחיר|ราคา|[价價価]格|售价|가격';

/** A word counts in a text without spaces too, where no Latin letter stands before it. */
const label = (words: string): RegExp => new RegExp(`(?<![a-z])(?:${words})(?: n[or]\\.?| number)?[\\s:：#=(]*$`, 'u');
const COUNTER_LABEL = label(COUNTED);
const PRICE_LABEL = label(`(?:${PRICED})(?: from| ab| \\(.{1,12}\\))?`);
const SEEN_LABEL = label(SEEN);
/** A word with a colon after it is the label of the next number. */
const COUNTER_UNIT = new RegExp(`^k?\\s*次?(?:${COUNTED}|mal gelesen)(?![a-z]|\\s*[:：])`, 'u');
const TIMES = /^\s*(?:times?|mal|fois|veces|volte|vezes|keer|kertaa|gånger|ganger?|razy|krát)(?!\p{L})/u;
const SECONDS = /^\s*(?:m?s(?!\p{L})|se[ckg]|сек|秒)/u;
const DECIMALS = /\d[.,]\d{2,}$/;
const SHARE = /^\s*(?:%|per ?cent|prozent) (?:of|aller|des?|du|del) /u;
const MEASURE = /^(?:[.,][-–—]|\s*\p{Sc}(?! ?\d))|^\s*(?:[kmc]?[gml]|m[²2]|lbs?|oz|ft|k?w|кг|см|мм)(?![\p{L}\p{Nd}])/u;
const PRESENCE =
  /(?<!\p{L})(?:users?|members?|guests?(?:\(s\))?|visitors?|people|who(?:['’]s| is| was)|wer (?:ist|war)|qui est|quién está|benutzer|mitglieder|besucher|gäste|utilisateurs?|membres?|invités?|usuarios?|utenti) (?:\p{L}+ ){0,2}(?:online|browsing|viewing|en ligne|parcourant|en línea|navegando|in linea)|сейчас на (?:сайте|форуме)/u;

/** A word with a digit in it, as the fingerprint counts them. The group is its number. */
const NUMBER = /(\p{Nd}(?:\p{Nd}|[.,:](?=\d))*)(?:[\p{Nd}a-z]|[.,:](?=\d))*/gu;
const COUNT = /^(?:\p{Nd}+|\d{1,3}(?:[.,]\d{3})+|0[.,]\d+)$/u;
/** A date, an hour, or a telephone number's groups. */
const SCHEDULE = /(?<!\d)(?:19|20)\d\d(?!\d)|\d\s*(?:[ap]\.?m|uhr|h|st|nd|rd|th)\b|\d[-–/)]\s?\d|\d \d+ \d/;

/** Whether a line or a title says that it is about who is on the site now. */
export const tellsPresence = (text: string): boolean => PRESENCE.test(text.toLowerCase());

function rolesOf(text: string, heading: string, isLong: boolean): Role[] {
  const isLabelled = (heading.endsWith(':') || !/\p{L}/u.test(text)) && heading.length <= NEAR && !/\d/.test(heading);
  const numbers = [...text.matchAll(NUMBER)].map(({ index, 1: digits = '' }, i, all) => {
    const from = i > 0 ? (all[i - 1]?.index ?? 0) + (all[i - 1]?.[1]?.length ?? 0) : 0;
    const before = text.slice(Math.max(from, index - NEAR), index);
    const after = text.slice(index + digits.length, index + digits.length + NEAR);
    return { digits, lead: index === 0 && isLabelled ? heading : before, after, isAge: isAgeBetween(before, after) };
  });
  return numbers.map(({ digits, lead, after, isAge }, i) => {
    const [previous, next] = [numbers[i - 1], numbers[i + 1]];
    if (isAge || (next?.isAge && joinsAge(next.lead)) || (previous?.isAge && joinsAge(lead))) return 'age';
    if (PRICE_LABEL.test(lead) || MEASURE.test(after) || /\p{Sc}\s*$/u.test(lead)) return 'price';
    const isTimer = DECIMALS.test(digits) && (SECONDS.test(after) || isTimeUnit(after));
    const isCounted =
      COUNTER_LABEL.test(lead) ||
      COUNTER_UNIT.test(after) ||
      (SHARE.test(after) && COUNTER_UNIT.test(previous?.after ?? ''));
    if (!isLong && (isTimer || isCounted || (SEEN_LABEL.test(lead) && TIMES.test(after)))) return 'counter';
    return COUNT.test(digits) && !SCHEDULE.test(text) ? 'plain' : 'other';
  });
}

/** `heading` is the text of the block before, which may be a bare number's label. Prose (`isLong`) holds no counters. */
export function wordingOf(written: string, heading: string, isLong: boolean, now: number): Wording {
  const text = written.toLowerCase();
  const [start, roles] = [text.slice(0, NEAR), rolesOf(text, heading.toLowerCase(), isLong)];
  const as = (tells: Wording['tells'], keeps?: Wording['keeps']): Wording => ({ roles, tells, keeps });
  if ((!isLong || /[:：]/.test(start)) && tellsPresence(start)) return as('presence');
  if (showsDay(text, now) && showsTime(text, now)) return as('clock');
  if (isLong) return tellsAge(text.slice(-NEAR)) ? as('age', 'head') : as(tellsAge(start) ? 'age' : undefined, 'tail');
  if (tellsAge(text, roles.includes('counter'))) return as('age');
  if (roles.at(-1) === 'counter') return as('counter', text.length > BRIEF ? 'head' : undefined);
  return as(DAYS_NAMED.some((days) => showsDay(text, now - days * 86_400_000)) ? 'date' : undefined);
}

const moves = (role: Role): role is 'age' | 'counter' => role === 'age' || role === 'counter';

/** The role of a line's part, if it moves by itself. */
export const movingAt = (wording: Wording | undefined, part: number): 'age' | 'counter' | undefined =>
  wording?.roles.filter((_, i) => part === ANY_PART || part === i + 1).find(moves);

/** Why a line may be one that has gone, in other words: only its age, its counter or its clock is another. */
export function rewording(old: Line, line: Line, { roles = [], tells, keeps }: Partial<Wording>): Cause | undefined {
  const isClock = (old.flags & line.flags & CLOCK) !== 0;
  // A line without details cannot be checked.
  const { parts } = old;
  if (!parts || !(tells || isClock)) return isClock ? 'clock' : tells === 'date' ? 'age' : tells;
  const stays = (role: Role, i: number): boolean =>
    !moves(role) && (role === 'price' || isAmount(line, i + 1) || (role === 'plain' && roles.some(moves)));
  if (roles.some((role, i) => stays(role, i) && !parts.includes(line.parts?.[i + 1] ?? 0))) return undefined;
  if (keeps && (!line.edges || old.edges?.[keeps] !== line.edges[keeps])) return undefined;
  if (isClock) return 'clock';
  if (tells !== 'date') return tells;
  return parts.length < (line.parts?.length ?? 0) ? 'age' : undefined;
}
