import type { Command } from 'commander';
import { placeAddress } from '../../config/place.js';
import { exportSchema, statusSchema, whySchema } from '../../explain/options.js';
import { EXIT } from '../exit.js';
import { addOptions, checkOptions, type OutputFlags } from '../options.js';
import { print, printJson } from '../terminal.js';

function registerStatus(program: Command): void {
  const command = program.command('status').description('each stored site: last run, its outcome, URLs listed');
  addOptions(command, statusSchema.shape)
    .option('--json', 'print the sites as one JSON object')
    .action(async ({ json, ...given }: OutputFlags) => {
      const options = checkOptions(statusSchema, given);
      const [{ status }, { statusText }] = await Promise.all([
        import('../../explain/status.js'),
        import('../explain/status.js'),
      ]);
      const sites = await status(options);
      const storage = placeAddress(options.storage);
      if (json) printJson({ storage, sites });
      else if (sites.length > 0) print(statusText(sites));
      else print(`${storage} holds no site. Crawl one first, or name another folder with --storage.`);
      if (sites.some(({ error }) => error !== null)) process.exitCode = EXIT.failed;
    });
}

function registerWhy(program: Command): void {
  const command = program
    .command('why')
    .description('why a URL is listed or not, and what links to it')
    .argument('<url>', 'any address on a site that was crawled');
  addOptions(command, whySchema.shape)
    .option('--json', 'print the explanation as one JSON object')
    .action(async (url: string, { json, ...given }: OutputFlags) => {
      const options = checkOptions(whySchema, given);
      const [{ why }, { whyText }] = await Promise.all([import('../../explain/why.js'), import('../explain/why.js')]);
      const explanation = await why(url, options);
      if (json) printJson(explanation);
      else print(whyText(explanation));
    });
}

function registerExport(program: Command): void {
  const command = program
    .command('export')
    .description('every URL seen on a site, with its fate, as CSV on stdout')
    .argument('<url>', 'the site');
  addOptions(command, exportSchema.shape)
    .option('--json', 'print one JSON object a line')
    .action(async (url: string, { json = false, ...given }: OutputFlags) => {
      const options = checkOptions(exportSchema, given);
      const [{ exportUrls }, { printRecords }] = await Promise.all([
        import('../../explain/export.js'),
        import('../explain/export.js'),
      ]);
      await printRecords(exportUrls(url, options), json);
    });
}

/** The commands that read storage alone. */
export function register(program: Command): void {
  for (const registerOne of [registerStatus, registerWhy, registerExport]) registerOne(program);
}
