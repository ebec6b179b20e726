export interface Directives {
  noindex: boolean;
  nofollow: boolean;
}

const AGENT = 'crawlmap';
// A colon after one of these brings a value; after any other name it addresses a robot.
const TAKES_A_VALUE = /^(?:max-[\w-]+|unavailable[_-]after)$/;
const LEADING_NAME = /^\s*([a-z*][\w.*/-]*)\s*:/;

/**
 * What robots meta contents and X-Robots-Tag values ask of crawlmap. Give each header line as its own value: the scope
 * of "otherbot:" lasts to the next agent or the end of the value.
 */
export function readDirectives(values: readonly string[]): Directives {
  const directives = { noindex: false, nofollow: false };
  for (const value of values) {
    let applies = true;
    for (let part of value.toLowerCase().split(/[,;]/)) {
      const [label = '', name] = LEADING_NAME.exec(part) ?? [];
      if (name && !TAKES_A_VALUE.test(name)) {
        applies = [AGENT, '*', 'robots', 'all'].includes(name.split('/')[0] ?? '');
        part = part.slice(label.length);
      }
      if (!applies) continue;
      // Authors also separate directives with spaces alone.
      const words = part.replace(/:\s*\S*/g, ' ').split(/[\s"']+/);
      directives.noindex ||= words.includes('noindex') || words.includes('none');
      directives.nofollow ||= words.includes('nofollow') || words.includes('none');
    }
  }
  return directives;
}
