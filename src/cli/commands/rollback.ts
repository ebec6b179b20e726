import type { Command } from 'commander';
import { rollbackSchema } from '../../config/schema.js';
import { EXIT } from '../exit.js';
import { addOptions, addOutputFlags, checkOptions, type OutputFlags } from '../options.js';
import { showWritten } from '../summary.js';

export function register(program: Command): void {
  const command = program
    .command('rollback')
    .description("go back to the site's previous publication")
    .argument('<url>', 'the site, or its folder');
  addOutputFlags(addOptions(command, rollbackSchema.shape)).action(
    async (url: string, { json, quiet, ...given }: OutputFlags) => {
      const options = checkOptions(rollbackSchema, given);
      const { rollbackSite } = await import('../../run/rollback.js');
      const restored = await rollbackSite(url, options);
      showWritten('Restored', restored, { json, quiet });
      if (restored.afterPublishError) process.exitCode = EXIT.failed;
    },
  );
}
