import { statSync } from 'node:fs';
import { CrawlmapError } from '../errors.js';

/**
 * Gives a function that returns what `load` makes of a file, and loads it again when the file has changed.
 * The first load throws. A later mistake is a warning, and the last good value stands.
 */
export function following<Value>(file: string, load: () => Value, onWarning: (message: string) => void): () => Value {
  const stampOf = (): string => {
    try {
      const { ino, size, ctimeMs } = statSync(file);
      return `${ino} ${size} ${ctimeMs}`;
    } catch {
      return 'unreadable';
    }
  };
  let stamp = stampOf();
  let value = load();
  return () => {
    const before = stamp;
    stamp = stampOf();
    try {
      if (stamp !== before) value = load();
    } catch (error) {
      if (!(error instanceof CrawlmapError)) throw error;
      onWarning(`The changed config is ignored. ${error.message}`);
    }
    return value;
  };
}
