import { CrawlmapError } from '../../errors.js';
import type { ComparedFile } from '../comparison.js';

/** How an address is known: a server has logged it, a report counts its visits, or somebody has listed it. */
export type Witness = 'log' | 'export' | 'list';

/**
 * Takes a path or a whole address, with the host that stands beside it if there is one. Returns the host or folder
 * that it lies in if that is not the site's.
 */
export type Sink = (address: string, hits: number, witness: Witness, host?: string) => string | undefined;

/** Takes a file piece by piece. */
export interface Reader<Piece> {
  write(piece: Piece): void;
  end(): void;
}

export function refusal(file: string, line: number | undefined, problem: string, cause?: unknown): CrawlmapError {
  return new CrawlmapError('usage', `Cannot read ${file}${line ? `, line ${line}` : ''}: ${problem}.`, { cause });
}

/** One file, member or sheet while it is read. */
export class Part {
  readonly summary: ComparedFile;
  firstSkipped = 0;
  firstElsewhere: string | undefined;
  /** It has further columns, and none is known to hold hits. */
  lacksHits = false;
  readonly #sink: Sink;

  constructor(file: string, sink: Sink) {
    this.summary = { file, format: 'empty', addresses: 0, elsewhere: 0, skipped: 0, hitsColumn: null };
    this.#sink = sink;
  }

  take(address: string, hits: number, witness: Witness, host?: string): void {
    const place = this.#sink(address, hits, witness, host);
    if (place === undefined) this.summary.addresses++;
    else this.summary.elsewhere++;
    this.firstElsewhere ??= place;
  }

  skip(line: number): void {
    this.summary.skipped++;
    this.firstSkipped ||= line;
  }

  /** The line's text is never quoted, since it may be a secret. */
  refusal(line: number | undefined, problem: string, cause?: unknown): CrawlmapError {
    return refusal(this.summary.file, line, problem, cause);
  }
}
