import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execute } from '../harness/execute.mjs';

const BENCH = fileURLToPath(new URL('..', import.meta.url));

const manifest = (...folders) => {
  const file = join(BENCH, ...folders, 'package.json');
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
};

/** Installs the peers that test/bench/package.json pins, unless they are there. */
export async function installPeers() {
  const pinned = Object.entries(manifest().dependencies);
  if (pinned.every(([name, version]) => manifest('node_modules', name).version === version)) return;
  console.error('Installing the peers into test/bench/node_modules');
  await execute(['npm', 'ci', '--ignore-scripts', '--prefix', BENCH], { cwd: BENCH });
}
