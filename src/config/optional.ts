import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { CrawlmapError } from '../errors.js';
import { isBucket } from './place.js';

/** What only some features need is not installed with crawlmap. package.json has these as optional peer dependencies. */
const PACKAGES = {
  S3: ['@aws-sdk/client-s3'],
  '--redis': ['bullmq', 'ioredis'],
  '--render': ['@crawlee/browser-pool', 'playwright-core'],
};

export type Feature = keyof typeof PACKAGES;

const require = createRequire(import.meta.url);

const isMissing = (name: string): boolean =>
  !require.resolve.paths(name)?.some((folder) => existsSync(join(folder, name, 'package.json')));

/** The command that installs packages where this copy of crawlmap finds them. */
function installCommand(names: string[]): string {
  const own = dirname(require.resolve('crawlmap/package.json'));
  const project = basename(dirname(own)) === 'node_modules' ? dirname(dirname(own)) : own;
  const { peerDependencies } = require('crawlmap/package.json');
  const command = `npm install ${names.map((name) => `"${name}@${peerDependencies[name]}"`).join(' ')}`;
  // The folder of global packages belongs to no project.
  return existsSync(join(project, 'package.json')) ? `In ${project}, run: ${command}` : `Run: ${command} --global`;
}

/** Call it before a feature's code is imported. */
export function needPackages(...features: Feature[]): void {
  const lacking = [...new Set(features)].filter((feature) => PACKAGES[feature].some(isMissing));
  if (lacking.length === 0) return;
  const names = lacking.flatMap((feature) => PACKAGES[feature].filter(isMissing));
  throw new CrawlmapError(
    'failed',
    `Packages for ${lacking.join(' and ')} are not installed. ${installCommand(names)}`,
  );
}

/** The features that one site's options turn on. */
export function featuresOf(options: {
  out?: string | undefined;
  storage: string;
  render: boolean;
  renderOnly: string[];
}): Feature[] {
  const { out = '', storage, render, renderOnly } = options;
  const features: Feature[] = isBucket(out) || isBucket(storage) ? ['S3'] : [];
  return render || renderOnly.length > 0 ? [...features, '--render'] : features;
}
