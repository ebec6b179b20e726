import type { Progress } from '../summary.js';
import { count } from '../wording.js';
import { printable } from './terminal.js';

export interface ProgressLine {
  show(progress: Progress): void;
  clear(): void;
}

/** One line on a terminal that is rewritten in place. Undefined under cron or in a pipe. */
export function progressLine(): ProgressLine | undefined {
  const { stderr } = process;
  if (!stderr.isTTY) return undefined;
  const began = performance.now();
  return {
    show({ phase, done, queued, kind }) {
      const rate = done / Math.max((performance.now() - began) / 1000, 0.1);
      const line = `${phase}: ${count(done)} done, ${count(queued)} queued, ${rate < 10 ? rate.toFixed(1) : count(Math.round(rate))} a second${phase === 'crawling' && kind ? `, now ${printable(kind)}` : ''}`;
      stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
    },
    clear: () => void stderr.write('\r\x1b[K'),
  };
}
