import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { rollback } from '../../dist/index.js';
import { flat, nightly, paths, stamp } from '../support/nights.js';
import { readPublished } from '../support/published.js';
import { command } from '../support/run.js';
import { html } from '../support/server.js';

const indexDates = (run) => readPublished(run.out).shards.map(({ lastmod }) => lastmod);
const keptBy = ({ publication }) => publication.replaced.map((path) => readFileSync(path, 'latin1'));

describe('shards', () => {
  test('the index dates each by its last change, also twice in a second and after storage is lost', async () => {
    const run = await nightly(flat(paths(5)), { maxUrls: 3 });
    await run.crawl();
    const first = stamp();
    run.site.pages['/p004'] = html('edited');
    await run.crawl();
    expect(indexDates(run)).toEqual([first, stamp(Date.now() + 1000)]);
    const files = run.files();
    rmSync(run.storage, { recursive: true });
    await run.night();
    expect(run.files()).toEqual(files);
  });

  test('one that is emptied leaves the index and the folder', async () => {
    const run = await nightly(flat(paths(5)), { maxUrls: 2 });
    await run.crawl();
    run.site.pages = flat(['/p000', '/p003', '/p004']);
    await run.night();
    expect(readPublished(run.out).shards.map(({ name }) => name)).toEqual(['sitemap-1.xml', 'sitemap-3.xml']);
    expect(Object.keys(run.files())).not.toContain('sitemap-2.xml');
  });

  test('a URL that comes back pushes no other out', async () => {
    const run = await nightly(flat(['/a', '/b']), { maxUrls: 3 });
    await run.crawl();
    Object.assign(run.site.pages, flat(['/a', '/b', '/c']), { '/a': undefined });
    await run.night();
    const full = run.read('sitemap-1.xml');
    run.site.pages['/a'] = [];
    await run.night();
    expect([run.listed().length, run.read('sitemap-1.xml')]).toEqual([4, full]);
  });

  test('files that were deleted are put back, and turning gzip on and off leaves none behind', async () => {
    const run = await nightly(flat(paths(3)), { maxUrls: 2 });
    await run.crawl();
    const first = run.files();
    rmSync(run.out, { recursive: true });
    await run.night();
    expect(run.files()).toEqual(first);
    await run.night({ gzip: true });
    expect(Object.keys(run.files()).filter((name) => name.startsWith('sitemap-'))).toEqual([
      'sitemap-1.xml.gz',
      'sitemap-2.xml.gz',
    ]);
    expect((await run.night({ gzip: true })).publication.written).toEqual([]);
    await run.night();
    expect(Object.keys(run.files())).toEqual(Object.keys(first));
  });
});

describe("other people's files", () => {
  test('each that is replaced is kept, on whichever night, and no other is touched', async () => {
    const run = await nightly(flat(['/a']), { maxUrls: 2 });
    const theirs = { 'sitemap.xml': 'not even XML \xff', 'sitemap-2.xml': 'two', 'sitemap-3.xml': 'three' };
    mkdirSync(run.out);
    for (const [name, text] of Object.entries(theirs)) writeFileSync(join(run.out, name), text, 'latin1');
    const first = await run.crawl();
    run.site.pages = flat(['/a', '/b']);
    const second = await run.night();
    run.site.pages = flat(['/a']);
    await run.night();
    expect([keptBy(first), keptBy(second)]).toEqual([[theirs['sitemap.xml']], ['two']]);
    expect(run.read('sitemap-3.xml')).toBe('three');
  });

  test("a file of ours that was edited is its editor's: kept if it is replaced, and never deleted", async () => {
    const run = await nightly(flat(['/a', '/b']), { maxUrls: 2 });
    await run.crawl();
    for (const name of ['sitemap.xml', 'sitemap-2.xml']) appendFileSync(join(run.out, name), '<!-- mine -->');
    const edited = run.files();
    run.site.pages = flat(['/a']);
    expect(keptBy(await run.night())).toEqual([edited['sitemap.xml']]);
    expect(run.read('sitemap-2.xml')).toBe(edited['sitemap-2.xml']);
  });

  test("without storage it knows its own files, and a list that is another tool's", async () => {
    const run = await nightly(flat(["/it's?a=1&b=%C3%A9", ...paths(3)]), { maxUrls: 2, gzip: true });
    await run.crawl();
    rmSync(run.storage, { recursive: true });
    run.site.pages = flat(['/p000']);
    expect(keptBy(await run.night({ maxUrls: 9, gzip: false }))).toEqual([]);
    expect(Object.keys(run.files()).filter((name) => /\.gz|list-/.test(name))).toEqual([]);
    rmSync(run.storage, { recursive: true });
    writeFileSync(join(run.out, 'urllist.txt'), 'theirs');
    expect(keptBy(await run.night({ maxUrls: 9, gzip: false }))).toEqual(['theirs']);
  });

  test.each([
    '<urlset><url><loc>https://example.test/</loc></url></urlset>',
    '<sitemapindex><sitemap><loc>https://example.test/posts.xml</loc></sitemap></sitemapindex>',
  ])("another site's sitemap.xml is refused, even with --force: %s", async (text) => {
    const run = await nightly(flat(['/a']));
    mkdirSync(run.out);
    writeFileSync(join(run.out, 'sitemap.xml'), text);
    await expect(run.crawl({ force: true })).rejects.toMatchObject({
      kind: 'usage',
      message: expect.stringContaining('example.test'),
    });
    expect(run.files()).toEqual({ 'sitemap.xml': text });
  });

  test('a folder in the place of a file is named', async () => {
    const run = await nightly(flat(['/a']));
    mkdirSync(join(run.out, 'sitemap-1.xml'), { recursive: true });
    await expect(run.crawl()).rejects.toThrow(`${join(run.out, 'sitemap-1.xml')}: a folder has that name`);
  });

  test('two folders of one host are two sites', async () => {
    const run = await nightly({ '/': ['/docs/'], '/docs/': [] });
    await run.crawl({ url: run.site.url('/docs/') });
    await expect(run.crawl()).rejects.toThrow(/belongs to another site/);
  });
});

describe('rollback', () => {
  const back = (run) => rollback({ url: run.site.url(), storage: run.storage });

  test('goes back past quiet and held nights, redates the index, and the next crawl starts from there', async () => {
    const run = await nightly(flat(paths(9)), { maxUrls: 5, gzip: true, etags: true });
    await run.crawl();
    const { 'sitemap.xml': _, ...first } = run.files();
    const [firstDate] = indexDates(run);
    const grown = { ...flat(paths(9)), '/p008': ['/z'], '/z': [] };
    run.site.pages = grown;
    await run.night();
    await run.night();
    run.site.pages = flat([]);
    expect((await run.night()).outcome).toBe('held');

    expect((await back(run)).listed).toBe(10);
    expect(run.files()).toEqual({ ...first, 'sitemap.xml': expect.any(String) });
    expect(indexDates(run)).toEqual([firstDate, stamp()]);
    await expect(back(run)).rejects.toThrow(/no earlier publication/);
    run.site.pages = grown;
    expect((await run.night()).changes).toMatchObject({ added: { count: 1 }, changed: { count: 1 } });
  });

  test('undoes a forced collapse, and the guard then holds again', async () => {
    const run = await nightly(flat(paths(9)));
    await run.crawl();
    run.site.pages = flat([]);
    await run.night({ force: true });
    const { code, stdout } = await command(['rollback', run.site.url(), '--storage', run.storage]);
    expect([code, run.listed().length, stdout]).toEqual([0, 10, expect.stringContaining('Restored 10 URLs')]);
    expect((await run.night()).outcome).toBe('held');
  });

  test('never publishes a damaged copy', async () => {
    const run = await nightly(flat(['/a']));
    await run.crawl();
    run.site.pages = flat(['/a', '/b']);
    await run.night();
    const files = run.files();
    const copies = join(run.storage, readdirSync(run.storage)[0], 'files');
    for (const name of readdirSync(copies)) writeFileSync(join(copies, name), 'rot');
    await expect(back(run)).rejects.toThrow(/damaged/);
    rmSync(run.out, { recursive: true });
    await run.night();
    expect(run.files()).toEqual(files);
  });
});

test.each([0o077, 0o027, 0o000])(
  'under umask %i all can read what is published, and nobody else the state',
  async (mask) => {
    const run = await nightly(flat(['/a']));
    const old = process.umask(mask);
    onTestFinished(() => process.umask(old));
    const out = join(run.out, 'maps');
    await run.crawl({ out, gzip: true });
    const mode = (...parts) => statSync(join(...parts)).mode & 0o777;
    expect([mode(run.out), mode(out), ...new Set(readdirSync(out).map((name) => mode(out, name)))]).toEqual([
      0o755, 0o755, 0o644,
    ]);
    const open = readdirSync(run.storage, { recursive: true }).filter((name) => mode(run.storage, name) & 0o077);
    expect(open.filter((name) => !name.endsWith('.gitignore'))).toEqual([]);
  },
);
