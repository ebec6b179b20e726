import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { refuse, requireKnown } from '../bench/harness/usage.mjs';

const USAGE = 'Usage: node test/real/run.mjs [check ...] [application ...] [--apps DIR] [--seconds N] [--keep]';
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** The modules of a folder, by name. */
function modulesIn(folder) {
  const files = readdirSync(folder).filter((file) => file.endsWith('.mjs'));
  return Object.fromEntries(files.map((file) => [basename(file, '.mjs'), join(resolve(folder), file)]));
}

function read() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { apps: { type: 'string' }, seconds: { type: 'string', default: '180' }, keep: { type: 'boolean' } },
  });
  const [allChecks, allApps] = [modulesIn(beside('checks')), modulesIn(values.apps ?? beside('apps'))];
  requireKnown(positionals, { ...allChecks, ...allApps });
  if (!(values.seconds > 0)) throw new Error('--seconds takes a number above 0');

  const named = (all) => Object.entries(all).filter(([name]) => positionals.includes(name));
  const [checks, apps] = [named(allChecks), named(allApps)];
  const implied = apps.length > 0 || values.apps ? { apps: allChecks.apps } : allChecks;
  return {
    checks: checks.length > 0 ? checks : Object.entries(implied),
    apps: apps.length > 0 ? apps : Object.entries(allApps),
    limitSeconds: Number(values.seconds),
    keep: values.keep,
  };
}

function readOrRefuse() {
  try {
    return read();
  } catch (error) {
    refuse(`${error.message}\n${USAGE}`);
  }
}

/** `checks` and `apps` are the chosen ones, as pairs of a name and a file. */
export const options = readOrRefuse();
