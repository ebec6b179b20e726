import { html, serve } from '../support/server.js';

export const titled = (title, seed, links = []) => html(seed, links).replace(/<title>.*?</, () => `<title>${title}<`);
export const redirect = (location, status = 301) => ({ status, headers: { location }, body: '' });
const typed = (type, body) => ({ headers: { 'content-type': type }, body });

/** Markup, a formula, an escape sequence and a change of direction, as titles. */
export const HOSTILE = {
  '/hostile/script': '</script><script>window.hacked=1</script><img src=x onerror="window.hacked=1">',
  '/hostile/formula': '=HYPERLINK("a","b"),+1;@SUM(A1)',
  '/hostile/escape': '\x1b[2J\x1b]0;owned\x07\x9b31m red \u202egnirts',
};

/** A site with a URL of each common fate. */
export async function mixedSite() {
  const hostile = Object.entries(HOSTILE).map(([path, title]) => [path, titled(title.replaceAll('<', '&lt;'), path)]);
  const site = await serve({
    '/robots.txt': () => typed('text/plain', `User-agent: *\nDisallow: /admin/\nSitemap: ${site.url('/old.xml')}`),
    '/old.xml': () =>
      typed(
        'application/xml',
        `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>${site.url('/lonely')}</loc></url></urlset>`,
      ),
    '/': [
      ...[
        '/docs/',
        '/admin/users',
        '/hidden',
        '/hop-1',
        '/round-1',
        '/copy',
        '/twin',
        '/twin-again',
        '/gone',
        '/moved',
      ],
      ...['/logout.php', '/caf%C3%A9', '/tmp/a', '/tags/a', 'https://elsewhere.example/page', ...Object.keys(HOSTILE)],
    ],
    '/docs/': titled('The manual', 'docs', ['/docs/guide/start', '/docs/guide/next', '/gone']),
    '/docs/guide/start': html(
      'start',
      ['/gone'],
      '<meta property="article:modified_time" content="2020-05-06T07:08:09Z">',
    ),
    '/docs/guide/next': html('next', '<a href="/unfollowed" rel="nofollow">x</a>'),
    '/hidden': html('hidden', [], '<meta name="robots" content="noindex, follow">'),
    '/hop-1': redirect('/hop-2'),
    '/hop-2': redirect('/landing', 302),
    '/landing': [],
    '/round-1': redirect('/round-2'),
    '/round-2': redirect('/round-1'),
    '/moved': redirect('/nowhere'),
    '/copy': html('copy', [], '<link rel="canonical" href="/docs/">'),
    '/twin': html('twin'),
    '/twin-again': html('twin'),
    '/caf%C3%A9': titled('Crème brûlée', 'cafe'),
    ...Object.fromEntries(
      ['/lonely', '/unfollowed', '/tags/a', '/tmp/a', '/logout.php', '/unlinked'].map((path) => [path, []]),
    ),
    ...Object.fromEntries(hostile),
  });
  return site;
}

export const MIXED_OPTIONS = { exclude: ['/tmp/'], unlisted: ['/tags/'] };

/** A homepage that links to each of these pages. */
export const siteOf = (paths) => serve({ '/': paths, ...Object.fromEntries(paths.map((path) => [path, []])) });

/** One that links to `/p/0` and so on. */
export const flatSite = (pages) => siteOf(Array.from({ length: pages }, (_, i) => `/p/${i}`));

/** Publishes a site of 11 pages, and then has a run held back that finds six of them gone. */
export async function heldBack(place) {
  const site = await flatSite(10);
  await place.crawl(site);
  for (let i = 0; i < 6; i++) delete site.pages[`/p/${i}`];
  return { site, summary: await place.crawl(site) };
}
