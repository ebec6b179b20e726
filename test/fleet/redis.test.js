import fs, { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import tls from 'node:tls';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { refuseSharedDisk } from '../../dist/fleet/shared-disk.js';
import { fleetStatus } from '../../dist/fleet/status.js';
import { loadConfig } from '../../dist/run/config.js';
import { crawlSite } from '../../dist/run/crawl.js';
import { configFile, gate, until } from '../support/config.js';
import { scratch } from '../support/folder.js';
import { listen, nameServer } from '../support/odd-servers.js';
import { freePort, hasRedis, serveRedis } from '../support/redis.js';
import { command, startCommand } from '../support/run.js';
import { serveS3 } from '../support/s3.js';
import { html, serve } from '../support/server.js';

if (!hasRedis) console.warn('Skipping the tests of the fleet: redis-server is not installed.');

const startWorker = (redis, ...args) => startCommand(['worker', '--redis', redis.url, ...args]);
const startRun = (redis, { file }) => startCommand(['run', file, '--redis', redis.url, '--json']);
const said = ({ output }, text) => until(() => output.stderr.includes(text));
const sitesOf = async (run) => JSON.parse((await run.done).stdout).sites;

/** A site whose crawl hangs at one page until `slow.open()`. */
async function slowSite(settings) {
  const slow = gate();
  const site = await serve({ '/': ['/slow'], '/slow': slow.page });
  const config = configFile({ sites: [{ url: site.url(), out: 'www', timeout: 600, ...settings }] });
  return { slow, site, config, reached: (hits) => until(() => slow.hits >= hits) };
}

test('a run that learns at the last moment that its job is lost publishes nothing', async () => {
  const { slow, config } = await slowSite();
  slow.open();
  const confirm = () => Promise.reject(new Error('lost'));
  await expect(crawlSite(loadConfig(config.file)[0].options, { confirm })).rejects.toThrow('lost');
  expect(existsSync(join(config.folder, 'www/sitemap-1.xml'))).toBe(false);
});

test('each command names a Redis that it cannot reach, without the password', async () => {
  const address = `127.0.0.1:${await freePort()}`;
  const { config } = await slowSite({ schedule: '0 3 * * *' });
  for (const args of [['run', config.file], ['schedule', config.file], ['worker'], ['status']]) {
    const { code, stderr } = await command([...args, '--redis'], {
      env: { CRAWLMAP_REDIS: `redis://:hunter2@${address}` },
    });
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(`^crawlmap: Cannot reach Redis at redis://${address} .*\n$`),
    ]);
  }
  expect((await command(['worker', '--redis', address])).code).toBe(2);
});

test('rediss:// names its host in the handshake', async () => {
  const names = [];
  const host = await listen(tls.createServer({ SNICallback: (name, done) => done(new Error(names.push(name))) }));
  nameServer({ 'queue.test': ['127.0.0.1'] });
  await expect(fleetStatus(`rediss://${host.replace('127.0.0.1', 'queue.test')}`)).rejects.toThrow('Cannot reach');
  expect(names[0]).toBe('queue.test');
});

test('a worker refuses storage on a network file system, also one that is yet to be made', () => {
  const storage = join(scratch(), 'new/state');
  refuseSharedDisk(storage);
  onTestFinished(vi.restoreAllMocks);
  for (const type of [0x6969n, BigInt.asIntN(32, 0xff534d42n)]) {
    vi.spyOn(fs, 'statfsSync').mockReturnValue({ type });
    expect(() => refuseSharedDisk(storage)).toThrow(/is on (NFS|SMB).*S3/);
  }
  refuseSharedDisk('s3://state');
});

describe.skipIf(!hasRedis)('with Redis', () => {
  test('refuses a cluster by name', async () => {
    const redis = await serveRedis({ 'cluster-enabled': 'yes', 'cluster-port': await freePort() });
    await expect(fleetStatus(redis.url)).rejects.toThrow('is a cluster');
  });

  test('folders of one host take turns, and another host does not wait for them', async () => {
    const slow = gate();
    const [redis, host, other] = await Promise.all([
      serveRedis(),
      serve({ '/a/': ['slow'], '/b/': ['slow'], '/a/slow': slow.page, '/b/slow': slow.page }),
      serve({ '/': [] }),
    ]);
    const config = configFile({ sites: [host.url('/a/'), host.url('/b/'), other.url()].map((url) => ({ url })) });
    const worker = startWorker(redis, '--parallel', '3', '--json');
    const run = startRun(redis, config);
    await until(() => slow.hits > 0 && worker.output.stdout.includes(other.url()));
    await until(async () => (await fleetStatus(redis.url)).sites.some(({ state }) => state === 'waiting'));
    expect(new Set(host.log.flatMap(({ path }) => path.match(/^\/[ab]\//) ?? [])).size).toBe(1);
    slow.open();
    expect((await sitesOf(run)).map(({ outcome }) => outcome)).toEqual(['published', 'published', 'published']);
  });

  test('names wrong credentials', async () => {
    const redis = await serveRedis({ password: 'hunter2' });
    for (const other of [':wrong@', ''])
      await expect(fleetStatus(redis.url.replace(':hunter2@', other))).rejects.toThrow('refused the credentials');
    expect((await fleetStatus(redis.url)).sites).toEqual([]);
  });

  test('run reports as a local run does, and status shows the fleet', async () => {
    const noindex = html('x', '', '<meta name="robots" content="noindex">');
    const [redis, ...sites] = await Promise.all([
      serveRedis(),
      ...[{}, { '/': noindex }, { '/': [] }].map((pages) => serve(pages)),
    ]);
    const config = configFile({ sites: sites.map((site) => ({ url: site.url() })) });
    const worker = startWorker(redis);
    const [far, near] = [await startRun(redis, config).done, await command(['run', config.file, '--json'])];
    const gist = ({ code, stderr, stdout }) => [
      code,
      stderr,
      JSON.parse(stdout).sites.map(({ url, outcome, error, publication }) => [url, outcome, error, publication?.files]),
    ];
    expect(gist(far)).toEqual(gist(near));
    expect(far.code).toBe(1);

    const { stdout } = await command(['status', '--redis', redis.url]);
    expect(stdout).toMatch(new RegExp(`^Workers: 1 \\(.*\\.${worker.child.pid}\\)`));
    for (const [i, outcome] of ['failed', 'held', 'published'].entries())
      expect(stdout).toContain(`${sites[i].url()}  idle  ${outcome}`);
  });

  test('no secret or command reaches Redis, and a worker takes them from its own config', async () => {
    const redis = await serveRedis();
    const echo = (_, { headers }) => ['/a', `/missing-${headers['x-key'] ?? 'key'}`];
    const [site, hook] = await Promise.all([serve({ '/': echo, '/a': [] }), serve({ '*': 'ok' })]);
    const settings = {
      url: site.url().replace('//', '//me:hunter2-password@'),
      publicUrl: 'https://example.com/',
      header: [`X-Key: \${SITE_KEY}`],
      webhook: hook.url('/hunter2-hook'),
      indexnowKey: 'hunter2-indexnow',
      indexnowUrl: hook.url('/hunter2-service'),
      afterPublish: 'echo hunter2-command >&2; exit 1',
    };
    const config = configFile({ sites: [settings] });
    const plain = startWorker(redis, '--webhook', hook.url('/hunter2-own'));
    expect(await startRun(redis, config).done).toMatchObject({ code: 1, stderr: expect.stringContaining('--config') });
    expect([site.log, hook.hits(/hunter2-own/)]).toEqual([[], 1]);
    plain.child.kill();
    expect((await plain.done).code).toBe(0);

    const env = { CRAWLMAP_REDIS: redis.url, SITE_KEY: 'hunter2-header' };
    const worker = startCommand(['worker', '--config', config.file], { env });
    const [result] = await sitesOf(startRun(redis, config));
    expect(result.outcome).toBe('published');
    expect(site.log[0].headers['x-key']).toBe('hunter2-header');
    expect(hook.hits(/hunter2-hook/)).toBe(1);
    await said(worker, 'hunter2-command');
    expect(redis.writes()).toContain('missing-***');
    expect(redis.writes()).not.toContain('hunter2');
  });

  test('two runs and two workers after one site crawl it one at a time', async () => {
    const [redis, { slow, site, config, reached }] = await Promise.all([serveRedis(), slowSite()]);
    await Promise.all([1, 2].map(() => said(startWorker(redis), 'takes jobs')));
    const other = configFile({ sites: [{ url: site.url(), out: 'www' }] });
    const runs = [startRun(redis, config)];
    await reached(1);
    runs.push(startRun(redis, config), startRun(redis, other));
    await until(() => redis.writes().match(/\ndeduplicated\r/g)?.length === 2);
    expect((await fleetStatus(redis.url)).sites).toMatchObject([{ state: 'running', worker: expect.any(String) }]);
    slow.open();
    for (const run of runs) expect((await run.done).code).toBe(0);
    // The run with other options had a crawl of its own, afterwards.
    expect([slow.hits, slow.most, other.listed('www')]).toEqual([2, 1, ['/', '/slow']]);
  });

  test.each([
    ['SIGKILL', '3'],
    ['SIGTERM', '3600'],
  ])('another worker goes on with the site of one that got %s', async (signal, takeover) => {
    const [redis, { slow, config, reached }] = await Promise.all([serveRedis(), slowSite()]);
    const first = startWorker(redis, '--takeover', takeover);
    const run = startRun(redis, config);
    await reached(1);
    startWorker(redis, '--takeover', '6');
    first.child.kill(signal);
    await reached(2);
    slow.open();
    expect((await run.done).code).toBe(0);
    expect(config.listed('www')).toEqual(['/', '/slow']);
  });

  test('a worker that wakes after its site was taken over publishes and stores nothing', async () => {
    const places = { out: 's3://web', storage: 's3://state' };
    const [redis, s3, { slow, site, config, reached }] = await Promise.all([serveRedis(), serveS3(), slowSite(places)]);
    const first = startWorker(redis, '--takeover', '3');
    const run = startRun(redis, config);
    await reached(1);
    first.child.kill('SIGSTOP');
    slow.open();
    const later = gate();
    site.pages = { '/': ['/new'], '/new': later.page };
    startWorker(redis, '--takeover', '12');
    await until(() => later.hits > 0);
    first.child.kill('SIGCONT');
    await said(first, 'has lost the job');
    expect(s3.written('/')).toEqual([]);
    later.open();
    expect((await run.done).code).toBe(0);
    expect(await s3.listed('/web')).toEqual(['/', '/new']);
  });

  test.each([
    ['keeps', true],
    ['loses', false],
  ])('a run outlasts a restart of a Redis that %s its data', async (_, keeps) => {
    const [redis, { slow, config, reached }] = await Promise.all([serveRedis({ keeps }), slowSite()]);
    const worker = startWorker(redis);
    const run = startRun(redis, config);
    await reached(1);
    await redis.stop();
    await Promise.all([worker, run].map((one) => said(one, 'Lost the connection')));
    slow.open();
    await redis.start();
    expect((await run.done).code).toBe(0);
    expect(config.listed('www')).toEqual(['/', '/slow']);
    expect(worker.output.stderr.includes('has lost the job')).toBe(!keeps);
  });

  test('a worker that is cut off from Redis stops its crawl, and can itself be stopped', async () => {
    const [redis, { slow, config, reached }] = await Promise.all([serveRedis(), slowSite()]);
    const worker = startWorker(redis, '--takeover', '3');
    const run = startRun(redis, config);
    await reached(1);
    await redis.stop();
    await until(() => slow.waiting === 0);
    for (const { child } of [worker, run]) child.kill();
    expect([(await worker.done).code, (await run.done).code]).toEqual([0, 143]);
  });

  test('a job is tried again after a failure of the bucket', async () => {
    const [redis, s3, { slow, config }] = await Promise.all([serveRedis(), serveS3(), slowSite({ out: 's3://web' })]);
    slow.open();
    s3.fault = (method) => (method === 'PUT' ? 503 : undefined);
    const worker = startWorker(redis);
    const run = startRun(redis, config);
    await said(worker, 'answered 503');
    s3.fault = () => undefined;
    expect((await run.done).code).toBe(0);
    expect(await s3.listed('/web')).toEqual(['/', '/slow']);
  });

  test('schedule keeps the schedulers in step with the config, and with a Redis that lost them', async () => {
    const [redis, often, rare] = await Promise.all([serveRedis({ keeps: false }), serve({ '/': [] }), serve({})]);
    const yearly = { url: rare.url(), schedule: '0 9 1 1 *', timezone: 'Asia/Tokyo' };
    const config = configFile({ sites: [{ url: often.url(), out: 'www', schedule: '* * * * * *' }, yearly] });
    const daemon = startCommand(['schedule', config.file, '--redis', redis.url]);
    const worker = startWorker(redis);
    await until(() => worker.output.stdout.match(/published/g)?.length >= 2);
    expect(readFileSync(join(config.folder, 'www/urllist.txt'), 'utf8')).toBe(`${often.url()}\n`);
    const scheduled = async () => (await fleetStatus(redis.url)).sites.filter(({ next }) => next);

    config.write('{');
    await said(daemon, 'The changed config is ignored');
    expect(await scheduled()).toHaveLength(2);
    config.write({ sites: [yearly] });
    await said(daemon, '0 added or changed, 1 removed');
    await redis.stop();
    await redis.start();
    await said(daemon, '1 added or changed, 0 removed');
    expect(await scheduled()).toMatchObject([{ url: rare.url(), next: expect.stringContaining('-01-01T00:00:00') }]);
    daemon.child.kill();
    expect((await daemon.done).code).toBe(0);
  });
});
