import { constants } from 'node:os';
import { CrawlmapError } from '../errors.js';
import type { Summary } from '../summary.js';

export const EXIT = { published: 0, failed: 1, usage: 2, held: 3, found: 4 } as const;

type Ended = Pick<Summary, 'outcome' | 'failedOn' | 'afterPublishError'> | { outcome: 'failed' };

/** The exit code for the worst of these runs. A dry run has done its job, whatever the guard would have said. */
export function exitCodeOfRuns(runs: Ended[]): number {
  if (runs.some((run) => run.outcome === 'failed' || run.afterPublishError)) return EXIT.failed;
  if (runs.some((run) => 'failedOn' in run && run.failedOn.length > 0)) return EXIT.found;
  return runs.some(({ outcome }) => outcome === 'held') ? EXIT.held : EXIT.published;
}

/** The reason of the signal that `untilInterrupted` gives. */
export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(signal: 'SIGINT' | 'SIGTERM') {
    super('Interrupted. Nothing was published; the same command goes on from here.');
    this.exitCode = 128 + constants.signals[signal];
  }
}

/** Aborts on the first Ctrl-C or SIGTERM. A second one ends the process at once, which is safe too. */
export function untilInterrupted(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const) process.once(name, () => controller.abort(new Interrupted(name)));
  return controller.signal;
}

/** The exit code for an expected failure; undefined for a fault of our own. */
export function exitCodeOf(error: unknown): number | undefined {
  if (error instanceof Interrupted) return error.exitCode;
  return error instanceof CrawlmapError ? EXIT[error.kind] : undefined;
}
