// Runs a module of apps/ behind a proxy, which counts the requests and can delay them.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { scratch } from '../bench/harness/owned.mjs';
import { freePort } from '../bench/harness/servers.mjs';
import { run, stopServers } from './common.mjs';

export function install(packages) {
  const { status, stdout } = spawnSync('dpkg', ['--status', ...packages], { encoding: 'utf8' });
  if (status === 0 && !/^Status: .*(?<! installed)$/m.test(stdout)) return;
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // apt waits for the lock on its packages, but fails at once if another job is reading its lists.
  const lock = join(tmpdir(), 'crawlmap-apt.lock');
  const apt = (...words) => run('flock', [lock, 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=900', ...words], { env });
  apt('update');
  apt('install', '-y', '--no-install-recommends', ...packages);
}

async function proxyTo(port, delayMs) {
  const seen = [];
  const server = createServer((request, response) => {
    const { method, url: path, headers } = request;
    seen.push({ method, path });
    // The proxy's clock is not the application's.
    response.sendDate = false;
    setTimeout(() => {
      const onward = forward({ host: '127.0.0.1', port, agent: false, method, path, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.rawHeaders)),
      );
      request.pipe(onward.on('error', () => response.destroy()));
    }, delayMs);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { server, origin: `http://127.0.0.1:${server.address().port}`, requests: () => seen.splice(0) };
}

/**
 * Starts the application in `file`, and lends it to `work`: what its module exports and gives, with `url` and
 * `requests()`, those since the last call. With a `clock`, the application and its `edit` follow that.
 * Further options go to the module.
 */
export async function withApplication(file, { clock, delayMs = 0, ...variant }, work) {
  const { default: serve, needs, mostRequests } = await import(pathToFileURL(file));
  install(needs);
  const [folder, port] = [scratch(), await freePort()];
  const { server, origin, requests } = await proxyTo(port, delayMs);
  const inTime = (task) => (clock ? clock.during(task, folder) : task());
  try {
    const app = await inTime(() => serve({ folder, port, origin }, variant));
    const edit = app.edit && (() => inTime(app.edit));
    return await work({ ...app, edit, mostRequests, url: `${origin}/`, requests });
  } finally {
    server.close().closeAllConnections();
    await stopServers();
  }
}
