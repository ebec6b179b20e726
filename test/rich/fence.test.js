import { expect, onTestFinished, test, vi } from 'vitest';
import { crawl } from '../../dist/index.js';
import { scratch } from '../support/folder.js';
import { nameServer, proxyServer } from '../support/odd-servers.js';
import { serve } from '../support/server.js';
import { hidden, scripted, withBrowser } from './support.js';

/** Renders a page of shop.test, through a proxy on loopback, whose script asks a server on loopback by four names. */
async function render(siteAddresses) {
  const [inner, proxy] = [await serve({ '*': 'secret' }), await proxyServer()];
  const hosts = ['direct.test', 'proxied.test', 'www.shop.test'];
  nameServer({ ...Object.fromEntries(hosts.map((host) => [host, ['127.0.0.1']])), 'shop.test': siteAddresses });
  hosts.push('known-to-the-proxy.test');
  onTestFinished(vi.unstubAllEnvs);
  vi.stubEnv('http_proxy', proxy.host);
  vi.stubEnv('no_proxy', 'direct.test');
  const asks = hosts.map((host) => `fetch(${hidden(inner.url(`/${host}`).replace('127.0.0.1', host))})`);
  const site = await serve({
    '/': scripted('home', `Promise.allSettled([${asks}, fetch('/api')]).then(() => show())`),
  });
  const url = site.url().replace('127.0.0.1', 'shop.test');
  const { warnings } = await crawl({ url, storage: scratch(), render: true });
  expect(site.hits(/^\/api/)).toBeGreaterThan(0);
  return { warnings: warnings.join('\n'), asked: [...new Set(inner.log.map(({ path }) => path))].sort() };
}

withBrowser('a private address behind a host name', () => {
  test('is not asked for a page of a site that is not known to be private', async () => {
    expect(await render(undefined)).toEqual({ warnings: expect.stringContaining('a private address'), asked: [] });
  });

  test('is asked for a page of a site whose own name leads to one', async () => {
    expect((await render(['127.0.0.1'])).asked).toEqual([
      '/direct.test',
      '/known-to-the-proxy.test',
      '/proxied.test',
      '/www.shop.test',
    ]);
  });
});
