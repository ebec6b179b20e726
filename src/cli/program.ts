import { Command, CommanderError } from 'commander';
import { VERSION } from '../version.js';
import { register as compare } from './commands/compare.js';
import { register as crawl, refuseUnknownCommand } from './commands/crawl.js';
import { register as explain } from './commands/explain.js';
import { register as fleet } from './commands/fleet.js';
import { register as rollback } from './commands/rollback.js';
import { register as sites } from './commands/sites.js';
import { register as validate } from './commands/validate.js';
import { register as write } from './commands/write.js';
import { EXIT, exitCodeOf } from './exit.js';
import { complain, printable, printJson } from './terminal.js';

export function createProgram(): Command {
  const program = new Command('crawlmap')
    .description('Crawl one site and publish its XML sitemaps, their index and urllist.txt.')
    .usage('<url> [options]\n       crawlmap <command> [options]')
    .version(VERSION, '--version')
    .helpCommand(true)
    .enablePositionalOptions()
    .showHelpAfterError('See crawlmap --help.')
    // An unknown option is echoed, and what follows its "=" may be a secret.
    .configureOutput({
      outputError: (text, show) =>
        show(
          printable(
            text.replace(/(unknown option '[^=']*)=.*'/, "$1'").replace(/(too many arguments.*?got \d+).*/, '$1.'),
          ),
        ),
    })
    .exitOverride();
  for (const register of [write, explain, compare, rollback, validate, sites, fleet, crawl]) register(program);
  return program;
}

export async function main(argv: string[]): Promise<void> {
  // A reader that has seen enough, such as `head`, is no error.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    process.exit();
  });
  try {
    const program = createProgram();
    // Before its options are read, which are those of the command that was meant.
    refuseUnknownCommand(argv[2] ?? '', program);
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
      return;
    }
    process.exitCode = exitCodeOf(error);
    if (process.exitCode === undefined) throw error;
    const { message } = error as Error;
    complain(`crawlmap: ${message}`);
    if (argv.includes('--json')) printJson({ outcome: 'failed', error: message });
  }
}
