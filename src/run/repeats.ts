import type { Runs } from '../store/runs.js';
import type { Summary } from '../summary.js';

/** A warning without what drifts from night to night: its counts, dates and plurals. */
const gist = (warning: string): string =>
  warning.replace(/(?<![^\s(])\d[\d,.:%-]*(?![^\s),;])/g, '#').replace(/s\b|\b(?:were|was|are|is|have|has)\b/g, '');

/** That of the last crawl that ended with one. Ask before the run begins, which deletes it. */
export function lastSummary(runs: Runs): Summary | undefined {
  for (const { id } of runs.history()) {
    const summary = runs.summaryOf(id);
    if (summary && summary.outcome !== 'dry run') return summary;
  }
  return undefined;
}

/** Those of `warnings` that were given before. */
export function repeatsAmong(warnings: string[], before: string[]): string[] {
  const known = new Set(before.map(gist));
  return warnings.filter((warning) => known.has(gist(warning)));
}
