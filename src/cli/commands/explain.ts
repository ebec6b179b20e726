import { type Command, Option } from 'commander';
import type { z } from 'zod';
import { placeAddress } from '../../config/place.js';
import {
  adjustingShape,
  checkSchema,
  exportSchema,
  kindsSchema,
  kindsShape,
  reviewSchema,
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

/** A command that takes one address. `json` is what `--json` prints. */
function about(
  program: Command,
  name: string,
  help: Record<'does' | 'url' | 'json', string>,
  shape: Record<string, z.ZodType>,
): Command {
  const command = program.command(name).description(help.does).argument('<url>', help.url);
  return addOptions(command, shape).option('--json', `print ${help.json}`);
}

function registerKinds(program: Command): void {
  const does = "the site's kinds of URL, each with its counts, its verdict and a pattern";
  const command = about(program, 'kinds', { does, url: 'the site', json: 'the kinds as one JSON object' }, kindsShape);
  addOptions(
    command.option('--all', 'show the smaller kinds too'),
    adjustingShape,
    'What if the crawl had also had',
  ).action(async (url: string, { json, all = false, ...given }: OutputFlags & { all?: boolean }) => {
    const options = checkOptions(kindsSchema, given);
    const result = await (await import('../../explain/kinds.js')).kinds(url, options);
    if (json) printJson(result);
    else print((await import('../explain/kinds.js')).kindsText(result, all));
  });
}

function registerReview(program: Command): void {
  const does = 'the guesses that are most likely wrong, each beside the page that stands in for it';
  about(program, 'review', { does, url: 'the site', json: 'the guesses as one JSON object' }, reviewSchema.shape)
    .option('--all', 'show the less doubtful ones in full too')
    .action(async (url: string, { json, all = false, ...given }: OutputFlags & { all?: boolean }) => {
      const options = checkOptions(reviewSchema, given);
      const result = await (await import('../../explain/review.js')).review(url, options);
      if (json) printJson(result);
      else print((await import('../explain/review.js')).reviewText(result, all));
    });
}

function registerCheck(program: Command): void {
  const does = 'whether the site serves what was published, and robots.txt names it; exit 1 if not';
  about(program, 'check', { does, url: 'the site', json: 'the result as one JSON object' }, checkSchema.shape).action(
    async (url: string, { json, ...given }: OutputFlags) => {
      const options = checkOptions(checkSchema, given);
      const result = await (await import('../../explain/check.js')).checkSite(url, options);
      if (json) printJson(result);
      else print((await import('../explain/check.js')).checkText(result));
      if (!result.ok) process.exitCode = EXIT.failed;
    },
  );
}

function registerWhy(program: Command): void {
  const help = {
    does: 'why a URL is listed or not, and what links to it',
    url: 'any address on a site that was crawled',
    json: 'the explanation as one JSON object',
  };
  about(program, 'why', help, whySchema.shape).action(async (url: string, { json, ...given }: OutputFlags) => {
    const options = checkOptions(whySchema, given);
    const explanation = await (await import('../../explain/why.js')).why(url, options);
    if (json) printJson(explanation);
    else print((await import('../explain/why.js')).whyText(explanation));
  });
}

function registerExport(program: Command): void {
  const does = 'every URL seen on a site, with its fate, as CSV on stdout';
  about(program, 'export', { does, url: 'the site', json: 'one JSON object a line' }, exportSchema.shape).action(
    async (url: string, { json = false, ...given }: OutputFlags) => {
      const options = checkOptions(exportSchema, given);
      const records = (await import('../../explain/export.js')).exportUrls(url, options);
      await (await import('../explain/export.js')).printRecords(records, json, options.days !== undefined);
    },
  );
}

/** The commands that change nothing. */
export function register(program: Command): void {
  for (const registerOne of [registerKinds, registerReview, registerWhy, registerExport, registerCheck, registerStatus])
    registerOne(program);
}
