import { FIGURES } from '../../rules/blocks.js';
import { showsDay, showsTime } from '../../rules/clock.js';
import { isAgeBetween, isTimeUnit, joinsAge, tellsAge } from './ages.js';

/** What the words of a block say about its changes. They decide where too few pages have changed to count. */
export interface Meaning {
  /** A bit for each figure that is an age, a counter or a timer. */
  moving: number;
  /** A bit for each figure that is a price or a measure. */
  stated: number;
  /** It begins or ends with an age, or gives the date that "Yesterday" turns into. */
  isAge: boolean;
  /** It gives the date and the time of the request, however long it is. */
  isClock: boolean;
  /** It says who is on the site now. */
  isPresence: boolean;
}

const COUNTED =
  '(?:page ?)?views?|hits|visit(?:s|ors?|es|eurs?|as|antes?|e|atori)|reads|downloads|likes|votes|comments?|repl(?:y|ies)|posts|queries|' +
  'aufrufe|zugriffe|besucher|klicks|kommentare|beiträge|vues?|lectures|téléchargements|commentaires|vistas|lecturas|descargas|comentarios|' +
  'visualizzazioni|visualizações|acessos|weergaven|bezoekers|visningar|wyświetle\\p{L}+|odsłon\\p{L}?|zobrazení|görüntülenme|' +
  'просмотр\\p{L}*|посетител\\p{L}+|перегляд\\p{L}*|[浏瀏][览覽][次量数數]*|[阅閱][读讀][次量数數]*|点击[次量数]*|閲覧[回数]*|アクセス数?|조회수?';
const SEEN =
  'read|viewed|seen|visited|accessed|downloaded|gelesen|angesehen|lu|vu|consultée?|leído|visto|letto|lido|gelezen|bekeken';
const PRICED =
  'prices?|costs?|fee|rent|\\p{L}*preis|prix|tarif|precio|prezzo|preço|prijs|pris|hinta|cena|preț|ár|fiyat|harga|giá|τιμή|цена|ціна|стоимость|' +
  'السعر|قیمت|מחיר|ราคา|[价價価]格|售价|가격';

/** A word counts in a text without spaces too, where no Latin letter stands before it. */
const label = (words: string): RegExp => new RegExp(`(?<![a-z])(?:${words})(?: n[or]\\.?| number)?[\\s:：#=(]*$`, 'u');
const COUNTER_LABEL = label(COUNTED);
const PRICE_LABEL = label(`(?:${PRICED})(?: from| ab| \\(.{1,12}\\))?`);
const SEEN_LABEL = label(SEEN);
/** A word with a colon after it is the label of the next number. */
const COUNTER_UNIT = new RegExp(`^k?\\s*次?(?:${COUNTED}|mal gelesen)(?![a-z]|\\s*[:：])`, 'u');
const TIMES = /^\s*(?:times?|mal|fois|veces|volte|vezes|keer)(?!\p{L})/u;
const SECONDS = /^\s*(?:m?s(?!\p{L})|se[ckg]|сек|秒)/u;
const DECIMALS = /\d[.,]\d{2,}$/;
const SHARE = /^\s*(?:%|per ?cent|prozent) (?:of|aller|des?|du|del) /u;
const MEASURE = /^\s*(?:[kmc]?[gml]|m[²2]|lbs?|oz|ft|k?w|кг|см|мм)(?![\p{L}\p{Nd}])/u;
const PRESENCE =
  /(?<!\p{L})(?:users?|members?|guests?(?:\(s\))?|visitors?|people|who(?:['’]s| is| was)|wer (?:ist|war)|qui est|quién está|benutzer|mitglieder|besucher|gäste|utilisateurs?|membres?|invités?|usuarios?|utenti) (?:\p{L}+ ){0,2}(?:online|browsing|viewing|en ligne|parcourant|en línea|navegando|in linea)|сейчас на (?:сайте|форуме)/u;

/** A word with a digit in it, as the fingerprint counts them. The group is its number. */
const NUMBER = /(\p{Nd}(?:\p{Nd}|[.,:](?=\d))*)(?:[\p{Nd}a-z]|[.,:](?=\d))*/gu;
/** A label, a unit or a byline with its age fits in so many characters. */
const NEAR = 60;
/** Calendars call a day "Yesterday" or by its weekday for up to a week. */
const DAYS_NAMED = [2, 3, 4, 5, 6, 7];
const DAY_MS = 86_400_000;

/** Whether a line or a title says that it is about who is on the site now. */
export const tellsPresence = (text: string): boolean => PRESENCE.test(text.toLowerCase());

/** `heading` is the text of the block before, which may be a bare number's label. Prose (`isLong`) holds no counters. */
export function meaningOf(written: string, heading: string, isLong: boolean, now: number): Meaning {
  const text = written.toLowerCase();
  const isPresence = !isLong || /[:：]/.test(text.slice(0, NEAR)) ? tellsPresence(text.slice(0, NEAR)) : false;
  const isLabelled =
    (heading.endsWith(':') || !/\p{L}/u.test(text)) && heading.length <= NEAR && !/\p{Nd}/u.test(heading);
  const numbers = [...text.matchAll(NUMBER)].map(({ index, 1: digits = '' }, i, all) => {
    const previous = all[i - 1];
    const from = previous ? previous.index + (previous[1] as string).length : 0;
    const before = text.slice(Math.max(from, index - NEAR), index);
    const after = text.slice(index + digits.length, index + digits.length + NEAR);
    const lead = index === 0 && isLabelled ? heading.toLowerCase() : before;
    return { digits, lead, after, isAge: isAgeBetween(before, after) };
  });
  let [moving, stated, shares] = [0, 0, 0];
  for (const [i, { digits, lead, after, isAge }] of numbers.entries()) {
    const [previous, next] = [numbers[i - 1], numbers[i + 1]];
    const isCounter =
      COUNTER_LABEL.test(lead) ||
      COUNTER_UNIT.test(after) ||
      (SEEN_LABEL.test(lead) && TIMES.test(after)) ||
      (DECIMALS.test(digits) && (SECONDS.test(after) || isTimeUnit(after)));
    const bit = 1 << (i % FIGURES);
    if (SHARE.test(after)) shares |= bit;
    if (isAge || (next?.isAge && joinsAge(next.lead)) || (previous?.isAge && joinsAge(lead))) moving |= bit;
    else if (PRICE_LABEL.test(lead) || MEASURE.test(after)) stated |= bit;
    else if (!/\p{Sc}\s*$/u.test(lead) && (isPresence || (isCounter && !isLong))) moving |= bit;
  }
  const isAge = isLong
    ? tellsAge(text.slice(0, NEAR)) || tellsAge(text.slice(-NEAR))
    : tellsAge(text, moving !== 0) || DAYS_NAMED.some((days) => showsDay(text, now - days * DAY_MS));
  const isClock = showsDay(text, now) && showsTime(text, now);
  if (moving !== 0) moving |= shares;
  // A figure that no number needs holds more of the hash of those that look like money.
  if (numbers.length < FIGURES && numbers.some(({ digits }, i) => moving & (1 << i) && DECIMALS.test(digits)))
    moving |= 1 << (FIGURES - 1);
  return { moving, stated: stated & ~moving, isAge: isAge || isClock, isClock, isPresence };
}
