// The package works where users have it: installed in a project of theirs, away from this checkout.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PROJECT } from '../../bench/harness/crawlmap.mjs';
import { execute } from '../../bench/harness/execute.mjs';
import { scratch } from '../../bench/harness/owned.mjs';
import { assertSameUrls } from '../../bench/harness/published.mjs';
import { magazine } from '../../bench/sites/magazine.mjs';
import { night } from '../night.mjs';

async function tarball() {
  const folder = scratch();
  const { stdout } = await execute(['npm', 'pack', '--pack-destination', folder], { cwd: PROJECT });
  return join(folder, stdout.trim().split('\n').at(-1));
}

/** A repository of the last commit alone, so that no ignored or uncommitted file can help. */
async function gitUrl() {
  const folder = scratch();
  await execute(['git', 'init', '--bare', '--initial-branch=main', folder]);
  await execute(['git', 'fetch', '--update-shallow', PROJECT, 'HEAD:refs/heads/main'], { cwd: folder });
  return `git+${pathToFileURL(folder)}`;
}

async function check(source) {
  const project = scratch();
  writeFileSync(join(project, 'package.json'), '{ "private": true }\n');
  const { seconds } = await execute(['npm', 'install', source], { cwd: project });

  const site = await magazine(100);
  const command = [join(project, 'node_modules/.bin/crawlmap')];
  const figures = await night(site, ({ urls }) => assertSameUrls(urls, site.urls), { command });
  return `installed in ${seconds.toFixed(0)} s; ${figures}`;
}

export const cases = {
  'from npm pack': async () => check(await tarball()),
  'from a git URL': async () => check(await gitUrl()),
};
