import type { Command } from 'commander';
import { rollbackSchema } from '../../config/schema.js';
import { addOptions, addOutputFlags, checkOptions, type OutputFlags } from '../options.js';
import { showWritten } from '../summary.js';

export function register(program: Command): void {
  const command = program
    .command('rollback')
    .description("go back to the site's previous publication")
    .argument('<url>', 'the site');
  addOutputFlags(addOptions(command, rollbackSchema.shape)).action(
    async (url: string, { json, quiet, ...given }: OutputFlags) => {
      const places = checkOptions(rollbackSchema, given);
      const { rollbackSite } = await import('../../run/rollback.js');
      showWritten('Restored', await rollbackSite(url, places), { json, quiet });
    },
  );
}
