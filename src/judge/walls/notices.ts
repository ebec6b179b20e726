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
  async note(key: string, shape: number, isNotice: (keys: string[]) => Promise<boolean>): Promise<void> {
    const keys = this.#accused.get(shape) ?? this.#keys.get(shape) ?? [];
    if (keys.length >= MOST_SHAPES || keys.includes(key)) return;
    if (this.#keys.set(shape, keys).size > MOST_SHAPES) this.#keys.delete(this.#keys.keys().next().value as number);
    if (keys.push(key) !== LIST.recurs || this.#trials++ >= WALLS.noticeTrials) return;
    this.#accused.set(shape, keys);
    if (!(await isNotice(keys.slice(-2)))) this.#accused.delete(shape);
  }

  /** The keys that showed a notice, once. Call it when no trial is under way. */
  owed(): string[] {
    const keys = [...this.#accused.values()].flat();
    this.#accused.clear();
    return keys;
  }
}
