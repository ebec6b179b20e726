import type { Command } from 'commander';
import { crawlSchema, OPTION_GROUPS } from '../../config/schema.js';
import { EXIT, untilInterrupted } from '../exit.js';
import { addOptions, addOutputFlags, checkOptions, type OutputFlags } from '../options.js';
import { progressLine } from '../progress.js';
import { showSummary } from '../summary.js';

const EXAMPLES = `
Examples:
  crawlmap https://example.com/
  crawlmap example.com --out /var/www/html --storage /var/lib/crawlmap --quiet
  crawlmap example.com --exclude '/tmp/' --unlisted '/*?page=' --gzip
  crawlmap https://user:password@staging.example.com/ --public-url https://example.com/
  crawlmap why https://example.com/missing-page

Exit codes: 0 published, 1 failed, 2 wrong usage, 3 held back by the guard.`;

/** Crawling is what the program does without a command's name. */
export function register(program: Command): void {
  for (const [heading, shape] of Object.entries(OPTION_GROUPS)) addOptions(program, shape, heading);
  addOutputFlags(program)
    .argument('[url]', 'the homepage; "example.com" means https, else http')
    .addHelpText('after', EXAMPLES)
    .action(async (url: string | undefined, { json, quiet, ...given }: OutputFlags) => {
      if (url === undefined) program.help({ error: true });
      const options = checkOptions(crawlSchema, { url, ...given });
      const signal = untilInterrupted();
      const { crawlSite } = await import('../../run/crawl.js');
      const line = quiet ? undefined : progressLine();
      const summary = await crawlSite(options, { signal, onProgress: line?.show }).finally(() => line?.clear());
      showSummary(summary, { json, quiet });
      process.exitCode = EXIT[summary.outcome];
    });
}
