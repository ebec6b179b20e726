import { createRequire, Module } from 'node:module';
import { dirname, join } from 'node:path';

type Crawlee = typeof import('@crawlee/browser-pool');
type ProxyModule = { getLocalProxyAddress(): Promise<string> };

const require = createRequire(import.meta.url);

/**
 * One of Crawlee's modules starts a proxy without a password, on every network interface, as soon as it is imported.
 * That module is put off until somebody asks for the proxy, which crawlmap never does.
 */
function deferProxy(entry: string): void {
  const file = join(dirname(entry), 'proxy-server.js');
  const deferred = Object.assign(new Module(file), { filename: file, loaded: true });
  deferred.exports = {
    getLocalProxyAddress() {
      if (require.cache[file] === deferred) delete require.cache[file];
      return (require(file) as ProxyModule).getLocalProxyAddress();
    },
  } satisfies ProxyModule;
  require.cache[file] ??= deferred;
}

/** Loads Crawlee's browser pool, without what importing it would do to the process. */
export function loadCrawlee(): Crawlee {
  const entry = require.resolve('@crawlee/browser-pool');
  deferProxy(entry);
  const handlers = process.listenerCount('SIGINT');
  const crawlee = require(entry) as Crawlee;
  // The lock files of Crawlee's storage, which crawlmap does not use, bring handlers that end the process on a signal.
  if (process.listenerCount('SIGINT') > handlers) {
    const locks = Object.values(require.cache).find((one) => /proper-lockfile.lib.lockfile\.js$/.test(one?.id ?? ''));
    (locks?.require('signal-exit') as { unload(): void } | undefined)?.unload();
  }
  return crawlee;
}
