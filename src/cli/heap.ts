import v8 from 'node:v8';

/**
 * Tells V8 how far the heap may grow between two full collections. By itself it collects a quick crawl four times a
 * second, since replies' buffers count as growth, and lets a large one hold 100 MB of garbage. The library leaves this to its host.
 */

/** A short run is quicker with fewer collections. A long one has large tables beside its heap. */
const GARBAGE_BYTES = { short: 36 * 2 ** 20, long: 16 * 2 ** 20 };
const SHORT_SECONDS = 6;
const PERCENT = { least: 25, most: 300 };
const USUAL = '--heap-growing-percent=0 --flush-bytecode';
/** Node has loaded its own cached code before the first time. */
const EVERY_MS = 500;

/**
 * Node 20 has only the slow optimising compiler, which would take two fifths of the CPU of a crawl of 1,000 pages. It is to
 * wait longer, and leave the HTTP parser's WebAssembly alone. Later releases of V8 do not know all these flags.
 */
const COMPILER = '--interrupt-budget=200000 --no-wasm-dynamic-tiering --no-wasm-tier-up';

let flags: string | undefined;

/** Call it before packed.ts is loaded, whose cache is named after the flags. */
export function tuneV8(): void {
  if (process.versions.node.startsWith('20.')) v8.setFlagsFromString(COMPILER);
  setInterval(() => {
    const old = v8.getHeapSpaceStatistics().find(({ space_name }) => space_name === 'old_space')?.space_used_size ?? 0;
    const garbage = process.uptime() < SHORT_SECONDS ? GARBAGE_BYTES.short : GARBAGE_BYTES.long;
    const percent = Math.max(PERCENT.least, Math.min(PERCENT.most, Math.round((100 * garbage) / old)));
    // Code that V8 has dropped as unused would be missing from the code cache.
    flags = `--heap-growing-percent=${percent} --no-flush-bytecode`;
    v8.setFlagsFromString(flags);
  }, EVERY_MS).unref();
}

/** V8 takes cached code only under the flags that it was made with. */
export function withUsualFlags<Result>(work: () => Result): Result {
  if (flags === undefined) return work();
  v8.setFlagsFromString(USUAL);
  try {
    return work();
  } finally {
    v8.setFlagsFromString(flags);
  }
}
