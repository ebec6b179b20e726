import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { until } from './config.js';
import { scratch } from './folder.js';

export const hasRedis = !spawnSync('redis-server', ['--version']).error;

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A redis-server on loopback until the test ends. With `keeps`, its data outlives a restart. */
export async function serveRedis({ keeps = true, password = '', ...more } = {}) {
  const folder = scratch();
  let port;
  let child;
  async function start() {
    const settings = { port, bind: '127.0.0.1', dir: folder, save: '', requirepass: password };
    Object.assign(settings, { appendonly: keeps ? 'yes' : 'no', appendfsync: 'no' }, more);
    child = spawn(
      'redis-server',
      Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]),
    );
    let output = '';
    child.stdout.on('data', (text) => {
      output += text;
    });
    await until(() => output.includes('Ready to accept') || child.exitCode !== null);
    return child.exitCode === null;
  }
  const stop = async () => child.kill('SIGKILL') && once(child, 'exit');
  // Another test may take the port first.
  for (let tries = 0; tries < 5; tries++) {
    port = await freePort();
    if (await start()) break;
  }
  onTestFinished(stop);
  return {
    url: `redis://${password && `:${password}@`}127.0.0.1:${port}`,
    start,
    stop,
    /** Every write that Redis was ever sent. */
    writes: () => readFileSync(join(folder, 'appendonlydir/appendonly.aof.1.incr.aof'), 'latin1'),
  };
}
