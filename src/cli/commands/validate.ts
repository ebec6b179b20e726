import type { Command } from 'commander';
import { validateSchema } from '../../validate/options.js';
import type { Finding, Validation } from '../../validate/validate.js';
import { count, plural } from '../../wording.js';
import { addOptions, checkOptions } from '../options.js';
import { print, printJson } from '../terminal.js';

/** One line each, in the form that editors and CI logs turn into a link. A file's name may hold a line break. */
function printFinding({ file, line, severity, rule, message }: Finding, kept: boolean): void {
  if (kept) print(`${file}:${line}: ${severity}: ${message} [${rule}]`.replaceAll('\n', '\\n'));
}

function printSummary(result: Validation, maxFindings: number): void {
  for (const [severity, counts] of Object.entries(result.counts)) {
    for (const [rule, total] of Object.entries(counts)) {
      if (total <= maxFindings) continue;
      print(
        `Not shown: ${plural(total - maxFindings, `more ${severity}`)} [${rule}]. Raise --max-findings to see more.`,
      );
    }
  }
  const parts = [`${plural(result.urls, 'URL')} in ${plural(result.files.length, 'file')}`];
  if (result.requested > 0) parts.push(`${count(result.requested)} requested`);
  if (result.errors > 0) parts.push(plural(result.errors, 'error'));
  if (result.notes > 0) parts.push(plural(result.notes, 'note'));
  print(`${result.valid ? 'Valid' : 'Invalid'}: ${parts.join(', ')}.`);
}

export function register(program: Command): void {
  const command = program
    .command('validate')
    .description("check anybody's sitemap, index or URL list; exit 1 on a fault")
    .argument('<file|url>', 'a sitemap, an index or a text list, gzipped or not');
  addOptions(command, validateSchema.shape);
  command.option('--json', 'the result as one JSON object on stdout');

  command.action(async (source: string, { json, ...flags }: Record<string, unknown>) => {
    const options = checkOptions(validateSchema, flags);
    const { validate } = await import('../../validate/validate.js');
    const result = await validate(source, { ...options, onFinding: json ? undefined : printFinding });
    if (json) printJson(result);
    else printSummary(result, options.maxFindings);
    process.exitCode = result.valid ? 0 : 1;
  });
}
