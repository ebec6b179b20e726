import type { Declared } from '../model.js';
import { parseDate } from './date.js';

export type Engine = keyof NonNullable<Declared['closed']>;

export interface Directives {
  noindex: boolean;
  nofollow: boolean;
  /** The page's pictures, or the page as news, are not to be listed. */
  noImages?: true;
  noNews?: true;
  /** From when an engine is told not to keep the page, if that is not said to all robots for all time. */
  closed?: Declared['closed'];
}

export const ENGINES: Engine[] = ['Google', 'Bing'];
const ENGINE_BY_AGENT = new Map<string, Engine>([
  ['googlebot', 'Google'],
  ['bingbot', 'Bing'],
  ['msnbot', 'Bing'],
]);
const OURS = ['crawlmap', '*', 'robots', 'all'];
// A colon after one of these brings a value; after any other name it addresses a robot.
const TAKES_A_VALUE = /^(?:max-[\w-]+|unavailable[_-]after)$/;
const LEADING_NAME = /^\s*([a-z*][\w.*/-]*)\s*:/;
const EXPIRY = /unavailable[_-]after\s*:(.*)/;

function close(directives: Pick<Directives, 'closed'>, engine: Engine, from: number): void {
  directives.closed = { ...directives.closed, [engine]: Math.min(from, directives.closed?.[engine] ?? from) };
}

/**
 * What robots meta contents and X-Robots-Tag values ask of crawlmap, Google and Bing. Give each header line as its own
 * value: the scope of "otherbot:" lasts to the next agent or the end of the value.
 */
export function readDirectives(values: readonly string[]): Directives {
  const directives: Directives = { noindex: false, nofollow: false };
  for (const value of values) {
    let agent = '*';
    const parts = value.toLowerCase().split(/[,;]/);
    for (let [i, part] of parts.entries()) {
      const [label = '', name] = LEADING_NAME.exec(part) ?? [];
      if (name && !TAKES_A_VALUE.test(name)) {
        agent = name.split('/')[0] ?? '';
        part = part.slice(label.length);
      }
      const [isOurs, engine] = [OURS.includes(agent), ENGINE_BY_AGENT.get(agent)];
      // Authors also separate directives with spaces alone.
      const words = part.replace(/:\s*\S*/g, ' ').split(/[\s"']+/);
      const noindex = words.includes('noindex') || words.includes('none');
      directives.noindex ||= isOurs && noindex;
      directives.nofollow ||= isOurs && (words.includes('nofollow') || words.includes('none'));
      if (engine && noindex) close(directives, engine, 0);
      // The extensions are Google's, so its word alone counts.
      if (words.includes('noimageindex') && (isOurs || engine === 'Google' || agent === 'googlebot-image'))
        directives.noImages = true;
      if (agent === 'googlebot-news' && noindex) directives.noNews = true;

      const date = EXPIRY.exec(part)?.[1];
      // A date may hold a comma, after its weekday or its day.
      const from = date === undefined ? undefined : (parseDate(`${date},${parts[i + 1]}`) ?? parseDate(date));
      if (from !== undefined)
        for (const each of isOurs ? ENGINES : engine ? [engine] : []) close(directives, each, from);
    }
  }
  return directives;
}

/** Applies what a page's meta elements or headers direct to all else that it declares. `source` names them in the evidence. */
export function declareDirectives(declared: Declared, values: readonly string[], source: string): void {
  if (values.length === 0) return;
  const { noindex, nofollow, closed, noImages, noNews } = readDirectives(values);
  if (noindex) declared.noindex ??= `${source}: ${values.join(', ').slice(0, 100)}`;
  if (nofollow) declared.nofollow = true;
  if (noImages) delete declared.images;
  if (noNews) delete declared.article;
  for (const engine of ENGINES) if (closed?.[engine] !== undefined) close(declared, engine, closed[engine]);
}

/** The engines that are told by now not to keep a page. */
export const enginesRefusing = ({ closed }: Pick<Directives, 'closed'>, now: number): Engine[] =>
  closed ? ENGINES.filter((engine) => (closed[engine] ?? Number.POSITIVE_INFINITY) <= now) : [];

export const isClosedToAll = (declared: Pick<Directives, 'closed'>, now: number): boolean =>
  enginesRefusing(declared, now).length === ENGINES.length;
