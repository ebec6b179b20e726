import { parseArgs } from 'node:util';
import { requireKnown } from '../bench/harness/usage.mjs';
import { beside, modulesIn, numberOf, readOrRefuse } from './arguments.mjs';

const USAGE =
  'Usage: node test/real/run.mjs [check ...] [application ...] [--apps DIR] [--junk PERCENT] [--seconds N] [--keep]';

function read() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      apps: { type: 'string' },
      seconds: { type: 'string', default: '180' },
      junk: { type: 'string', default: '4' },
      keep: { type: 'boolean' },
    },
  });
  const [allChecks, allApps] = [modulesIn(beside('checks')), modulesIn(values.apps ?? beside('apps'))];
  requireKnown(positionals, { ...allChecks, ...allApps });

  const named = (all) => Object.entries(all).filter(([name]) => positionals.includes(name));
  const [checks, apps] = [named(allChecks), named(allApps)];
  const implied = apps.length > 0 || values.apps ? { apps: allChecks.apps } : allChecks;
  return {
    checks: checks.length > 0 ? checks : Object.entries(implied),
    apps: apps.length > 0 ? apps : Object.entries(allApps),
    limitSeconds: numberOf(values, 'seconds', 1),
    junk: numberOf(values, 'junk', 0),
    keep: values.keep,
  };
}

/** `checks` and `apps` are the chosen ones, as pairs of a name and a file. */
export const options = readOrRefuse(read, USAGE);
