import type { Command } from 'commander';
import { placeSchema, placeShape } from '../../config/schema.js';
import { addOptions, checkOptions } from '../options.js';
import { count } from '../summary.js';
import { print } from '../terminal.js';

/** The commands that read storage alone. */
export function register(program: Command): void {
  const status = program.command('status').description('each stored site: last run, its outcome, URLs listed');
  addOptions(status, { storage: placeShape.storage }).action(async (given) => {
    const { storage } = checkOptions(placeSchema, given);
    const [{ withSiteNamed }, { storedSites }, { Runs }, { Publications }] = await Promise.all([
      import('../../run/stored.js'),
      import('../../store/folder.js'),
      import('../../store/runs.js'),
      import('../../store/publications.js'),
    ]);
    for (const name of storedSites(storage)) {
      await withSiteNamed(storage, name, ({ db }) => {
        const [run] = new Runs(db).history();
        const listed = count(new Publications(db).get('current')?.listed ?? 0);
        if (run) print(`${run.site}  ${new Date(run.activeAt).toISOString()}  ${run.outcome}  ${listed} listed`);
      });
    }
  });
}
