import type { z } from 'zod';
import { CrawlmapError } from '../errors.js';

type Path = readonly PropertyKey[];

/** A key as a config file or a program has it: `sites[0].maxUrls`. */
export const keyPath = (path: Path): string =>
  path.map((part, i) => (typeof part === 'number' ? `[${part}]` : `${i > 0 ? '.' : ''}${String(part)}`)).join('');

/** Values are left out of these messages, since they may be secrets. */
function describe(issue: z.core.$ZodIssue, name: (path: Path) => string): string[] {
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => `${name([...issue.path, key])} is not an option`);
  const message = issue.message
    .replace(/^Invalid input: expected \w+, received undefined$/, 'is missing')
    .replace(/^Invalid input: expected (\w+), received (\w+)$/, 'must be of type $1, not $2');
  return [`${name(issue.path) || 'the options'} ${message}`];
}

/** Fills in the defaults, or throws a usage error that names each wrong option by `name`. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  name: (path: Path) => string = keyPath,
): z.output<Schema> {
  const result = schema.safeParse(input, { jitless: true });
  if (result.success) return result.data;
  const problems = new Set(result.error.issues.flatMap((issue) => describe(issue, name)));
  throw new CrawlmapError('usage', [...problems].join('\n'));
}
