import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { refuse } from '../../bench/harness/usage.mjs';

/** The very array from which the library in `dist` takes its rules. */
export async function rulesOf(dist) {
  const file = join(dist, 'judge/list/rules.js');
  if (!existsSync(file)) refuse(`No rule can be switched off: ${file} is missing`);
  return (await import(pathToFileURL(file))).RULES;
}
