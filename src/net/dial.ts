import dns from 'node:dns';
import net from 'node:net';

/** RFC 8305's wait before the next address is tried as well. */
const STAGGER_MS = 250;

/** As Node's own connect has them: on Windows the hint would hide localhost from a machine without a network. */
const HINTS = process.platform === 'win32' ? 0 : dns.ADDRCONFIG;

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

export const portOf = (url: URL): number => Number(url.port) || (url.protocol === 'https:' ? 443 : 80);

/** The addresses of a host, with IPv4 and IPv6 in turn. */
export async function addressesOf(url: URL): Promise<string[]> {
  const host = hostOf(url);
  if (net.isIP(host)) return [host];
  const found = await new Promise<dns.LookupAddress[]>((resolve, reject) =>
    dns.lookup(host, { all: true, hints: HINTS }, (error, all) => (error ? reject(error) : resolve(all))),
  );
  const seen: Record<number, number> = {};
  const turns = found.map(({ address, family }) => {
    seen[family] = (seen[family] ?? 0) + 1;
    return { address, turn: seen[family] };
  });
  return turns.sort((one, other) => one.turn - other.turn).map(({ address }) => address);
}

/**
 * Connects to whichever address answers first. Node's own way gives up an address when it tries the next, and so
 * never reaches a host that is over 250 ms away and whose last address does not work.
 */
export function dial(addresses: string[], port: number, own: (socket: net.Socket) => void): Promise<net.Socket> {
  return new Promise((resolve, reject) => {
    const waiting = [...addresses];
    const trying = new Set<net.Socket>();
    let timer: NodeJS.Timeout | undefined;
    let failure: NodeJS.ErrnoException | undefined;

    function tryNext(): void {
      clearTimeout(timer);
      const host = waiting.shift();
      if (host === undefined && trying.size === 0) reject(failure);
      if (host === undefined) return;
      if (waiting.length > 0) timer = setTimeout(tryNext, STAGGER_MS);
      const socket = net.connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 });
      trying.add(socket);
      socket.on('error', (error: NodeJS.ErrnoException) => {
        // A refusal says more than an address that this machine has no route to.
        if (failure?.code !== 'ECONNREFUSED') failure = error;
        if (trying.delete(socket)) tryNext();
      });
      socket.once('connect', () => {
        clearTimeout(timer);
        for (const other of trying) if (other !== socket) other.destroy();
        trying.clear();
        resolve(socket);
      });
      own(socket);
    }
    tryNext();
  });
}
