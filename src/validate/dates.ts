import { type Located, quote, type Report } from './findings.js';

// Loose enough for both xsd:date or xsd:dateTime, which the schema asks for, and W3C Datetime, which the protocol does.
const DATE = /^(\d{4})-(\d\d)-(\d\d)(?:T(\d\d):(\d\d)(?::(\d\d(?:\.\d+)?))?)?(Z|([+-])(\d\d):([0-5]\d))?$/;
export const DAY_MS = 86_400_000;
const EXAMPLES = 'write 2024-05-31 or 2024-05-31T14:30:00+00:00';

export interface ParsedDate {
  /** The first moment that it names. Without a zone it is taken as UTC. */
  ms: number;
  hasTime: boolean;
  hasSeconds: boolean;
  hasZone: boolean;
}

/** The date, or what is wrong with it. */
function parseDate(text: string): ParsedDate | string {
  const match = DATE.exec(text);
  if (!match) return `is not a W3C date; ${EXAMPLES}`;
  const part = (index: number) => Number(match[index] ?? 0);
  const day = new Date(0);
  day.setUTCFullYear(part(1), part(2) - 1, part(3));
  if (part(1) === 0 || day.getUTCMonth() !== part(2) - 1) return 'is not a date in the calendar';
  if (part(4) > 23 || part(5) > 59 || part(6) >= 60) return 'is a date with a time that is not on the clock';
  const offset = part(9) * 60 + part(10);
  if (offset > 14 * 60) return 'is a date with a time zone more than 14 hours from UTC';
  const minutes = part(4) * 60 + part(5) + (match[8] === '-' ? offset : -offset);
  return {
    ms: day.getTime() + (minutes * 60 + part(6)) * 1000,
    hasTime: match[4] !== undefined,
    hasSeconds: match[6] !== undefined,
    hasZone: match[7] !== undefined,
  };
}

/** Checks the date in the element `name`, and returns it if it can be read. */
export function checkDate(name: string, { text, line }: Located, report: Report): ParsedDate | undefined {
  const date = parseDate(text);
  if (typeof date === 'string') return void report.error('date', line, `${name} ${quote(text)} ${date}`);
  if (date.hasTime !== date.hasZone) {
    const what = date.hasTime ? 'a time without a time zone' : 'a time zone without a time';
    report.note('date', line, `${name} ${quote(text)} has ${what}, which is no W3C date; ${EXAMPLES}`);
  }
  return date;
}

export function checkLastmod(value: Located, report: Report): void {
  const date = checkDate('<lastmod>', value, report);
  if (!date) return;
  if (date.hasTime && !date.hasSeconds) {
    report.error('date', value.line, `<lastmod> ${quote(value.text)} needs seconds for the schema; ${EXAMPLES}`);
  }
  // A day's grace covers every time zone.
  if (date.ms > Date.now() + DAY_MS) {
    report.note('date', value.line, `<lastmod> ${quote(value.text)} is in the future; search engines will distrust it`);
  }
}
