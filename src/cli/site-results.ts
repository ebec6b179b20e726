import type { SiteResult, SitesResult } from '../run/sites.js';
import { count } from '../wording.js';
import type { OutputFlags } from './options.js';
import { summaryText } from './summary.js';
import { complain, print, printJson } from './terminal.js';

/** What goes to stderr names its site, since many share the stream. */
function showTrouble(result: SiteResult, prefix = ''): void {
  const { url } = result;
  if (result.outcome === 'failed') {
    complain(`${prefix}The run for ${url} failed. ${result.error}`);
    return;
  }
  for (const warning of result.warnings) complain(`${prefix}Warning for ${url}: ${warning}`);
  if (result.held) complain(`${prefix}The run for ${url} was held back. ${result.held}`);
}

/** One site of `crawlmap run`, as it ends. */
export function showSite(result: SiteResult, { json, quiet }: OutputFlags): void {
  if (result.outcome !== 'failed' && !json && !quiet) print(`${summaryText(result)}\n`);
  showTrouble(result);
}

export function showSites(result: SitesResult, { json, quiet }: OutputFlags): void {
  const total = (outcome: string): string => count(result.sites.filter((site) => site.outcome === outcome).length);
  if (json) printJson(result);
  else if (!quiet)
    print(`Sites: ${total('published')} published, ${total('held')} held back, ${total('failed')} failed`);
}

export interface Log {
  onResult(result: SiteResult): void;
  onNote(message: string): void;
  onWarning(message: string): void;
}

/** The output of a command that stays up: a line for each event, with its time. */
export function log({ json, quiet }: OutputFlags): Log {
  const now = (): string => new Date().toISOString();
  return {
    onResult(result) {
      if (json) print(JSON.stringify({ time: now(), ...result }));
      else if (!quiet && result.outcome === 'published')
        print(`${now()} ${result.url}: published, ${count(result.listed)} listed, ${result.seconds.toFixed(1)} s`);
      showTrouble(result, `${now()} `);
    },
    onNote: (message) => void (quiet || complain(`${now()} ${message}`)),
    onWarning: (message) => complain(`${now()} Warning: ${message}`),
  };
}
