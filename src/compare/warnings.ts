import { count, plural } from '../wording.js';
import type { Part } from './read/part.js';

/** What makes a file say less than the user may think. */
export function warningsAbout({ summary, firstSkipped, firstElsewhere, lacksHits }: Part): string[] {
  const { file, format, addresses, elsewhere, skipped } = summary;
  const unread = format === 'log' ? 'could not be read' : 'had no address';
  const isHost = firstElsewhere?.[0] !== '/';
  return [
    format === 'empty' && 'it is empty.',
    skipped > 0 && `${plural(skipped, 'line')} ${unread}, the first at line ${firstSkipped}.`,
    elsewhere > 0 &&
      `${count(elsewhere)} of ${count(addresses + elsewhere)} addresses lie outside the site, the first ${
        isHost
          ? `on ${firstElsewhere}. If that is another name of the site, give it with --alias`
          : `in ${firstElsewhere}`
      }.`,
    lacksHits && 'no column of clicks or views was found, so it adds no hits. Name one with --hits-column.',
  ].flatMap((warning) => (warning ? `${file}: ${warning}` : []));
}
