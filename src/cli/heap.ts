import v8 from 'node:v8';

/**
 * Tells V8 how far the heap may grow between two full collections. By itself it collects a quick crawl four times a
 * second, since replies' buffers count as growth, and lets a large one hold 100 MB of garbage. The library leaves this to its host.
 */

const GARBAGE_BYTES = 36 * 2 ** 20;
const PERCENT = { least: 50, most: 300, byV8: 0 };
/** Node has loaded its own cached code before the first time. */
const EVERY_MS = 500;

let percent = PERCENT.byV8;
const allow = (growth: number): void => v8.setFlagsFromString(`--heap-growing-percent=${growth}`);

export function paceHeap(): void {
  setInterval(() => {
    const old = v8.getHeapSpaceStatistics().find(({ space_name }) => space_name === 'old_space')?.space_used_size ?? 0;
    percent = Math.max(PERCENT.least, Math.min(PERCENT.most, Math.round((100 * GARBAGE_BYTES) / old)));
    allow(percent);
  }, EVERY_MS).unref();
}

/** V8 takes cached code only under the flags that it was made with. */
export function withUsualFlags<Result>(work: () => Result): Result {
  if (percent === PERCENT.byV8) return work();
  allow(PERCENT.byV8);
  try {
    return work();
  } finally {
    allow(percent);
  }
}
