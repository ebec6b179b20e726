import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { refuseBareFolder } from '../../config/place.js';
import { crawlSchema, OPTION_GROUPS } from '../../config/schema.js';
import { CrawlmapError } from '../../errors.js';
import { exitCodeOfRuns, untilInterrupted } from '../exit.js';
import { showFailing } from '../failing.js';
import { addOptions, addOutputFlags, checkOptions, type OutputFlags } from '../options.js';
import { progressLine } from '../progress.js';
import { showSummary } from '../summary.js';

const EXAMPLES = `
Examples:
  crawlmap https://example.com/
  crawlmap example.com --out /var/www/html --storage /var/lib/crawlmap --quiet
  crawlmap example.com --exclude '/tmp/' --unlisted '/*?page=' --gzip
  crawlmap https://user:password@staging.example.com/ --public-url https://example.com/
  crawlmap ./dist --public-url https://example.com/ --fail-on broken,lost
  crawlmap kinds example.com
  crawlmap example.com --unlisted '/*?sort=' --dry-run
  crawlmap why https://example.com/missing-page

Exit codes: 0 published or a dry run, 1 failed, 2 wrong usage, 3 held back by the guard, 4 found by --fail-on.`;

type Flags = OutputFlags & { seedFile?: string[] };

/** A bare word is far more often a command that we do not have than a host on an intranet. */
export function refuseUnknownCommand(word: string, program: Command): void {
  if (/^[^:]*\.jsonc?$/i.test(word) && existsSync(word))
    throw new CrawlmapError('usage', `That is a file. To crawl the sites of a config: crawlmap run ${word}`);
  const names = program.commands.map((command) => command.name());
  if (!/^[\p{L}\d_][\p{L}\d_-]*$/u.test(word) || [...names, 'help'].includes(word) || /^localhost$/i.test(word)) return;
  refuseBareFolder(word);
  const spare = (text: string, other: string): number =>
    [...other].reduce((rest, letter) => rest.replace(letter, ''), text).length;
  const meant = names.find((name) => spare(word, name) <= 1 && spare(name, word) <= 1);
  const hint = meant ? `Did you mean ${meant}?` : `The commands are ${names.join(', ')}.`;
  throw new CrawlmapError(
    'usage',
    `"${word}" is not a command. ${hint} To crawl a host of that name, give it as https://${word}/; a folder is ./${word}.`,
  );
}

/** Crawling is what the program does without a command's name. */
export function register(program: Command): void {
  for (const [heading, shape] of Object.entries(OPTION_GROUPS)) addOptions(program, shape, heading);
  program.addOption(
    new Option('--seed-file <FILE>', 'a --seed for each URL of this list, table or sitemap; repeatable')
      .argParser((file, files: string[] = []) => [...files, file])
      .helpGroup('What is listed:'),
  );
  addOutputFlags(program)
    .argument('[url]', 'the homepage ("example.com" means https, else http), or a built folder such as ./dist')
    .addHelpText('after', EXAMPLES)
    .action(async (url: string | undefined, { json, quiet, seedFile, ...given }: Flags) => {
      if (url === undefined) return program.help({ error: true });
      refuseUnknownCommand(url, program);
      const options = checkOptions(crawlSchema, { url, ...given });
      if (seedFile)
        options.seed = options.seed.concat(await (await import('../../compare/seeds.js')).seedsIn(seedFile));
      const signal = untilInterrupted();
      const { crawlSite } = await import('../../run/crawl.js');
      const line = quiet ? undefined : progressLine();
      const summary = await crawlSite(options, { signal, onProgress: line?.show }).finally(() => line?.clear());
      showSummary(summary, { json, quiet });
      showFailing(summary);
      process.exitCode = exitCodeOfRuns([summary]);
    });
}
