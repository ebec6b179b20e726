/** A page's deadline. It stands still while the page waits for its turn at the site, which is no fault of the page. */
export class Clock {
  #endsAt: number;
  #waiting = 0;
  #stoppedAt = 0;

  constructor(ms: number) {
    this.#endsAt = performance.now() + ms;
  }

  remainingMs(): number {
    return this.#endsAt - (this.#waiting > 0 ? this.#stoppedAt : performance.now());
  }

  /** Gives the function that lets it go on, which may be called more than once. */
  stop(): () => void {
    if (this.#waiting++ === 0) this.#stoppedAt = performance.now();
    let isStopped = true;
    return () => {
      if (isStopped && --this.#waiting === 0) this.#endsAt += performance.now() - this.#stoppedAt;
      isStopped = false;
    };
  }
}
