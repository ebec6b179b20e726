import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CRAWLMAP } from '../harness/crawlmap.mjs';
import { execute } from '../harness/execute.mjs';
import { inScratch, launch, scratch } from '../harness/owned.mjs';
import { assertSameUrls, publishedUrls } from '../harness/published.mjs';
import { race } from '../race.mjs';
import { kinds, pathOf } from '../sites/kinds.mjs';
import { magazine } from '../sites/magazine.mjs';
import { times } from '../sites/text.mjs';
import { atLeast, count, fact, timings } from '../table.mjs';

const DELAY_MS = 200;
const PAGES = 10;
/** Linux counts a process's time in hundredths of a second. */
const TICKS = 100;

/** All in this process: one for each would take more memory than the workers. */
async function slowSite() {
  const site = kinds.tree(PAGES);
  const server = createServer(async (request, response) => {
    await sleep(DELAY_MS);
    const { status = 200, body } = site.reply(request.url) ?? { status: 404, body: 'Not found' };
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { url: `${origin}/`, urls: times(PAGES, (n) => origin + pathOf(n)), server };
}

export const serve = async ({ sized }) =>
  Object.fromEntries((await Promise.all(times(sized(100), slowSite))).map((site, i) => [`slow-${i}`, site]));

/** Starts a process, and waits until it has printed `greeting`. */
async function start([command, ...args], greeting) {
  const child = launch(command, args);
  let output = '';
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        output += text;
        if (output.includes(greeting)) resolve();
      });
    }
    child.ended.then((code) => reject(new Error(`${command} ended with ${code}\n${output}`)));
  });
  return child;
}

async function startRedis() {
  const { server } = await slowSite();
  const { port } = server.address();
  await once(server.close(), 'close');
  await start(['redis-server', '--port', port, '--bind', '127.0.0.1', '--save', '', '--dir', scratch()], 'Ready');
  return `redis://127.0.0.1:${port}`;
}

function usageOf({ pid }) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
  return { cpu: (Number(user) + Number(system)) / TICKS, megabytes: (peak * 1024) / 1e6 };
}

/** Runs the sites on `size` workers that are already up, `nights` times. Gives what each night took. */
function onFleet(redis, size, sites, nights) {
  return inScratch(async (folder) => {
    const config = join(folder, 'sites.json');
    writeFileSync(config, JSON.stringify({ sites: sites.map(({ url }, i) => ({ url, out: `out-${i}` })) }));
    const workers = await Promise.all(
      times(size, () => start([...CRAWLMAP, 'worker', '--redis', redis], 'takes jobs')),
    );
    const cpu = () => workers.reduce((sum, worker) => sum + usageOf(worker).cpu, 0);
    const results = [];
    for (let night = 0; night < nights; night++) {
      const before = cpu();
      const { seconds } = await execute([...CRAWLMAP, 'run', config, '--redis', redis, '--quiet']);
      const megabytes = Math.max(...workers.map((worker) => usageOf(worker).megabytes));
      for (const [i, { urls }] of sites.entries()) assertSameUrls(publishedUrls(join(folder, `out-${i}`)), urls);
      const { stdout } = await execute(['du', '-sk', join(folder, 'storage')]);
      results.push({ seconds, megabytes, cpu: cpu() - before, stored: (Number.parseInt(stdout, 10) * 1024) / 1e6 });
    }
    for (const worker of workers) worker.signal('SIGTERM');
    await Promise.all(workers.map((worker) => worker.ended));
    return results;
  });
}

export async function run(options) {
  const [redis, sites] = [await startRedis(), Object.values(await serve(options))];
  let alone;
  const results = await race(options.runs, async (time) => {
    await time('1 worker', async () => {
      [alone] = await onFleet(redis, 1, sites, 1);
      return alone;
    });
    await time('4 workers', async () => (await onFleet(redis, 4, sites, 1))[0]);
  }).finally(() => {
    for (const { server } of sites) server.close();
  });
  const large = await magazine(options.sized(1000));
  const [first, second] = await onFleet(redis, 1, [large], 2);

  const work = `${count(sites.length)} sites of ${PAGES} pages, ${DELAY_MS} ms a reply`;
  const one = `A worker's site of ${count(large.urls.length)} pages`;
  return [
    ...timings(work, results),
    atLeast(`${work}: 4 workers against 1`, results['1 worker'].seconds / results['4 workers'].seconds, 3.5, 'times'),
    fact(`${work}: processor time for each`, alone.cpu / sites.length, 's'),
    fact(`${one}: processor time, first night`, first.cpu, 's'),
    fact(`${one}: processor time, second night`, second.cpu, 's'),
    fact(`${one}: peak memory`, second.megabytes, 'MB'),
    fact(`${one}: storage after two nights`, second.stored, 'MB'),
  ];
}
