import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { project } from '../support/run.js';
import { html, serve } from '../support/server.js';
import { data, hidden, scripted, withBrowser } from './support.js';

const crawl = (work, site, options) => work.crawl(site, { render: true, concurrency: 2, ...options });
const leaves = (...paths) => Object.fromEntries(paths.map((path) => [path, []]));

withBrowser('--render', () => {
  test('waits for timers, data and shadow trees; redirects, noindex and real statuses count', async () => {
    const pages = {
      '/timer': scripted(1, `setTimeout(() => show(${hidden('/after-timer')}), 700)`, '<a href="/">Home</a>'),
      '/chain': scripted(2, `fetch('/api/1').then((r) => r.json()).then(fetch).then((r) => r.json()).then(show)`),
      '/shadow': scripted(
        3,
        `show(); host.attachShadow({ mode: 'closed' }).innerHTML = '<a href="' + ${hidden('/in-shadow')} + '">go</a>'`,
        '<div id="host"></div>',
      ),
      '/below': scripted(
        4,
        `new IntersectionObserver(([entry]) => entry.isIntersecting && show(${hidden('/far-down')})).observe(end)`,
        '<p style="height: 5000px">Long</p><p id="end">End</p>',
      ),
      '/restless': scripted(5, `show(); setInterval(() => { document.body.append('.'); fetch('/api/1') }, 20)`),
      '/by-location': scripted(6, `show(); location.replace(${hidden('/new-1')})`),
      '/by-history': scripted(7, `show(); history.replaceState(null, '', ${hidden('/new-2')})`),
      '/defaults': scripted(8, `show(); history.replaceState(null, '', '?page=1#top')`),
      '/noindex': scripted(9, `show(); document.head.innerHTML += '<meta name="robots" content="noindex">'`),
      '/header': { body: scripted(10, 'show()'), headers: { 'x-robots-tag': 'noindex' } },
      '/gone': { status: 410, body: scripted(11, `show(${hidden('/never')})`) },
      '/cookie': (_, { headers }) =>
        headers.cookie?.includes('passed=1')
          ? scripted(12, `show(${hidden('/behind-cookie')})`)
          : scripted(13, `document.cookie = 'passed=1'; location.reload()`),
      '/latin': {
        headers: { 'content-type': 'text/html; charset=iso-8859-1' },
        body: Buffer.from(scripted(14, `show(${hidden('/s?q=')} + 'é')`), 'latin1'),
      },
    };
    const found = ['/after-timer', '/after-data', '/in-shadow', '/far-down', '/new-1', '/new-2', '/behind-cookie'];
    const site = await serve({
      '/': Object.keys(pages),
      ...pages,
      ...leaves(...found, '/never', '/s?q=%E9'),
      '/api/1': data('/api/2'),
      '/api/2': () => new Promise((resolve) => setTimeout(resolve, 400, data('/after-data'))),
    });
    const work = project();
    const { leftOut, warnings } = await crawl(work, site);
    const own = ['/', '/timer', '/chain', '/shadow', '/below', '/restless', '/defaults', '/cookie', '/latin'];
    expect(work.listed()).toEqual([...own, ...found, '/s?q=%E9'].sort());
    expect(leftOut).toMatchObject({ redirect: 2, noindex: 2, 410: 1 });
    expect(warnings).toEqual([]);
  });

  test('changes nothing, loads no media, obeys robots.txt, and keeps credentials to the site', async () => {
    const script = { headers: { 'content-type': 'text/javascript' }, body: 'window.library = true' };
    const other = await serve({
      '/library.js': script,
      '/data': data('/from-other', { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' }),
    });
    const sockets = createServer();
    let connections = 0;
    sockets.on('connection', (socket) => {
      connections++;
      socket.destroy();
    });
    await once(sockets.listen(0, '127.0.0.1'), 'listening');
    const bare = `127.0.0.1:${sockets.address().port}`;
    const x = (name) => hidden(`/x/${name}`);
    const post = (path, query) => `fetch(${path}, { method: 'POST', body: JSON.stringify({ query: '${query}' }) })`;
    const page = scripted(
      'home',
      `for (const method of ['POST', 'PUT', 'DELETE']) fetch(${x('write')}, { method }).catch(() => {});
      ${post(x('mutation'), 'mutation { buy }')}.catch(() => {});
      navigator.sendBeacon(${x('beacon')}); open(${x('popup')}); form.submit(); form.requestSubmit(); alert('Hello');
      Object.assign(document.createElement('a'), { href: ${x('download')}, download: 'file' }).click();
      Object.assign(document.createElement('a'), { href: ${x('tab')}, target: '_blank' }).click();
      new EventSource(${x('events')}); new WebSocket('ws://${bare}/'); navigator.serviceWorker.register(${x('worker.js')});
      new FontFace('f', 'url(' + ${x('font')} + ')').load().catch(() => {});
      for (const path of [${hidden('/closed/data')}, ${hidden('/logout.php')}, ${hidden('/skipped')}]) fetch(path).catch(() => {});
      Promise.all([${post(hidden('/graphql'), 'query { page }')}, fetch(${hidden(other.url('/data'))}, { headers: { 'x-app': '1' } })])
        .then((replies) => Promise.all(replies.map((reply) => reply.json())))
        .then((hrefs) => library && show(...hrefs, ${hidden('/second')}));`,
      `<form id="form" action="/x/form"></form><img src="/x/a.png" onerror="this.src = 'broken.png'"><video src="/x/v.mp4"></video>
      <link rel="stylesheet" href="/x/s.css"><link rel="preconnect" href="http://${bare}"><link rel="prefetch" href="/x/next">
      <script src="${other.url('/library.js')}"></script>`,
    );
    const site = await serve({
      '/robots.txt': { body: 'User-agent: *\nDisallow: /closed/' },
      '/': page,
      '/second': scripted('second', 'library && show()', `<script src="${other.url('/library.js')}"></script>`),
      '/graphql': data('/from-graphql'),
      ...leaves('/from-graphql', '/from-other'),
    });
    const work = project();
    const options = { header: ['Authorization: Bearer secret'], exclude: ['/skipped'], images: true };
    const { warnings } = await crawl(work, site, options).finally(() => sockets.close());

    expect(work.listed()).toEqual(['/', '/from-graphql', '/from-other', '/second']);
    expect(
      site.log.map(({ path }) => path).filter((path) => /^\/(x\/|closed|logout|skipped|favicon)/.test(path)),
    ).toEqual([]);
    expect(connections).toBe(0);
    expect(work.read('sitemap-1.xml')).toContain('/x/a.png<');
    expect(site.log.some(({ path, headers }) => path === '/graphql' && headers.authorization)).toBe(true);
    expect(other.log.filter(({ headers }) => headers.authorization || headers.cookie)).toEqual([]);
    for (const { headers } of [...site.log, ...other.log])
      expect(headers['user-agent']).toContain('(compatible; crawlmap/');
    // Once for the user and once for the public.
    expect(other.hits(/library/)).toBe(2);
    for (const reason of ['POST', 'robots.txt', 'action', '--exclude']) expect(warnings.join('\n')).toContain(reason);
  });

  test('a cookie that one page sets or is given does not reach the next', async () => {
    const page = (name) =>
      scripted(name, `fetch('/api?' + document.cookie).then(() => { document.cookie = 'skin=dark'; show(); })`);
    const site = await serve({
      '/': ['/a', '/b', '/c'],
      ...Object.fromEntries(['/a', '/b', '/c'].map((path) => [path, page(path)])),
      '*': ({ pathname }) => (pathname === '/api' ? data(1, { 'set-cookie': 'lang=de' }) : undefined),
    });
    await crawl(project(), site, { concurrency: 1 });
    const asked = site.log.filter(({ path }) => path.startsWith('/api'));
    expect(asked.length).toBeGreaterThanOrEqual(3);
    expect(asked.filter(({ path, headers }) => /=/.test(path) || headers.cookie)).toEqual([]);
  });

  test('a homepage that stays empty is reported, without the advice to render it', async () => {
    const site = await serve({ '/': scripted('home', 'throw new Error()') });
    const { warnings } = await project().crawl(site, { renderOnly: ['/$'] });
    expect(warnings).toEqual([expect.stringContaining('still empty after its scripts')]);
  });

  test("a page that is empty without the user's credentials is private", async () => {
    const load = (name) => scripted(name, `fetch('/api?${name}').then((reply) => reply.ok && show())`);
    const site = await serve({
      '/': ['/open', '/members'],
      '/open': load('open'),
      '/members': load('members'),
      '/api?open': data(1),
      '/api?members': (_, { headers }) => (headers.cookie === 'member=1' ? data(1) : { status: 401 }),
    });
    const work = project();
    const { leftOut } = await crawl(work, site, { header: ['Cookie: member=1'] });
    expect([work.listed(), leftOut.private]).toEqual([['/', '/open'], 1]);
  });

  test('--render-only goes through the proxy, one request at a time, and leaves the rest conditional', async () => {
    let [open, most] = [0, 0];
    const slowly = (reply) => async () => {
      most = Math.max(most, ++open);
      await new Promise((resolve) => setTimeout(resolve, 20));
      open--;
      return reply;
    };
    const all = `Promise.all([1, 2, 3].map((n) => fetch('/api/' + n)).concat(fetch('http://cdn.test/').catch(String)))`;
    const pages = {
      '/robots.txt': { body: 'User-agent: *\nCrawl-delay: 0.01' },
      '/': ['/app/', '/plain', '/app/a.pdf'],
      '/app/': scripted('app', `${all}.then(() => show(${hidden('/app/inner')}))`),
      '/app/inner': [],
      '/app/a.pdf': { headers: { 'content-type': 'application/pdf' }, body: '%PDF-1.4 <script>' },
      '/plain': html('plain', scripted('plain', `show(${hidden('/unseen')})`)),
      '/unseen': [],
      ...Object.fromEntries([1, 2, 3].map((n) => [`/api/${n}`, slowly(data(n))])),
    };
    const viaProxy = Object.entries(pages).map(([path, page]) => [`http://site.test${path}`, page]);
    const proxy = await serve({ ...Object.fromEntries(viaProxy), 'http://cdn.test/': data(0) }, { etags: true });
    // The helper joins its origin and the path to make a URL for a function, and a proxy is asked for whole URLs.
    const address = proxy.origin;
    proxy.origin += '/';
    const work = project();
    const night = () => work.crawl('http://site.test/', { renderOnly: ['/app/'], proxy: address });
    await night();
    expect(work.listed()).toEqual(['/', '/app/', '/app/a.pdf', '/app/inner', '/plain']);
    // A name that only the proxy can look up may be a private one.
    expect([most, proxy.hits(/cdn\.test/)]).toEqual([1, 0]);
    proxy.log.length = 0;
    await night();
    const status = (path) => proxy.log.find((entry) => entry.path === `http://site.test${path}`).status;
    expect(['/app/', '/app/a.pdf', '/plain'].map(status)).toEqual([200, 304, 304]);
  });

  test('a page whose data fails, or whose script never ends, keeps its place and costs no other page', async () => {
    const site = await serve({
      '/': ['/data', '/spin', '/fine'],
      '/data': scripted('data', `fetch('/api').then((reply) => reply.ok && show())`),
      '/spin': scripted('spin', 'show()'),
      '/fine': scripted('fine', `show(); fetch('/broken')`),
      '/api': data(1),
      '/broken': { status: 500 },
    });
    const work = project();
    const { warnings } = await crawl(work, site);
    expect(warnings).toEqual([expect.stringMatching(/may be incomplete.*\/fine.*\/broken answered 500/)]);
    Object.assign(site.pages, { '/api': { status: 500 }, '/spin': scripted('spin', 'for (;;);'), '/fine': [] });
    const { failing } = await crawl(work, site, { timeout: 2 });
    expect([work.listed(), failing]).toEqual([['/', '/data', '/fine', '/spin'], 2]);
  });
});
