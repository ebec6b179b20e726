import { type Command, Option } from 'commander';
import { placeAddress } from '../../config/place.js';
import {
  adjustingShape,
  checkSchema,
  exportSchema,
  kindsSchema,
  kindsShape,
  statusSchema,
  whySchema,
} from '../../explain/options.js';
import { EXIT } from '../exit.js';
import { addOptions, checkOptions, type OutputFlags } from '../options.js';
import { print, printJson } from '../terminal.js';

type StatusFlags = OutputFlags & { check?: boolean; html?: string };

function registerStatus(program: Command): void {
  const command = program
    .command('status')
    .description('each stored site: last run, its outcome, URLs listed, changes');
  addOptions(command, statusSchema.shape)
    .addOption(new Option('--check', 'exit 1 if a site needs a look, or if there is none').conflicts('redis'))
    .addOption(
      new Option('--html <FILE>', 'also write one page for all sites, which links their reports').conflicts('redis'),
    )
    .option('--json', 'print the sites as one JSON object')
    .action(async ({ json, check, html, ...given }: StatusFlags) => {
      const options = checkOptions(statusSchema, given);
      const [{ status }, { statusText }] = await Promise.all([
        import('../../explain/status.js'),
        import('../explain/status.js'),
      ]);
      const sites = await status(options);
      if (html !== undefined) await (await import('../../explain/status-page.js')).writeStatusPage(sites, html);
      const storage = options.config === undefined ? placeAddress(options.storage) : null;
      if (json) printJson({ storage, sites });
      else if (sites.length > 0) print(statusText(sites));
      else print(`${storage} holds no site. Crawl one first, or name another folder with --storage or --config.`);
      const needsLook = sites.length === 0 || sites.some(({ problems }) => problems.length > 0);
      if ((check && needsLook) || sites.some(({ error }) => error !== null)) process.exitCode = EXIT.failed;
    });
}

function registerKinds(program: Command): void {
  const command = program
    .command('kinds')
    .description("the site's kinds of URL, each with its counts, its verdict and a pattern")
    .argument('<url>', 'the site');
  addOptions(command, kindsShape)
    .option('--all', 'show the smaller kinds too')
    .option('--json', 'print the kinds as one JSON object');
  addOptions(command, adjustingShape, 'What if the crawl had also had').action(
    async (url: string, { json, all = false, ...given }: OutputFlags & { all?: boolean }) => {
      const options = checkOptions(kindsSchema, given);
      const [{ kinds }, { kindsText }] = await Promise.all([
        import('../../explain/kinds.js'),
        import('../explain/kinds.js'),
      ]);
      const result = await kinds(url, options);
      if (json) printJson(result);
      else print(kindsText(result, all));
    },
  );
}

function registerCheck(program: Command): void {
  const command = program
    .command('check')
    .description('whether the site serves what was published, and robots.txt names it; exit 1 if not')
    .argument('<url>', 'the site');
  addOptions(command, checkSchema.shape)
    .option('--json', 'print the result as one JSON object')
    .action(async (url: string, { json, ...given }: OutputFlags) => {
      const options = checkOptions(checkSchema, given);
      const [{ checkSite }, { checkText }] = await Promise.all([
        import('../../explain/check.js'),
        import('../explain/check.js'),
      ]);
      const result = await checkSite(url, options);
      if (json) printJson(result);
      else print(checkText(result));
      if (!result.ok) process.exitCode = EXIT.failed;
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

/** The commands that change nothing. */
export function register(program: Command): void {
  for (const registerOne of [registerKinds, registerWhy, registerExport, registerCheck, registerStatus])
    registerOne(program);
}
