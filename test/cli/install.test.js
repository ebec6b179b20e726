import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/folder.js';
import { html, serve } from '../support/server.js';

const read = (name) => JSON.parse(readFileSync(name, 'utf8'));

test('a plain install has at most 60 packages', () => {
  // The lock's first entry is crawlmap itself.
  const plain = Object.values(read('package-lock.json').packages).filter(
    ({ dev, devOptional }) => !dev && !devOptional,
  );
  expect(plain.length).toBeLessThanOrEqual(60);
});

/** A project with crawlmap and its plain dependencies. Gives the means to run Node.js in it. */
function installed() {
  const cwd = scratch();
  for (const name of ['package.json', 'dist'])
    cpSync(name, join(cwd, 'node_modules/crawlmap', name), { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{}');
  for (const name of Object.keys(read('package.json').dependencies)) {
    const link = join(cwd, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve('node_modules', name), link, 'junction');
  }
  const env = { ...process.env, NODE_PATH: '' };
  const node = (...args) =>
    new Promise((done) =>
      execFile(process.execPath, args, { cwd, env }, (error, _, text) => done([error?.code ?? 0, text])),
    );
  return { cwd, node, crawlmap: (...args) => node('node_modules/crawlmap/dist/cli/bin.js', ...args) };
}

test('without the optional packages a crawl works, and what needs them names them before any request', async () => {
  const { cwd, node, crawlmap } = installed();
  const site = await serve({ '/': html('/', ['/feed']), '/feed': '<rss><channel><item><link>/a</link>', '/a': [] });
  writeFileSync(
    join(cwd, 'sites.json'),
    JSON.stringify({ sites: [{ url: site.url() }, { url: site.url('/app/'), render: true, out: 's3://bucket' }] }),
  );
  for (const [args, names] of [
    [[site.url(), '--render'], '"@crawlee/browser-pool@.*" "playwright-core@.*"'],
    [[site.url(), '--storage', 's3://bucket'], '"@aws-sdk/client-s3@.*"'],
    [['status', '--redis', site.url().replace('http', 'redis')], '"bullmq@.*" "ioredis@.*"'],
    [['run', 'sites.json'], '"@aws-sdk/client-s3@.*" "@crawlee/.*"'],
  ])
    expect(await crawlmap(...args)).toEqual([1, expect.stringMatching(`^crawlmap: .*, run: npm install ${names}\n$`)]);
  expect(site.log).toEqual([]);

  expect(await crawlmap(site.url(), '--ignore', '.side', '--quiet')).toEqual([0, '']);
  const program = `process.exitCode = (await (await import('crawlmap')).crawl({ url: '${site.url()}', ignore: ['.side'], storage: 's' })).listed`;
  expect(await node('--input-type=module', '-e', program)).toEqual([2, '']);
});
