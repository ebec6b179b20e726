import { type Command, Option } from 'commander';
import { askingShape, compareSchema, comparingShape, type Settings } from '../../compare/options.js';
import { addOptions, checkOptions } from '../options.js';
import { progressLine } from '../progress.js';
import { complain, print, printJson } from '../terminal.js';

type Flags = Partial<Record<'json' | 'csv' | 'seeds' | 'unvisited', boolean>>;

const OUTPUTS: Record<keyof Flags, string> = {
  csv: 'print the missing URLs as CSV',
  json: 'print the whole result as one JSON object',
  seeds: 'print the missing URLs that only lack a link, one a line, for --seed-file',
  unvisited: 'print the listed URLs that nobody visited, one a line',
};

const EXAMPLES = `
Examples:
  crawlmap compare example.com /var/log/nginx/access.log* search-console.zip
  crawlmap compare example.com old-sitemap.xml --check --csv > relaunch.csv`;

export function register(program: Command): void {
  const command = program
    .command('compare')
    .description('what logs, exports, lists and old sitemaps name, and the sitemap lacks')
    .argument('<url>', 'the site')
    .argument('<file...>', 'access logs, exports, URL lists, sitemaps or indexes, also packed; - for standard input')
    .addHelpText('after', EXAMPLES);
  addOptions(addOptions(command, comparingShape), askingShape, 'Requests');
  for (const [name, description] of Object.entries(OUTPUTS)) {
    const others = Object.keys(OUTPUTS).filter((other) => other !== name);
    command.addOption(new Option(`--${name}`, description).conflicts(others).helpGroup('Output:'));
  }

  command.action(async (url: string, files: string[], { json, csv, seeds, unvisited, ...given }: Flags) => {
    const options = checkOptions(compareSchema, given);
    const [{ compare }, { comparisonCsv, comparisonText }] = await Promise.all([
      import('../../compare/compare.js'),
      import('../comparison.js'),
    ]);
    const line = progressLine();
    const onProgress: Settings['onProgress'] = (at) => line?.show({ ...at, phase: 'crawling', requests: at.done });
    const result = await compare(url, files, { ...options, onProgress }).finally(() => line?.clear());
    for (const warning of result.warnings) complain(`Warning: ${warning}`);
    if (json) return printJson(result);
    const urls = unvisited ? result.unvisited : result.missing.flatMap((row) => (row.seedable ? row.url : []));
    const lines = seeds || unvisited ? urls : csv ? comparisonCsv(result, options.check) : comparisonText(result);
    if (lines.length > 0) print(lines.join('\n'));
  });
}
