import v8 from 'node:v8';

/** Tells V8 by how many percent the heap may grow between two full collections. The library leaves that to its host. */

const STAGES = [
  // Replies' buffers count as growth, so a quick crawl would be collected four times a second. Node has loaded its own code by now.
  { afterMs: 500, percent: 300 },
  // V8 would let a large crawl hold 60 MB of garbage.
  { afterMs: 5_000, percent: 60 },
];
const V8_DECIDES = 0;

let percent = V8_DECIDES;
const allow = (growth: number): void => v8.setFlagsFromString(`--heap-growing-percent=${growth}`);

export function paceHeap(): void {
  for (const stage of STAGES) {
    setTimeout(() => {
      percent = stage.percent;
      allow(percent);
    }, stage.afterMs).unref();
  }
}

/** V8 takes cached code only under the flags that it was made with. */
export function withUsualFlags<Result>(work: () => Result): Result {
  if (percent === V8_DECIDES) return work();
  allow(V8_DECIDES);
  try {
    return work();
  } finally {
    allow(percent);
  }
}
