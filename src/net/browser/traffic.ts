/** A request that the browser announced, or that was answered, is waited for this long without word of its end. */
const GRACE_MS = 1_000;
/** Several parts of a page may ask for the same thing. More often than this, it is a poll. */
const MOST_REPEATS = 10;

/** A poll may carry the time or a random number, to get past caches. */
const shapeOf = ({ url, body = '' }: Asked): string => url.replace(/(?<=[?&=])(?:[12]\d{12}|0\.\d{8,})\b/g, '') + body;

interface Asked {
  url: string;
  body?: string | undefined;
}

/** The requests that a page has under way, as the page itself sees them. */
export class Traffic {
  /** Counts the requests that began or ended. */
  events = 0;
  /** When the page last got an answer to something that it had not asked before. */
  newsAt = performance.now();
  /** Requests that are with the site. */
  serving = 0;
  readonly #open = new Map<string, number>();
  readonly #times = new Map<string, number>();

  began(id: string, asked: Asked): void {
    if ((this.#times.get(shapeOf(asked)) ?? 0) >= MOST_REPEATS) return;
    this.events++;
    this.#open.set(id, performance.now() + GRACE_MS);
  }

  ended(id: string): void {
    if (this.#open.delete(id)) this.events++;
  }

  /** Undefined, without a call of `answer`, for a poll that goes on. */
  async serve<Result>(
    id: string | undefined,
    asked: Asked,
    answer: () => Promise<Result>,
  ): Promise<Result | undefined> {
    const shape = shapeOf(asked);
    const times = (this.#times.get(shape) ?? 0) + 1;
    this.#times.set(shape, times);
    if (times > MOST_REPEATS) return undefined;
    this.events++;
    this.serving++;
    try {
      return await answer();
    } finally {
      this.serving--;
      if (times === 1) this.newsAt = performance.now();
      if (id !== undefined && this.#open.has(id)) this.#open.set(id, performance.now() + GRACE_MS);
    }
  }

  get isIdle(): boolean {
    const now = performance.now();
    return this.serving === 0 && [...this.#open.values()].every((until) => until < now);
  }
}
