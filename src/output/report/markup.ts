import { escapeXml } from '../xml.js';

/** HTML that is safe to place in the page. Any plain string is text. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Part = Markup | string | number | false | null | undefined | Part[];

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  return part === false || part === null || part === undefined ? '' : escapeXml(String(part));
}

/** A template whose values are escaped, for an element or for a quoted attribute. */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  let source = strings[0] as string;
  for (let i = 0; i < parts.length; i++) source += sourceOf(parts[i]) + strings[i + 1];
  return new Markup(source);
}
