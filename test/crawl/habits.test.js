import { describe, expect, test } from 'vitest';
import { each, flat, nightly, paths, redirect, warningsOf } from '../support/nights.js';
import { project } from '../support/run.js';
import { html, serve, words } from '../support/server.js';

async function crawled(pages, options) {
  const [site, work] = [await serve(pages), project()];
  const summary = await work.crawl(site, options);
  return { ...work, site, warnings: warningsOf(summary) };
}
const withCookie = (reply, cookie) => ({ ...reply, headers: { ...reply.headers, 'set-cookie': cookie } });

describe('cookies', () => {
  test.each(['AspxAutoDetectCookieSupport=1', 'cookietest=1'])('a test that adds ?%s leaves no mark', async (mark) => {
    const page = ({ pathname }, { headers }) =>
      headers.cookie === 'ok=1'
        ? html(pathname, ['/a', '/b'])
        : withCookie(redirect(`${pathname}?${mark}`, 302), 'ok=1; Path=/');
    const run = await crawled(
      each(
        ['/', '/a', '/b'].flatMap((path) => [path, `${path}?${mark}`]),
        () => page,
      ),
    );
    expect(run.listed()).toEqual(['/', '/a', '/b']);
  });

  test('a homepage that always adds a parameter keeps it', async () => {
    const run = await crawled({ '/': withCookie(redirect('/?p=home', 302), 's=1'), '/?p=home': [] });
    expect(run.listed()).toEqual(['/?p=home']);
  });

  test.each([
    ['/shop/', '/board/'],
    ['/', '/board/'],
  ])('the applications in %s and %s each get their own', async (...folders) => {
    const application = (folder, links) => {
      const list = paths(4, `${folder}p`);
      const page = (_, { headers }) => (headers.cookie === `sid=${folder}` ? [] : { status: 403 });
      const entrance = withCookie({ body: html(folder, [...list, ...links]) }, `sid=${folder}; Path=${folder}`);
      return { [folder]: entrance, ...each(list, () => page) };
    };
    const pages = { '/': folders, ...application(folders[0], [folders[1]]), ...application(folders[1], []) };
    expect((await crawled(pages)).listed()).toEqual(Object.keys(pages).sort());
  });
});

describe('a temporary redirect to an error page', () => {
  const LIST = paths(30);
  const oops = html('oops');

  test.each([
    ['that blames the page', 1, (path) => `/Oops.aspx?aspxerrorpath=${path}`, oops],
    ['that answers 500', 1, () => '/sorry', { status: 501 }],
    ['that several pages share', 3, () => '/sorry', oops],
    ['with an address for each', 3, (path) => `/sorry?from=${path}`, oops],
  ])('%s is a failure until the third night', async (_, count, target, reply) => {
    const run = await nightly(flat(LIST));
    await run.crawl();
    for (const path of LIST.slice(0, count))
      Object.assign(run.site.pages, { [path]: redirect(target(path), 302), [target(path)]: reply });
    for (const _ of [1, 2]) {
      await run.night();
      expect(run.listed()).toEqual(['/', ...LIST]);
    }
    await run.night();
    expect(run.listed().filter((path) => LIST.includes(path))).toEqual(LIST.slice(count));
  });

  test('is not listed on a first crawl', async () => {
    const target = '/Oops.aspx?aspxerrorpath=/a';
    expect((await crawled({ '/': ['/a'], '/a': redirect(target, 302), [target]: oops })).listed()).toEqual(['/']);
  });

  test('is no homepage', async () => {
    const target = '/Oops.aspx?aspxerrorpath=/default.aspx';
    await expect(crawled({ '/': redirect(target, 302), [target]: oops })).rejects.toThrow(/error page/);
  });

  test.each([
    ['a listed page', () => LIST.at(-1)],
    ['pages of their own', (path) => `/view?path=${path}`],
  ])('is not what leads to %s', async (_, target) => {
    const run = await nightly(flat(LIST));
    await run.crawl();
    const moved = LIST.slice(0, 3);
    for (const path of moved)
      Object.assign(run.site.pages, { [path]: redirect(target(path), 302), [target(path)]: [] });
    await run.night();
    expect(run.listed()).toEqual([...new Set(['/', ...LIST.slice(3), ...moved.map(target)])]);
  });
});

describe('canonicals', () => {
  const naming = (seed, ...hrefs) =>
    html(seed, '', hrefs.map((href) => `<link rel=canonical href="${href}">`).join(''));

  test('two that disagree are ignored, with a warning', async () => {
    const run = await crawled({
      '/': ['/a', '/b', '/c', '/d', '/twice'],
      '/a': [],
      '/b': naming('b', '/a', '/b'),
      '/c': naming('c', '/c', '/a'),
      '/d': { body: naming('d', '/a'), headers: { link: '</d>; rel="canonical"' } },
      '/twice': naming('twice', '/a', 'a'),
    });
    expect(run.listed()).toEqual(['/', '/a', '/b', '/c', '/d']);
    expect(run.warnings).toEqual([expect.stringMatching(/3 pages.*disagrees/)]);
  });

  test("one that redirects to the page is the page's own", async () => {
    const run = await crawled({ '/': ['/x/'], '/x/': naming('x', '/x'), '/x': redirect('/x/') });
    expect([run.listed(), run.warnings]).toEqual([['/', '/x/'], []]);
  });
});

test('a document is known by its name in the reply, and by its bytes', async () => {
  const [COMPOUND, ZIP] = ['\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1', 'PK\x03\x04'];
  const file = (type, start, disposition) => (url) => ({
    body: Buffer.from(start + words(url.pathname + url.search).repeat(3), 'latin1'),
    headers: { 'content-type': type, ...(disposition && { 'content-disposition': `attachment; ${disposition}` }) },
  });
  const documents = {
    '/get?id=1': file('application/octet-stream', ZIP, 'filename="a b.xlsx"'),
    '/get?id=2': file('application/zip', ZIP, "filename*=UTF-8''%C3%A4.DOCX"),
    '/get?id=3': file('application/x-download', COMPOUND),
    '/get?id=4': file('application/zip', `${ZIP}[Content_Types].xml word/document.xml`),
    '/get?id=5': file('application/zip', `${ZIP}mimetypeapplication/vnd.oasis.opendocument.text`),
    '/get?id=6': file('image/jpeg', '%PDF-1.4'),
    '/get?id=7': file('text/html', '{\\rtf1'),
    '/minutes.docx': file('application/zip', ZIP),
  };
  const others = {
    '/get?id=8': file('application/octet-stream', COMPOUND, 'filename=setup.msi'),
    '/get?id=9': file('application/zip', ZIP),
    '/source.zip': file('application/zip', `${ZIP}word/document.xml`),
  };
  const files = { ...documents, ...others };
  expect((await crawled({ '/': Object.keys(files), ...files })).listed()).toEqual(['/', ...Object.keys(documents)]);
});
