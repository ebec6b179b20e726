// A primary and its replica change roles, as in a hosted service: the address leads to the new primary from then on,
// and the connections that are open stay with the old one.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { CRAWLMAP } from '../../bench/harness/crawlmap.mjs';
import { execute } from '../../bench/harness/execute.mjs';
import { launch, scratch } from '../../bench/harness/owned.mjs';
import { freePort } from '../../bench/harness/servers.mjs';
import { smallSite, until } from '../services/site.mjs';

const ask = async (port, ...words) => (await execute(['redis-cli', '-p', String(port), ...words.map(String)])).stdout;

async function redis() {
  const port = await freePort();
  const settings = { port, bind: '127.0.0.1', dir: scratch(), save: '', 'repl-diskless-sync-delay': 0 };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  launch('redis-server', args, { stdio: 'ignore' });
  await until('redis-server listens (Debian: redis-server)', () => ask(port, 'ping').catch(() => false));
  return port;
}

async function pair() {
  let [primary, replica] = [await redis(), await redis()];
  const inStep = () =>
    until('the replica is in step', async () => /master_link_status:up/.test(await ask(replica, 'info')));
  await ask(replica, 'replicaof', '127.0.0.1', primary);
  await inStep();
  const front = createServer((socket) => {
    const onward = connect(primary, '127.0.0.1');
    for (const [from, to] of [
      [socket, onward],
      [onward, socket],
    ])
      from
        .unref()
        .on('error', () => to.destroy())
        .pipe(to);
  });
  await once(front.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `redis://127.0.0.1:${front.address().port}`,
    async failOver() {
      await ask(primary, 'failover', 'to', '127.0.0.1', replica);
      await until('the replica is primary', async () => /role:master/.test(await ask(replica, 'info')));
      [primary, replica] = [replica, primary];
      await inStep();
    },
  };
}

async function check() {
  const [{ url, failOver }, site, folder] = [await pair(), await smallSite(5), scratch()];
  const config = join(folder, 'sites.json');
  writeFileSync(config, JSON.stringify({ sites: [{ url: site.url, out: 'out', timeout: 300 }] }));
  const worker = launch(CRAWLMAP[0], [CRAWLMAP[1], 'worker', '--redis', url], { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  worker.stderr.on('data', (text) => {
    log += text;
  });
  async function night() {
    site.pages++;
    await execute([...CRAWLMAP, 'run', config, '--redis', url], { limitSeconds: 100 });
    assert.equal(readFileSync(join(folder, 'out/urllist.txt'), 'utf8'), site.list());
  }

  await night();
  await failOver();
  await night();
  const open = site.hold();
  const running = night();
  await until('the crawl is under way', () => site.waiting > 0);
  await failOver();
  open();
  await running;
  assert.equal(log.match(/: started/g).length, 3, log);
  assert.doesNotMatch(log, /READONLY/);
  worker.signal('SIGTERM');
  assert.equal(await worker.ended, 0);
  return 'one worker published 3 runs, across a failover while idle and one in mid-crawl';
}

export const cases = { 'a Redis primary is demoted': check };
