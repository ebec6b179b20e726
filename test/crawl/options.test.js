import { expect, test } from 'vitest';
import { crawled, leaves, link, nights } from '../support/legacy.js';
import { each } from '../support/nights.js';
import { html, times } from '../support/server.js';

const warningsOf = ({ summary }) => summary.warnings.join('\n');

test('include lists what matches, and follows the rest', async () => {
  const pages = { '/': ['/archiv'], '/archiv': ['/text/a'], '/text/a': [] };
  (await crawled(pages, 20, { include: ['/text/'] })).lists('/text/a');
});

test('a parameter that is dropped on a later night takes its pages along', async () => {
  const pages = {
    '/': ['/l?folge=2&s=2', '/l?s=3'],
    '*': ({ pathname, searchParams }) => (pathname === '/l' ? html(searchParams.get('s')) : undefined),
  };
  const night = await nights(pages, 20, { etags: true });
  (await night()).lists('/', '/l?folge=2&s=2', '/l?s=3');
  (await night({ dropParam: ['folge'] })).lists('/', '/l?s=2', '/l?s=3');
});

test("an alias's links are the site's own", async () => {
  const pages = { '/': ['https://www.alt.invalid/a', 'http://anders.invalid/b'], ...leaves(['/a', '/b']) };
  (await crawled(pages, 20, { alias: ['alt.invalid'] })).lists('/', '/a');
});

test('nofollow that leaves one page is warned of, and can be overruled', async () => {
  const night = await nights(
    {
      '/': html('/', ['/a'], '<meta name=robots content=nofollow>'),
      '/a': html('a', '<a rel=nofollow href=/b>b</a>'),
      '/b': [],
    },
    20,
  );
  const first = await night();
  first.lists('/');
  expect(warningsOf(first)).toContain('--follow-nofollow');
  (await night({ followNofollow: true })).lists('/', '/a', '/b');
});

test('max-depth counts the shortest way, whichever reply comes first', async () => {
  const slow = () => new Promise((resolve) => setTimeout(resolve, 150, html('slow', ['/ziel'])));
  const pages = {
    '/': ['/a', '/langsam'],
    '/a': ['/b'],
    '/b': ['/ziel'],
    '/langsam': slow,
    '/ziel': ['/tief'],
    '/tief': [],
  };
  const night = await crawled(pages, 20, { maxDepth: 2 });
  night.lists('/', '/a', '/b', '/langsam', '/ziel');
  expect(warningsOf(night)).toContain('--max-depth 2');
});

test('max-pages takes the pages with names first', async () => {
  const [junk, real] = [times(30, (i) => `/blatt?n=${i}`), ['/eiche', '/esche', '/ulme']];
  const home = html(
    '/',
    [...junk.map((path) => link(path, path.slice(9))), ...real.map((path) => link(path, path.slice(1)))].join(' '),
  );
  const night = await crawled({ '/': home, ...leaves([...junk, ...real]) }, 20, { maxPages: 5 });
  night.includes(real);
  expect(night.listed).toHaveLength(5);
  expect(warningsOf(night)).toContain('--max-pages 5');
});

test('inner pages that are empty shells suggest --render', async () => {
  const goods = times(5, (i) => `/ware/${i}`);
  const shell = '<title>Laden</title><div id=app></div><script>start()</script>';
  expect(warningsOf(await crawled({ '/': goods, ...each(goods, () => shell) }, 20))).toContain('--render');
});

test('a guess from a script is a broken link only where a visitor can click one too', async () => {
  const script = '<script>location.href = "/eins.htm"; window.open("/zwei.htm")</script>';
  const { summary } = await crawled(
    { '/': html('/', script + link('/a', 'a') + link('/cdn-cgi/l/email-protection#ab', 'Post')), '/a': ['/zwei.htm'] },
    20,
  );
  expect(summary.broken.first.map(({ url }) => new URL(url).pathname)).toEqual(['/zwei.htm']);
});

test('the parts that a control loads are followed', async () => {
  const more = '<button hx-get="/mehr?page=2">Mehr</button>';
  (await crawled({ '/': html('/', more), '/mehr?page=2': `<li>${link('/a', 'Ahorn')}`, '/a': [] }, 20)).includes('/a');
});
