import type { ConnectionOptions } from 'node:tls';
import type { ReplyHeaders } from './reply.js';

export interface Outgoing {
  origin: string;
  path: string;
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  body?: string | undefined;
}

/** Hears one reply as it arrives. */
export interface Listener {
  /** Gives the means to stop the exchange. */
  started(stop: () => void): void;
  head(status: number, headers: ReplyHeaders): void;
  data(chunk: Buffer): void;
  end(): void;
  error(error: Error): void;
}

/** A way to reach one origin. */
export interface Transport {
  send(request: Outgoing, listener: Listener): void;
  close(): Promise<void>;
}

export interface Route {
  proxy: URL | undefined;
  tls: ConnectionOptions;
  connections: number;
  timeoutMs: number;
}

/** Far above the 16 KB that Node allows, which sites with long cookies or policies pass. */
export const MAX_HEADER_BYTES = 256 * 1024;

/** The `Authorization` value for the `user:password@` of a URL. */
export function basicAuth({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return `Basic ${Buffer.from(bytes, 'latin1').toString('base64')}`;
}
