import type { ConnectionOptions } from 'node:tls';
import type { ReplyHeaders } from './reply.js';

export interface Outgoing {
  origin: string;
  path: string;
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  body?: string | undefined;
}

export interface Controls {
  abort(reason: Error): void;
  pause(): void;
  resume(): void;
}

/** Hears one reply as it arrives. */
export interface Listener {
  started(controls: Controls): void;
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
  timeoutMs: number;
  /** Whether an IP address is out of bounds. The proxy's own is never asked about. */
  forbids?: ((address: string) => boolean) | undefined;
  /** The origin is the one that the user gave, so a proxy may be alone in knowing its name. */
  isSite?: boolean;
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
