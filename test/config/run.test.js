import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configFile, gate, until } from '../support/config.js';
import { command, startCommand } from '../support/run.js';
import { html, serve } from '../support/server.js';

const good = () => serve({ '/': ['/a'], '/a': [] });
const unlistable = () => serve({ '/': html('x', '', '<meta name="robots" content="noindex">') });

test('goes on past a site that fails, names it without its password, and exits with 1', async () => {
  const [gone, held, fine] = await Promise.all([serve({}), unlistable(), good()]);
  const config = configFile({
    sites: [{ url: gone.url().replace('//', '//me:SECRET@') }, { url: held.url() }, { url: fine.url(), out: 'www' }],
  });
  const { code, stdout, stderr } = await command(['run', config.file, '--json']);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    outcome: 'failed',
    sites: [
      { url: gone.url(), outcome: 'failed', error: expect.stringContaining('404') },
      { url: held.url(), outcome: 'held' },
      { url: fine.url(), outcome: 'published', listed: 2 },
    ],
  });
  expect(stderr).toContain(`The run for ${gone.url()} failed`);
  expect(stdout + stderr).not.toContain('SECRET');
  expect(config.listed('www')).toEqual(['/', '/a']);
});

test('exits with 3 if sites were only held back, and is silent under --quiet if all went well', async () => {
  const [held, fine] = await Promise.all([unlistable(), good()]);
  const config = configFile({ sites: [{ url: held.url() }, { url: fine.url() }] });
  expect(await command(['run', config.file])).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('Sites: 1 published, 1 held back, 0 failed'),
  });
  config.write({ sites: [{ url: fine.url() }] });
  expect(await command(['run', config.file, '--quiet'])).toMatchObject({ code: 0, stdout: '', stderr: '' });
});

test('refuses a wrong config before any request', async () => {
  const site = await good();
  const { file } = configFile({ sites: [{ url: site.url() }, { url: site.url('/b/'), maxurls: 5 }] });
  expect(await command(['run', file])).toMatchObject({
    code: 2,
    stderr: `crawlmap: ${file}: sites[1].maxurls is not an option\n`,
  });
  expect(site.log).toEqual([]);
});

test('--parallel crawls several hosts at once but one site of a host, and SIGTERM stops them', async () => {
  const slow = gate();
  const [first, second] = await Promise.all([serve({ '/a/': slow.page, '/b/': [] }), serve({ '/': slow.page })]);
  const urls = [first.url('/a/'), first.url('/b/'), second.url()];
  const config = configFile({ sites: urls.map((url, i) => ({ url, out: `www${i}` })) });
  const run = startCommand(['run', config.file, '--parallel', '3']);
  await until(() => slow.waiting === 2);
  run.child.kill('SIGTERM');
  expect(await run.done).toMatchObject({ code: 143, stderr: expect.stringContaining('3 of 3 sites not finished') });
  expect(first.hits(/^\/b\//)).toBe(0);
  expect(existsSync(join(config.folder, 'www0/sitemap.xml'))).toBe(false);
});
