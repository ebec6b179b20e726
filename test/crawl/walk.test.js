import https from 'node:https';
import { describe, expect, test } from 'vitest';
import { CrawlmapError } from '../../dist/index.js';
import { certificate, hasOpenssl } from '../support/odd-servers.js';
import { project } from '../support/run.js';
import { anchors, html, serve, times } from '../support/server.js';

const moved = (location, status = 301, headers = {}) => ({ status, headers: { location, ...headers } });
const text = (body, type = 'text/plain') => ({ body, headers: { 'content-type': type } });
const secure = (pages) => serve(pages, { createServer: (handler) => https.createServer(certificate(), handler) });

test('every URL that is seen has one reason', async () => {
  const site = await serve({
    '/robots.txt': text('User-agent: *\nDisallow: /in/robots'),
    '/in/': html(
      'home',
      `${anchors(['ok', 'robots', 'moved', 'gone', 'logout', 'skip', 'quiet', 'hidden', 'x.css', 'rss', '/out', 'https://other.test/', 'x'.repeat(3000), 'blank'])}<a rel=nofollow href=guest>g</a>`,
    ),
    '/in/ok': [],
    '/in/quiet': [],
    '/in/blank': '',
    '/in/moved': moved('ok'),
    '/in/hidden': html('hidden', '', '<meta name=robots content=noindex>'),
    '/in/x.css': text('p{}', 'text/css'),
    '/in/rss': text('<rss version="2.0"><channel></channel></rss>'),
  });
  const { crawl, listed } = project();
  const summary = await crawl(site.url('/in/'), { exclude: ['/in/skip'], unlisted: ['/*quiet$'] });
  expect(listed()).toEqual(['/in/', '/in/ok']);
  const reasons = [
    '404',
    'action',
    'asset',
    'empty page',
    'excluded',
    'feed',
    'nofollow',
    'noindex',
    'off-site',
    'out of scope',
    'redirect',
    'robots.txt',
    'too long',
    'unlisted',
  ];
  expect(summary.leftOut).toEqual(Object.fromEntries(reasons.map((reason) => [reason, 1])));
  expect(summary.broken.first).toContainEqual({ url: site.url('/in/gone'), reason: '404', referrer: site.url('/in/') });
  expect(site.hits(/logout|skip|guest|\/out|in\/robots|xxx/)).toBe(0);
});

test("a site in a folder finds its pages in the host's sitemap", async () => {
  const site = await serve({ '/in/': [], '/in/unlinked': [], '/other': [] });
  Object.assign(site.pages, {
    '/robots.txt': text(`Sitemap: ${site.url('/map.php')}`),
    '/map.php': text(`<sitemapindex><sitemap><loc>${site.url('/1.xml')}</loc></sitemap></sitemapindex>`),
    '/1.xml': text(
      `<urlset>${['/in/unlinked', '/other'].map((path) => `<url><loc>${site.url(path)}</loc></url>`).join('')}</urlset>`,
    ),
  });
  const { crawl, listed } = project();
  await crawl(site.url('/in/'));
  expect([listed(), site.hits(/other/)]).toEqual([['/in/', '/in/unlinked'], 0]);
});

test('a URL that is too short for the schema is left out', async () => {
  const { crawl, listed } = project();
  const { leftOut } = await crawl(await serve({ '/': ['/about'], '/about': [] }), { publicUrl: 'http://hr/' });
  expect([leftOut, listed()]).toEqual([{ 'too short': 1 }, ['/about']]);
});

test('regional versions with one text are no duplicates', async () => {
  const page = html(
    'same',
    '',
    ['en-gb', 'en-us'].map((code) => `<link rel=alternate hreflang=${code} href=/${code}/>`).join(''),
  );
  const site = await serve({
    '/': ['/en-gb/', '/en-gb/index.html'],
    '/en-gb/': page,
    '/en-us/': page,
    '/en-gb/index.html': page,
  });
  const { crawl, listed } = project();
  await crawl(site);
  expect(listed()).toEqual(['/', '/en-gb/', '/en-us/']);
});

test('headers lead to feeds and to the page that comes after a pause', async () => {
  const site = await serve({
    '/': {
      body: html('home'),
      headers: { link: '</feed>; rel=alternate; type="application/atom+xml"', refresh: '3; url=/b' },
    },
    '/feed': text('<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="/a"/></entry></feed>'),
    '/a': [],
    '/b': [],
  });
  const { crawl, listed } = project();
  await crawl(site);
  expect(listed()).toEqual(['/', '/a', '/b']);
});

test("the homepage's cookie is fetched again each night, though a 304 would lack it", async () => {
  const home = { body: html('home', ['/a']), headers: { etag: '"1"', 'set-cookie': 'ok=1' } };
  const site = await serve({
    '/': (_, { headers }) => (headers['if-none-match'] ? { status: 304 } : home),
    '/a': (_, { headers }) => (headers.cookie ? [] : { status: 403 }),
  });
  const { crawl } = project();
  await crawl(site);
  expect(await crawl(site)).toMatchObject({ listed: 2, failing: 0 });
});

test('a URL is followed if any link to it is', async () => {
  const site = await serve({
    '/': html('home', '<a rel=nofollow href=/b>b</a><a href=/a>a</a>'),
    '/a': ['/b'],
    '/b': [],
  });
  const { crawl, listed } = project();
  await crawl(site);
  expect(listed()).toEqual(['/', '/a', '/b']);
});

test('an endless row of redirects ends, and is no longer the next night', async () => {
  const site = await serve({
    '/': ['/r0'],
    '*': ({ pathname }) => (/^\/r\d/.test(pathname) ? moved(`/r${Number(pathname.slice(2)) + 1}`) : undefined),
  });
  const { crawl } = project();
  await crawl(site);
  await crawl(site);
  expect(new Set(site.log.map(({ path }) => path).filter((path) => /^\/r\d/.test(path))).size).toBe(21);
});

test('an endless feed ends', async () => {
  const feed = ({ searchParams }) =>
    text(
      `<feed xmlns="http://www.w3.org/2005/Atom"><link rel="next" href="?p=${Number(searchParams.get('p')) + 1}"/><entry><link href="/a"/></entry></feed>`,
    );
  const site = await serve({
    '/': ['/feed?p=1'],
    '/a': [],
    '*': (url) => (url.pathname === '/feed' ? feed(url) : undefined),
  });
  const { crawl, listed } = project();
  await crawl(site);
  expect(listed()).toEqual(['/', '/a']);
  expect(site.hits(/feed/)).toBeLessThan(120);
});

test('a page that sends the visitor away for a cookie is asked again', async () => {
  const site = await serve({
    '/': ['/a'],
    '/a': (_, { headers }) => (headers.cookie ? [] : moved('/check', 302)),
    '/check': moved('/a', 302, { 'set-cookie': 'ok=1; Path=/' }),
  });
  const { crawl, listed } = project();
  await crawl(site);
  expect(listed()).toEqual(['/', '/a']);
});

test('a site that sets a cookie for each page does not outgrow its own header limit', async () => {
  const pages = times(700, (i) => `/p${i}`);
  const page = ({ pathname }) =>
    pages.includes(pathname)
      ? { body: html(pathname), headers: { 'set-cookie': `seen_${pathname.slice(1)}=${'x'.repeat(30)}` } }
      : undefined;
  const { crawl } = project();
  expect((await crawl(await serve({ '/': pages, '*': page }))).listed).toBe(701);
});

test('a page that the server says to wait a day for does not hold up the run', async () => {
  const site = await serve({
    '/': ['/later', '/a'],
    '/later': { status: 503, headers: { 'retry-after': '86400' } },
    '/a': [],
  });
  const summary = await project().crawl(site);
  expect([summary.listed, site.hits(/later/)]).toEqual([2, 1]);
});

test('a site that goes down in mid-crawl publishes nothing, and the next run goes on', async () => {
  const pages = times(200, (i) => `/p${i}`);
  let isDown = false;
  const answer = (page) => () => (isDown ? { status: 502 } : page);
  const site = await serve({ '/': answer(pages), ...Object.fromEntries(pages.map((path) => [path, answer([])])) });
  site.pages['/p100'] = () => {
    isDown = true;
    site.pages['/p100'] = answer([]);
    return [];
  };
  const { crawl, files } = project();
  await expect(crawl(site)).rejects.toThrow(/went down.*502/);
  expect(files()).toEqual({});
  isDown = false;
  site.log.length = 0;
  expect(await crawl(site)).toMatchObject({ listed: 201, resumed: true });
  expect(site.hits(/^\/p\d{1,3}$/)).toBeLessThan(130);
});

describe('the way to the homepage', () => {
  test('without a scheme, http is tried where https is not spoken', async () => {
    const site = await serve({ '/': [] });
    expect((await project().crawl(site.origin.replace('http://', ''))).site).toBe(site.url());
  });

  test('a refresh to another host is an error that names it', async () => {
    const site = await serve({ '/': '<meta http-equiv=refresh content="0; url=https://new.test/">' });
    await expect(project().crawl(site)).rejects.toThrow(/another host, new\.test/);
  });

  test.each([
    [{ '/': moved('/a', 302), '/a': moved('/', 302) }, /loop/],
    [{ '/': { status: 403 } }, /403/],
    [{ '/': [], '/robots.txt': text('User-agent: *\nCrawl-delay: 86400') }, /Crawl-delay of 86400/],
    [
      { '/': [], '/robots.txt': (_, request) => (request.socket.destroy() ? null : null) },
      /robots\.txt: the connection broke/,
    ],
    [{ '/': [], '/robots.txt': { status: 429 } }, /robots\.txt answered 429/],
  ])('a start that cannot be read fails with its cause, case %#', async (pages, cause) => {
    const error = await project()
      .crawl(await serve(pages))
      .catch((thrown) => thrown);
    expect([error instanceof CrawlmapError, error.kind]).toEqual([true, 'failed']);
    expect(error.message).toMatch(cause);
  });

  test('a seed outside the site is refused', async () => {
    await expect(
      project().crawl(await serve({ '/': [] }), { seed: ['https://other.test/feed'] }),
    ).rejects.toMatchObject({ kind: 'usage' });
  });
});

describe('credentials', () => {
  const isMember = ({ headers }) => headers['x-key'] === 'secret';
  const member = { header: ['X-Key: secret'] };
  const dressed = (request, seed, body = '') =>
    html(seed, `${body}<div>${isMember(request) ? 'Hello, member' : 'Log in'}</div>`);

  test('do not follow robots.txt to another host', async () => {
    const other = await serve({ '/rules': text('User-agent: *\nDisallow: /a') }, { host: '127.0.0.1' });
    const site = await serve({ '/robots.txt': moved(other.url('/rules')), '/': ['/a'], '/a': [] });
    expect((await project().crawl(site, member)).leftOut).toEqual({ 'robots.txt': 1 });
    expect(other.log.map(isMember)).toEqual([false]);
  });

  test.skipIf(!hasOpenssl)('do not go down from https to http', async () => {
    const plain = await serve({ '/': [] });
    await project().crawl(await secure({ '/': moved(plain.url()) }), { ...member, insecure: true });
    expect(new Set(plain.log.map(isMember))).toEqual(new Set([false]));
  });

  test('list a page that only greets a member, and none that shows them more', async () => {
    const site = await serve(
      {
        '/': (_, request) => dressed(request, 'home', anchors(['/open', '/form', '/teaser', '/bounce', '/earned'])),
        '/open': (_, request) => dressed(request, 'open'),
        '/form': (_, request) => dressed(request, isMember(request) ? 'minutes' : 'please log in'),
        '/teaser': (_, request) =>
          dressed(request, 'teaser', isMember(request) ? `<p>${'The whole story. '.repeat(9)}` : ''),
        '/bounce': (_, request) =>
          isMember(request) ? { body: html('bounce'), headers: { 'set-cookie': 'earned=1' } } : moved('/open', 302),
        '/earned': (_, request) => (request.headers.cookie || isMember(request) ? [] : { status: 401 }),
      },
      { etags: true },
    );
    const { crawl, listed } = project();
    for (const night of [1, 2]) {
      expect((await crawl(site, member)).leftOut, `night ${night}`).toEqual({ private: 4 });
      expect(listed()).toEqual(['/', '/open']);
    }
  });

  test('notice a page that has turned private behind a 304', async () => {
    const site = await serve({ '/': ['/a'], '/a': html('a') }, { etags: true });
    const { crawl, listed } = project();
    await crawl(site, member);
    site.pages['/a'] = (_, request) => (isMember(request) ? html('a') : { status: 403 });
    await crawl(site, member);
    expect(listed()).toEqual(['/']);
  });

  test('for a site that is closed as a whole lead to --public-url', async () => {
    const site = await serve({
      '*': ({ pathname }, request) => (isMember(request) ? { '/': ['/a'], '/a': [] }[pathname] : { status: 401 }),
    });
    const { crawl } = project();
    expect((await crawl(site, member)).held).toMatch(/--public-url/);
    expect((await crawl(site, { ...member, publicUrl: 'https://example.com/' })).listed).toBe(2);
  });

  test("open a staging site's gate, but do not publish its members' pages", async () => {
    const pages = (request) => ({ '/': ['/a', '/club'], '/a': [], '/club': isMember(request) ? [] : { status: 403 } });
    const site = await serve({
      '*': ({ pathname }, request) => (request.headers.authorization ? pages(request)[pathname] : { status: 401 }),
    });
    const { crawl, listed } = project();
    await crawl(site.url().replace('//', '//me:gate@'), { ...member, publicUrl: 'https://example.com/' });
    expect(listed()).toEqual(['/', '/a']);
  });
});

describe('the library', () => {
  test('reports its phases', async () => {
    const phases = new Set();
    await project().crawl(await serve({ '/': [] }), { onProgress: ({ phase }) => phases.add(phase) });
    expect([...phases]).toEqual(['starting', 'crawling', 'deciding', 'publishing']);
  });

  test('stops on a signal with its reason, and publishes nothing', async () => {
    const controller = new AbortController();
    const site = await serve({ '/': ['/a'], '/a': () => controller.abort('enough') ?? null });
    const { crawl, files } = project();
    await expect(crawl(site, { signal: controller.signal })).rejects.toBe('enough');
    expect(files()).toEqual({});
  });

  test('refuses an unknown option by name', async () => {
    await expect(project().crawl('https://example.com/', { maxURLs: 5 })).rejects.toThrow('maxURLs is not an option');
  });
});

test('one slow page does not keep the hundred behind it waiting', async () => {
  const others = times(100, (i) => `/page-${i}`);
  const asked = new Set();
  let release;
  const allAsked = new Promise((resolve) => {
    release = resolve;
  });
  const site = await serve({
    '/': ['/start'],
    '/start': ['/slow', ...others],
    '/slow': () => allAsked.then(() => []),
    '*': ({ pathname }) => {
      if (!others.includes(pathname)) return undefined;
      if (asked.add(pathname).size === others.length) release();
      return [];
    },
  });
  const work = project();
  await work.crawl(site, { allow: ['/'], concurrency: 4, timeout: 5 });
  expect(work.listed()).toEqual(['/', '/start', '/slow', ...others].sort());
  expect(site.hits(/slow/)).toBe(1);
});
