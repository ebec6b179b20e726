import { createHash } from 'node:crypto';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import S3rver from 's3rver';
import { onTestFinished, vi } from 'vitest';
import { scratch } from './folder.js';

const listen = (server) => new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));

/** The settings of an S3 client that can reach nothing but `endpoint`. */
export const s3Environment = (endpoint) => ({
  AWS_ENDPOINT_URL: endpoint,
  AWS_ENDPOINT_URL_S3: endpoint,
  AWS_REGION: 'us-east-1',
  AWS_ACCESS_KEY_ID: 'S3RVER',
  AWS_SECRET_ACCESS_KEY: 'S3RVER',
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_CONFIG_FILE: '/dev/null',
  AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
});

/**
 * s3rver with the buckets `web` and `state`, until the test ends; this process and its children are pointed at it.
 * s3rver ignores conditions on a write, so a check in front applies them as the S3 documentation describes.
 * `s3.fault(method, path, headers)` may give a status or a whole reply to answer with, or 'drop' to do the work and lose the answer.
 */
export async function serveS3({ wantsQuotes = true } = {}) {
  const spelt = (etag) => (wantsQuotes ? etag : etag.replaceAll('"', ''));
  const back = new S3rver({
    address: '127.0.0.1',
    port: 0,
    silent: true,
    directory: scratch(),
    configureBuckets: [{ name: 'web' }, { name: 'state' }],
  });
  const { port } = await back.run();
  const ask = (method, path, headers, body) =>
    new Promise((resolve, reject) => {
      const request = http.request({ host: '127.0.0.1', port, method, path, headers, agent: false }, (reply) =>
        buffer(reply).then((body) => resolve({ status: reply.statusCode, headers: reply.headers, body }), reject),
      );
      request.on('error', reject).end(body);
    });
  const refusal = (status, code) => ({ status, body: `<Error><Code>${code}</Code><Message>No</Message></Error>` });

  async function answer({ method, url, headers: { expect, ...headers } }, body) {
    if (method === 'PUT') {
      const { status, headers: found } = await ask('HEAD', url.split('?')[0]);
      if (headers['content-md5'] !== createHash('md5').update(body).digest('base64')) return refusal(400, 'BadDigest');
      if (headers['if-match'] && status === 404) return refusal(404, 'NoSuchKey');
      if (headers['if-match'] ? headers['if-match'] !== spelt(found.etag) : headers['if-none-match'] && status === 200)
        return refusal(412, 'PreconditionFailed');
    }
    return ask(method, url, headers, body);
  }

  const s3 = { log: [], fault: () => undefined };
  // One request at a time, since a condition and its write are one step in S3.
  let turn = Promise.resolve();
  const front = http.createServer(async (request, response) => {
    const path = decodeURIComponent(request.url.split('?')[0]);
    try {
      const body = await buffer(request);
      const fault = await s3.fault(request.method, path, request.headers);
      const given = typeof fault === 'number' ? refusal(fault, 'InternalError') : fault?.status && fault;
      const work = () => given || answer(request, body);
      turn = turn.then(work, work);
      const reply = await turn;
      s3.log.push({ method: request.method, path, status: reply.status });
      if (fault === 'drop') response.destroy();
      else response.writeHead(reply.status, reply.headers).end(reply.body);
    } catch {
      response.destroy();
    }
  });
  await listen(front);
  for (const entry of Object.entries(s3Environment(`http://127.0.0.1:${front.address().port}`))) vi.stubEnv(...entry);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    front.close().closeAllConnections();
    await back.close();
  });

  return Object.assign(s3, {
    get: (path) => ask('GET', path),
    put: (path, body) => ask('PUT', path, {}, body),
    text: async (path) => String((await ask('GET', path)).body),
    keys: async (bucket) => [...(await s3.text(`/${bucket}`)).matchAll(/<Key>(.*?)</g)].map(([, key]) => key),
    listed: async (folder) => (await s3.text(`${folder}/urllist.txt`)).match(/(?<=:\d+)\/.*/g),
    /** The paths under `folder` that were written since the last call, in order. */
    written: (folder) =>
      s3.log.splice(0).flatMap(({ method, path }) => (method === 'PUT' && path.startsWith(folder) ? path : [])),
  });
}
