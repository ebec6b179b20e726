import v8 from 'node:v8';

/** Code that V8 has dropped as unused would be missing from the code cache. The other cores are busy reading. */
const SHORT_RUN = '--heap-growing-percent=130 --no-flush-bytecode --no-parallel-scavenge';
/** By itself V8 lets a large crawl hold 100 MB of garbage beside its tables. A short one is quicker with fewer collections. */
const LONG_RUN = { afterMs: 6_000, flags: '--heap-growing-percent=40' };

/**
 * Node 20 has only the slow optimising compiler, which takes two fifths of the CPU of a crawl of 1,000 pages. It is not to hurry
 * with small functions, which get inlined later, nor touch the HTTP parser's WebAssembly. Later releases of V8 do not know all these flags.
 */
const COMPILER = '--max-bytecode-size-for-early-opt=0 --no-wasm-dynamic-tiering --no-wasm-tier-up';

/** Call it before packed.ts is loaded, whose cache is named after the flags. The library leaves this to its host. */
export function tuneV8(): void {
  v8.setFlagsFromString(process.versions.node.startsWith('20.') ? `${SHORT_RUN} ${COMPILER}` : SHORT_RUN);
  setTimeout(() => v8.setFlagsFromString(LONG_RUN.flags), LONG_RUN.afterMs).unref();
}
