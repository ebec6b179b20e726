import http from 'node:http';
import https from 'node:https';
import { isIPv6 } from 'node:net';
import type { Duplex } from 'node:stream';
import type { S3, S3ClientConfig } from '@aws-sdk/client-s3';
import { needPackages } from '../config/optional.js';
import { Connector } from './connector.js';
import { proxyFor } from './http.js';

const CONNECT_MS = 5_000;
export const SILENCE_MS = 30_000;

interface SignedRequest {
  protocol: string;
  hostname: string;
  port?: number;
  path: string;
  headers: Record<string, string>;
}

/** A client whose connections are made as a crawl's are, and so go through the same proxy. */
async function clientFor(region: string | undefined, proxy: string | undefined): Promise<S3> {
  const connectorFor = (protocol: string, host: string, port: unknown): Connector => {
    const { origin } = new URL(`${protocol}//${isIPv6(host) ? `[${host}]` : host}:${port ?? ''}`);
    return new Connector(origin, { proxy: proxyFor(origin, proxy), tls: {}, timeoutMs: CONNECT_MS });
  };
  const agentFor = <Agent extends http.Agent>(protocol: string, agent: Agent): Agent =>
    Object.assign(agent, {
      createConnection({ host, port }: http.RequestOptions, done: (error: unknown, socket?: Duplex) => void): void {
        (async () => connectorFor(protocol, host ?? '', port).open())().then((socket) => done(null, socket), done);
      },
    });
  const nothing = (): void => {};
  const settings: S3ClientConfig = {
    ...(region && { region }),
    // Other servers seldom have a host name for each bucket, and many refuse the SDK's newer checksums.
    forcePathStyle: Boolean(process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL),
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    // The SDK cannot repeat a stream, so it neither tries again nor follows a bucket to its region.
    maxAttempts: 1,
    requestHandler: {
      socketTimeout: SILENCE_MS,
      httpAgent: agentFor('http:', new http.Agent({ keepAlive: true })),
      httpsAgent: agentFor('https:', new https.Agent({ keepAlive: true })),
    },
    logger: { debug: nothing, info: nothing, warn: nothing, error: nothing },
  };
  const client = new (await import('@aws-sdk/client-s3')).S3(settings);
  // After signing, since the proxy takes its own part off again.
  client.middlewareStack.add(
    (next) => (call) => {
      const request = call.request as SignedRequest;
      const connector = connectorFor(request.protocol, request.hostname, request.port);
      return next({ ...call, request: connector.addressed(request) });
    },
    { step: 'deserialize', priority: 'low' },
  );
  return client;
}

/** Without a `region`, the SDK's settings name it. */
export async function connect(region: string | undefined, proxy: string | undefined): Promise<S3> {
  needPackages('S3');
  // The SDK's own switch for its notice that later releases will leave Node 20.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const client = await clientFor(region, proxy);
  return client.config.region().then(
    () => client,
    () => clientFor('us-east-1', proxy),
  );
}
