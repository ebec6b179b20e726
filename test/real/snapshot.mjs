import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { assertNone } from '../bench/harness/published.mjs';

function hashes(folder, counts) {
  const names = readdirSync(folder, { recursive: true });
  const files = names.filter((name) => counts(name) && statSync(join(folder, name)).isFile());
  const hash = (name) =>
    createHash('sha256')
      .update(readFileSync(join(folder, name)))
      .digest('hex');
  return new Map(files.map((name) => [name, hash(name)]));
}

/** Hashes the files in `folder`, and returns a function that throws if any has since come, gone or changed. */
export function snapshot(folder, counts = () => true) {
  const before = hashes(folder, counts);
  if (before.size === 0) throw new Error(`${folder} has no files to watch`);
  return () => {
    const after = hashes(folder, counts);
    const names = [...new Set([...before.keys(), ...after.keys()])];
    assertNone(
      names.filter((name) => before.get(name) !== after.get(name)),
      'files changed',
    );
  };
}
