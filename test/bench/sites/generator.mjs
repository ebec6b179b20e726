// Serves one kind of computed site to the process that started it: generator.mjs KIND SIZE DELAY_MS
// It sends its origin, and then answers each message with how many replies of each status it has given since the last.
import { createServer } from 'node:http';
import { kinds } from './kinds.mjs';

const [kind, size, delay] = [process.argv[2], Number(process.argv[3]), Number(process.argv[4])];
const site = kinds[kind](size);
const NOT_FOUND = { status: 404, body: 'Not found' };
// No page ever changes, so one tag serves them all.
const ETAG = `"${kind}-${size}"`;
// A large reply is computed once, so that the crawler's time is not the generator's.
const LARGE = 100_000;
const large = new Map();
let origin;
let replies = {};

function replyTo(path) {
  const reply = large.get(path) ?? site.reply(path, origin) ?? NOT_FOUND;
  if (typeof reply.body === 'string' && reply.body.length > LARGE) {
    large.set(path, { ...reply, body: Buffer.from(reply.body) });
  }
  return reply;
}

function answer(request, response) {
  const {
    status = 200,
    headers,
    body,
    raw,
  } = request.headers['if-none-match'] === ETAG ? { status: 304 } : replyTo(request.url);
  replies[status] = (replies[status] ?? 0) + 1;
  if (raw) return request.socket.end(raw);
  response.statusCode = status;
  if (status !== 304) response.setHeader('content-type', 'text/html; charset=utf-8');
  if (status === 200 || status === 304) response.setHeader('etag', ETAG);
  for (const name in headers) response.setHeader(name, headers[name]);
  response.end(body);
}

const server = createServer(delay > 0 ? (request, response) => setTimeout(answer, delay, request, response) : answer);
// Long enough for a crawler that is busy parsing 50 MB to find its connections still open.
server.keepAliveTimeout = 120_000;
server.listen(0, '127.0.0.1', () => {
  origin = `http://127.0.0.1:${server.address().port}`;
  for (const path of ['/', ...Object.keys(site.files ?? {})]) replyTo(path);
  process.send(origin);
});

process.on('message', () => {
  process.send(replies);
  replies = {};
});
process.on('disconnect', () => process.exit());
