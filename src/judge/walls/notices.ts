import type { Content } from '../../model.js';
import { LIST, WALLS } from '../thresholds.js';

/** The latest texts that are remembered. A notice takes the place of many pages in a row. */
const MOST_SHAPES = 200;

/** Watches for one text at several addresses, which may be a site's way to say that a cookie is missing. */
export class CookieNotices {
  readonly #keys = new Map<number, string[]>();
  /** By shape: the keys that showed a text which is on trial, or has proved to be a notice. */
  readonly #accused = new Map<number, string[]>();
  #trials = 0;

  /** `isNotice` tries some of the keys with cookies. */
  note(
    key: string,
    { kind, shapeHash }: Pick<Content, 'kind' | 'shapeHash'>,
    isNotice: (keys: string[]) => Promise<boolean>,
  ): Promise<void> | undefined {
    if (kind !== 'page') return undefined;
    const keys = this.#accused.get(shapeHash) ?? this.#keys.get(shapeHash);
    if (!keys) {
      if (this.#keys.size >= MOST_SHAPES) this.#keys.delete(this.#keys.keys().next().value as number);
      this.#keys.set(shapeHash, [key]);
      return undefined;
    }
    if (keys.length >= MOST_SHAPES || keys.includes(key)) return undefined;
    if (keys.push(key) !== LIST.recurs || this.#trials++ >= WALLS.noticeTrials) return undefined;
    this.#accused.set(shapeHash, keys);
    return isNotice(keys.slice(-2)).then((isProved) => void (isProved || this.#accused.delete(shapeHash)));
  }

  /** The keys that showed a notice, once. Call it when no trial is under way. */
  owed(): string[] {
    const keys = [...this.#accused.values()].flat();
    this.#accused.clear();
    return keys;
  }
}
