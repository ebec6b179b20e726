import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { configFile, gate, until } from '../support/config.js';
import { command, startCommand } from '../support/run.js';
import { serve } from '../support/server.js';

const DAY_MS = 86_400_000;
/** Daily, and half a day from now. */
const farOff = () => ({ schedule: `0 ${(new Date().getUTCHours() + 12) % 24} * * *`, timezone: 'UTC' });
const results = ({ output }) => output.stdout.split('\n').slice(0, -1).map(JSON.parse);

async function stop({ child, done }) {
  child.kill('SIGTERM');
  expect((await done).code).toBe(0);
}

test('skips the times at which a site is still running, and outlives a site that fails', async () => {
  const slow = gate();
  const [site, gone] = await Promise.all([serve({ '/': ['/slow'], '/slow': slow.page }), serve({})]);
  const { file } = configFile({
    defaults: { schedule: '* * * * * *' },
    sites: [{ url: site.url() }, { url: gone.url() }],
  });
  const daemon = startCommand(['schedule', file, '--json']);
  const outcomes = ({ origin }) => results(daemon).flatMap(({ url, outcome }) => (url === `${origin}/` ? outcome : []));
  await until(() => daemon.output.stderr.includes(`${site.url()}: its last run has not ended`));
  await until(() => slow.hits > 0 && outcomes(gone).length > 1);
  expect([slow.hits, outcomes(site)]).toEqual([1, []]);
  slow.open();
  await until(() => outcomes(site).length > 1);
  await stop(daemon);
  expect([...new Set(outcomes(site)), ...new Set(outcomes(gone))]).toEqual(['published', 'failed']);
});

test('catches up once for many missed runs, and not for a site that is new or on time', async () => {
  const [fresh, timely, late] = await Promise.all([1, 2, 3].map(() => serve({ '/': [] })));
  const entries = [fresh, timely, late].map((site, i) => ({ url: site.url(), storage: `state${i}` }));
  const config = configFile({ sites: entries.slice(1) });
  await command(['run', config.file]);
  const folder = join(config.folder, 'state2');
  const db = new Database(join(folder, readdirSync(folder)[0], 'state.db'));
  db.exec(`UPDATE run SET started_at = started_at - ${5 * DAY_MS}, active_at = active_at - ${5 * DAY_MS}`).close();

  config.write({ defaults: farOff(), sites: entries });
  const daemon = startCommand(['schedule', config.file, '--json', '--parallel', '1']);
  await until(() => results(daemon).length > 0);
  await stop(daemon);
  expect(results(daemon)).toMatchObject([{ url: late.url(), outcome: 'published' }]);
  expect(daemon.output.stderr.match(/catching up/g)).toHaveLength(1);
});

test('a stop in mid-crawl publishes nothing, and the next start finishes the crawl', async () => {
  const slow = gate();
  const site = await serve({ '/': ['/slow'], '/slow': slow.page });
  const config = configFile({ sites: [{ url: site.url(), out: 'www', schedule: '* * * * * *' }] });
  const first = startCommand(['schedule', config.file]);
  await until(() => slow.hits > 0);
  await stop(first);
  expect(readdirSync(join(config.folder, 'www'))).toEqual([]);

  slow.open();
  config.write({ sites: [{ url: site.url(), out: 'www', ...farOff() }] });
  const second = startCommand(['schedule', config.file, '--json']);
  await until(() => results(second).length > 0);
  await stop(second);
  expect(config.listed('www')).toEqual(['/', '/slow']);
});

test('refuses a config in which no site has a schedule', async () => {
  const { file } = configFile({ sites: [{ url: (await serve({})).url() }] });
  expect(await command(['schedule', file])).toMatchObject({ code: 2, stderr: expect.stringContaining('schedule') });
});
