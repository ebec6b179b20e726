import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inScratch } from '../harness/owned.mjs';

/**
 * A folder that `fill` filled, kept in the temp folder between runs. Its name depends on the code of `generator`
 * (a module's URL), so an edited generator never meets its old output.
 */
export async function cached(name, generator, fill) {
  const hash = createHash('sha256');
  for (const source of [generator, './text.mjs']) hash.update(readFileSync(new URL(source, import.meta.url)));
  const folder = join(tmpdir(), `crawlmap-bench-${process.getuid()}-${name}-${hash.digest('hex').slice(0, 8)}`);
  if (existsSync(folder)) return folder;

  await inScratch((parent) => {
    const draft = join(parent, name);
    mkdirSync(draft);
    fill(draft);
    // Another benchmark may have made the same folder meanwhile.
    if (!existsSync(folder)) renameSync(draft, folder);
  });
  return folder;
}
