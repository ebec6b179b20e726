import PQueue from 'p-queue';
import { CrawlmapError } from '../../errors.js';
import type { Failure } from '../reply.js';
import { Browsers } from './pool.js';
import { CRASHED, Tab } from './tab.js';

/** More would only take memory: a few tabs keep the processor busy. */
const MOST_TABS = 16;
/** A tab's process grows with each page. */
const PAGES_PER_TAB = 50;

/** Lends tabs, a limited number at a time. A tab serves one visitor, since it caches what that visitor was given. */
export class Tabs {
  readonly #browsers: Browsers;
  readonly #queue: PQueue;
  readonly #idle = new Map<object, Tab[]>();

  constructor(file: string, userAgent: string, concurrency: number) {
    this.#browsers = new Browsers(file, userAgent);
    this.#queue = new PQueue({ concurrency: Math.min(concurrency, MOST_TABS) });
  }

  /** Throws if the browser cannot be started. */
  lend<Result>(visitor: object, work: (tab: Tab) => Promise<Result>): Promise<Result | Failure> {
    return this.#queue.add(async () => {
      const idle = this.#idle.get(visitor) ?? [];
      this.#idle.set(visitor, idle);
      while (idle[0]?.isBroken) await this.#browsers.closePage((idle.shift() as Tab).page);
      const tab = idle.shift() ?? (await this.#open());
      if (!tab) return CRASHED;
      try {
        return await work(tab);
      } finally {
        if (tab.isBroken || tab.uses >= PAGES_PER_TAB) await this.#browsers.closePage(tab.page);
        else idle.push(tab);
      }
    });
  }

  async #open(): Promise<Tab | undefined> {
    try {
      return await this.#browsers.openTab(Tab.open);
    } catch (error) {
      if (error instanceof CrawlmapError) throw error;
      return undefined;
    }
  }

  close(): Promise<void> {
    return this.#browsers.close();
  }
}
