import { shellWord } from '../output/report/wording.js';
import type { SiteResult, SitesResult } from '../run/sites.js';
import { count } from '../wording.js';
import { showFailing } from './failing.js';
import type { OutputFlags } from './options.js';
import { objectionText, summaryText, warningsToShow } from './summary.js';
import { complain, print, printJson } from './terminal.js';

/** What goes to stderr names its site, since many share the stream. */
function showTrouble(result: SiteResult, flags: OutputFlags, prefix = ''): void {
  const { url } = result;
  if (result.outcome === 'failed') {
    complain(`${prefix}The run for ${url} failed. ${result.error}`);
    return;
  }
  for (const warning of warningsToShow(result, flags)) complain(`${prefix}Warning for ${url}: ${warning}`);
  const objection = objectionText(result, url, flags);
  if (objection) complain(prefix + objection);
  showFailing(result);
}

/** One site of `crawlmap run`, as it ends. */
export function showSite(result: SiteResult, file: string, { json, quiet }: OutputFlags): void {
  if (result.outcome !== 'failed' && !json && !quiet) print(`${summaryText(result)}\n`);
  showTrouble(result, { json, quiet });
  if (result.outcome === 'held' && result.listed > 0 && result.failedOn.length === 0)
    complain(`For this site alone: crawlmap run ${shellWord(file)} --only ${shellWord(result.url)} --force`);
}

export function showSites(result: SitesResult, { json, quiet }: OutputFlags): void {
  const total = (outcome: string): string => count(result.sites.filter((site) => site.outcome === outcome).length);
  const tried = total('dry run') === '0' ? '' : ` ${total('dry run')} tried in a dry run,`;
  if (json) printJson(result);
  else if (!quiet)
    print(`Sites:${tried} ${total('published')} published, ${total('held')} held back, ${total('failed')} failed`);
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
      showTrouble(result, { json, quiet }, `${now()} `);
    },
    onNote: (message) => void (quiet || complain(`${now()} ${message}`)),
    onWarning: (message) => complain(`${now()} Warning: ${message}`),
  };
}
