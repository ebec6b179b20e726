import type { Summary } from '../../summary.js';
import { plural } from '../../wording.js';
import type { Tone } from './view.js';
import { minute } from './wording.js';

/** How a site stands after its last run, in the words of the top of its report. */

/** An ending that has no crawl of its own to show. */
export interface Halt {
  site: string;
  outcome: 'running' | 'failed' | 'interrupted' | 'rollback' | 'write';
  message?: string | undefined;
}

export type Ending = Summary | Halt;

export const isSummary = (ending: Ending): ending is Summary => 'listed' in ending;

/** What is in `--out` now. */
export interface InPlace {
  listed: number;
  at: number | undefined;
}

export interface State {
  label: string;
  tone: Tone;
  /** Absent if all is well. */
  heading?: string;
  lines: (string | null | undefined)[];
}

const holder = ({ failedOn }: Summary): string => (failedOn.length > 0 ? '--fail-on' : 'The guard');

export function stateOf(ending: Ending, published: InPlace | undefined): State {
  const sitemap = `sitemap of ${plural(published?.listed ?? 0, 'URL')}`;
  const stays = published
    ? `The ${sitemap}${published.at ? ` from ${minute(published.at)}` : ''} is still in place.`
    : 'Nothing has been published from this storage yet.';
  const state = (label: string, tone: Tone, heading: string, ...lines: State['lines']): State => ({
    label,
    tone,
    heading,
    lines,
  });
  switch (ending.outcome) {
    case 'running':
      return state(
        'unfinished',
        'warn',
        'This run has not ended',
        'It is still going on, or it was killed. If it was killed, the same command goes on from where it was.',
        stays,
      );
    case 'failed':
      return state('failed', 'bad', 'This run failed', ending.message, stays);
    case 'interrupted':
      return state('stopped', 'warn', 'This run was stopped', 'The same command goes on from where it was.', stays);
    case 'rollback':
      return state(
        'rolled back',
        'warn',
        'The last publication was rolled back',
        `The earlier ${sitemap} is in place until the next crawl.`,
      );
    case 'write':
      return state(
        'replaced',
        'plain',
        'A list has replaced this crawl',
        `The ${sitemap} that is in place was given to "crawlmap write".`,
      );
    case 'held':
      return state('held back', 'warn', `${holder(ending)} held this run back`, ending.held, stays);
    case 'dry run':
      return state(
        'dry run',
        ending.held ? 'warn' : 'plain',
        'This was a dry run',
        ending.held && `${holder(ending)} would hold it back. ${ending.held}`,
        stays,
      );
    default:
      if (ending.afterPublishError)
        return state('not deployed', 'bad', 'The command after publishing failed', ending.afterPublishError);
      return { label: 'published', tone: 'good', lines: [] };
  }
}
