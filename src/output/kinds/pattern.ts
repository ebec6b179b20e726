/** From the name of a kind of URL to a pattern, as robots.txt has them, that selects it. */

/** A test for a pattern whose only signs are `*` and a last `$`. It is quick enough to try on a million keys. */
export function matcher(pattern: string): (key: string) => boolean {
  const isAnchored = pattern.endsWith('$');
  const [first = '', ...rest] = (isAnchored ? pattern.slice(0, -1) : pattern).split('*');
  const last = isAnchored ? rest.pop() : '';
  if (last === undefined) return (key) => key === first;
  return (key) => {
    if (!key.startsWith(first) || !key.endsWith(last)) return false;
    let at = first.length;
    for (const literal of rest) {
      const found = key.indexOf(literal, at);
      if (found < 0) return false;
      at = found + literal.length;
    }
    return at <= key.length - last.length;
  };
}

/** It also selects longer addresses where the name ends in `*`: `/thread?id=*` takes `/thread?id=5&print=1`. */
export const widePattern = (name: string): string => (name.endsWith('*') ? name : `${name}$`);

/**
 * The same with a dash in the last variable part, which tells `/stories/first-frost` from `/stories/`. Undefined if there is
 * no such part.
 */
export function slugPattern(name: string): string | undefined {
  const at = name.lastIndexOf('*');
  return at < 0 ? undefined : widePattern(`${name.slice(0, at)}*-${name.slice(at)}`);
}

const SEPARATORS = /([/?&;=])/;

/** A `*`, and the whole words that both parts end in. */
function starred(one: string, other: string): string {
  let length = 0;
  while (length < one.length && one.at(-1 - length) === other.at(-1 - length)) length++;
  return `*${one.slice(one.length - length).replace(/^[^-_.]*/, '')}`;
}

/** What two addresses have in common, as in `/photos/*_small.html`. Undefined if they have not the same form. */
export function generalise(one: string, other: string): string | undefined {
  const [parts, others] = [one.split(SEPARATORS), other.split(SEPARATORS)];
  const isFixed = (i: number): boolean => i % 2 === 1 || parts[i + 1] === '=';
  if (parts.length !== others.length || parts.some((part, i) => isFixed(i) && part !== others[i])) return undefined;
  return parts.map((part, i) => (part === others[i] ? part : starred(part, others[i] as string))).join('');
}

/** A name for a kind's section, from the words of its address: `/forum/thread.php?id=*` gives `forum-thread`. */
export function sectionName(name: string): string {
  const words = name
    .toLowerCase()
    .replace(/%[\da-f]{2}|\.\w+(?=\?|$)|\w+=|\bindex\b/g, '/')
    .match(/[a-z][a-z\d]*/g);
  const joined = words?.join('-').slice(0, 40) ?? 'pages';
  // That is the name of the news sitemap.
  return joined === 'news' ? 'news-pages' : joined;
}

/** Whether a pattern can select any key between two, which are in order. */
export function mayMatchBetween(pattern: string, low: string, high: string): boolean {
  const [prefix = ''] = pattern.split(/\*|\$$/, 1);
  return prefix <= high && (prefix >= low || low.startsWith(prefix));
}
