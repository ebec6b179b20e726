import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// Tests talk only to their own servers on loopback, never to this machine's proxy.
for (const name of Object.keys(process.env)) if (/^(?:https?|all|no)_proxy$/i.test(name)) delete process.env[name];

// Real servers and browsers, killed processes, endless sites and many nights. `npm run test:long` runs these, and `npm test` the others.
const LONG = [
  'fleet/{bucket,redis}',
  'growth/*',
  'legacy/{generated,loops,traps}',
  'nightly/{changes,cut-short,noises,simulation}',
  'output/kill',
  'rich/{browser,render}',
].map((name) => `test/${name}.test.js`);

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'short', include: ['test/**/*.test.js'], exclude: LONG } },
      { extends: true, test: { name: 'long', include: LONG } },
    ],
    // Most tests wait for a timer, a socket or a child process, so two cores keep five busy.
    maxWorkers: Math.max(5, availableParallelism()),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The built package is loaded by Node itself, as it is for users.
    server: { deps: { external: [/\/dist\//] } },
  },
});
