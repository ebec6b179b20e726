// Answers from a recording, and adds to it what it lacks.
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

// Two replies show what changes from request to request. Later requests get the second.
const KEPT_REPLIES = 2;
// These would make a reply fit only the client that first asked for it.
const NOT_FORWARDED = /^(if-.*|range|accept-encoding|connection)$/;
const NOT_RECORDED = /^(connection|keep-alive|transfer-encoding)$/;

const without = (pattern, headers) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !pattern.test(name)));

async function ask(port, { method, url: path, headers }) {
  const options = { host: '127.0.0.1', port, agent: false, method, path, headers: without(NOT_FORWARDED, headers) };
  const [reply] = await once(forward(options).end(), 'response');
  return { status: reply.statusCode, headers: without(NOT_RECORDED, reply.headers), body: await buffer(reply) };
}

/** Only one process can have a port, so this is also the lock on the application's recording. */
export async function takePort(port, name) {
  for (let tries = 0; ; tries++) {
    const server = createServer().listen(port, '127.0.0.1');
    try {
      await once(server, 'listening');
      return server;
    } catch (error) {
      if (error.code !== 'EADDRINUSE') throw error;
    }
    if (tries === 0) console.error(`${name}: waiting for port ${port}, which another run may hold`);
    await sleep(300);
  }
}

/** Gives a function that returns the requests since its last call, and starts the recording from its beginning. */
export function replayOn(server, recording, installed) {
  const [counts, seen] = [new Map(), []];
  server.on('request', async (request, response) => {
    const { method, url: path } = request;
    const nth = Math.min((counts.get(method + path) ?? 0) + 1, KEPT_REPLIES);
    counts.set(method + path, nth);
    let reply = recording.reply(method, path, nth);
    seen.push({ path, isNew: !reply });
    if (!reply) {
      reply = await ask(await installed.port(), request).catch(() => undefined);
      if (!reply) return response.destroy();
      recording.saveReply(method, path, nth, reply);
    }
    response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  return () => {
    counts.clear();
    return seen.splice(0);
  };
}
