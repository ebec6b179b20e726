import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { crawl, exportUrls, rollback, why } from '../../dist/index.js';
import { command, project } from '../support/run.js';
import { html } from '../support/server.js';

const PUBLIC = 'https://site.test/';

/** A project with a folder `dist`. `build` makes it afresh: a value is a page's links, or a file's content. */
function built(files) {
  const work = project();
  const dist = join(work.folder, 'dist');
  const build = (all) => {
    rmSync(dist, { recursive: true, force: true });
    for (const [name, content] of Object.entries(all)) {
      mkdirSync(dirname(join(dist, name)), { recursive: true });
      writeFileSync(join(dist, name), Array.isArray(content) ? html(name, content) : content);
    }
  };
  build(files);
  const run = (options) => work.crawl(dist, { publicUrl: PUBLIC, ...options });
  const typed = (args, env) => command(args, { cwd: work.folder, env: { GITHUB_ACTIONS: '', ...env } });
  return { ...work, dist, build, run, typed };
}

const brokenIn = ({ broken }) => broken.first.map(({ url, referrer }) => `${url} ${referrer}`.replaceAll(PUBLIC, '/'));

test('each HTML file is listed once, in the form in which the site links its pages', async () => {
  const site = built({
    'index.html': ['/a', '/docs', '/über uns', '/guide.pdf', '/logout'],
    'a.html': ['/'],
    'docs/index.html': ['../a'],
    'über uns.html': [],
    'logout.html': [],
    'guide.pdf': '%PDF-1.4 a guide',
    'lone/index.html': ['/lone/friend'],
    'lone/friend.html': ['/lone/'],
    '50% #1?.html': [],
    '404.html': [],
    '404/index.html': [],
    'google0123456789abcdef.html': 'google-site-verification: google0123456789abcdef.html',
    'robots.txt': `User-agent: *\nCrawl-delay: 900\nDisallow: /closed\nSitemap: ${PUBLIC}sitemap.xml`,
    'closed.html': [],
  });
  const summary = await site.run({ failOn: ['broken'] });
  const orphans = ['/50%25%20%231%3F', '/lone/', '/lone/friend'];
  expect(site.listed()).toEqual(['/', '/%C3%BCber%20uns', '/a', '/docs/', '/guide.pdf', '/logout', ...orphans].sort());
  expect(summary).toMatchObject({ orphans: 3, broken: { count: 0 }, warnings: [], wasLive: null });
  expect(summary.leftOut.duplicate).toBeUndefined();
  expect(Object.values(site.lastmods()).filter(Boolean)).toEqual([]);
});

test.skipIf(process.platform === 'win32')('nothing hidden or outside the folder is read', async () => {
  const ways = ['/../secret.html', '/..%2Fsecret.html', '/%2E%2E%5Csecret.html', '/out.html', '/up/secret.html'];
  const site = built({
    'index.html': [...ways, '/.git/page.html', '/peek.html', '/latest/'],
    '.git/page.html': [],
    'v2/index.html': html('v2', '', '<link rel=canonical href=/latest/>'),
  });
  writeFileSync(join(site.folder, 'secret.html'), html('secret'));
  const links = { 'out.html': '../secret.html', up: '..', 'peek.html': '.git/page.html', latest: 'v2', loop: '.' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(site.dist, name));
  const summary = await site.run();
  expect(site.listed()).toEqual(['/', '/latest/']);
  expect(summary.broken.count).toBe(7);
  expect(summary.warnings).toEqual([expect.stringContaining('3 symbolic links')]);
});

test('missing pictures, styles and scripts are broken links, while they are missing', async () => {
  const body = `<img src=here.png srcset="a,b.png 1x,big.png 2x"><img src="{{ later }}"><!-- <img src=old.png> -->
    <img src="https://cdn.test/x.png"><img src="/outside.png"><script src="/docs/_host/count.js"></script>`;
  const files = { 'index.html': html('home', body, '<link rel=stylesheet href="s.css?v=2">'), 'here.png': '' };
  const site = built(files);
  const options = { publicUrl: `${PUBLIC}docs/`, exclude: ['/docs/_host/'] };
  const missing = ['/docs/a,b.png /docs/', '/docs/big.png /docs/', '/docs/s.css?v=2 /docs/'];
  expect(brokenIn(await site.run(options))).toEqual(missing);
  site.build({ ...files, 's.css': 'p {}' });
  expect(brokenIn(await site.run(options))).toEqual(missing.slice(0, 2));
  site.build({ 'index.html': html('home', '<img alt="a < b" src=c.png>') });
  expect(brokenIn(await site.run(options))).toEqual(['/docs/c.png /docs/']);
  site.build({ 'index.html': [] });
  expect(brokenIn(await site.run(options))).toEqual([]);
});

test('the files go into the folder, outlive a rebuild, and the other calls take its path', async () => {
  const files = { 'index.html': ['/a', '/b/'], 'a.html': [], 'b/index.html': [] };
  const { dist, storage, build } = built(files);
  const run = () => crawl({ url: dist, publicUrl: PUBLIC, storage });
  await run();
  build({ ...files, 'a.html': html('edited') });
  expect((await run()).changes.changed.first).toEqual([`${PUBLIC}a`]);
  expect(readFileSync(join(dist, 'sitemap-1.xml'), 'utf8').match(/<lastmod>/g)).toHaveLength(1);
  const urls = [];
  for await (const { url } of exportUrls(dist, { storage, only: 'listed' })) urls.push(url);
  expect(urls.sort()).toEqual([PUBLIC, `${PUBLIC}a`, `${PUBLIC}b/`]);
  expect(await why(PUBLIC, { storage, site: dist })).toMatchObject({ listed: true });
  expect(await rollback({ url: dist, storage })).toMatchObject({ listed: 3, out: dist });
});

test('a folder that cannot be a site is refused before anything is written', async () => {
  const canonical = (path) => html(path, '', `<link rel=canonical href="${PUBLIC}blog${path}">`);
  const site = built({ 'index.html': canonical('/'), 'a.html': canonical('/a'), 'b/c/index.html': canonical('/b/c/') });
  await expect(site.crawl(site.dist)).rejects.toThrow(`--public-url ${PUBLIC}blog/`);
  await expect(site.run({ storage: join(site.dist, 'state') })).rejects.toThrow('would be deployed');
  await expect(site.run({ url: join(site.dist, 'b') })).rejects.toThrow(/no index.html.*c.index.html/);
  await expect(site.run({ url: join(site.dist, 'none') })).rejects.toThrow('no such file');
  expect(site.files()).toEqual({});
  expect(await site.typed(['dist/'])).toMatchObject({ code: 2, stderr: expect.stringContaining('./dist/') });
});

test('a config takes a folder, relative to its file', async () => {
  const site = built({ 'index.html': [] });
  const config = join(site.folder, 'sites.json');
  writeFileSync(config, JSON.stringify({ sites: [{ url: './dist', publicUrl: PUBLIC }] }));
  expect((await command(['run', config, '--only', './dist'])).code).toBe(0);
  expect(readFileSync(join(site.dist, 'urllist.txt'), 'utf8')).toBe(`${PUBLIC}\n`);
});

test('--fail-on names each page, as an annotation in a workflow, and lets a moved page pass', async () => {
  const site = built({ 'index.html': ['/a', '/b', '/c'], 'a.html': [], 'b.html': [], 'c.html': [] });
  await site.run();
  const before = site.files();
  const moved = '<meta http-equiv=refresh content="0; url=/d">';
  site.build({ 'index.html': ['/a%20b', '/d'], 'c.html': moved, 'd.html': html('c.html'), 'b.html': [] });
  const args = ['./dist', '--public-url', PUBLIC, ...site.flags, '--fail-on', 'lost, broken', '--force', '--json'];
  const { code, stdout, stderr } = await site.typed(args, { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: site.folder });
  expect([code, JSON.parse(stdout).outcome]).toEqual([4, 'held']);
  expect(stderr.match(/^::.*/gm)).toEqual([
    `::error file=${join('dist', 'index.html')},title=Broken link::${PUBLIC}a%2520b (404), linked from ${PUBLIC}`,
    `::error title=Lost page::${PUBLIC}a (404)`,
  ]);
  expect(site.files()).toEqual(before);
});

test('a run that was stopped is not resumed in the next build, and --max-depth counts clicks', async () => {
  const site = built({ 'index.html': ['/a'], 'a.html': ['/b'], 'b.html': [] });
  const stopper = new AbortController();
  const onProgress = ({ phase }) => phase === 'deciding' && stopper.abort();
  await expect(site.run({ maxDepth: 1, signal: stopper.signal, onProgress })).rejects.toThrow('aborted');
  site.build({ 'index.html': ['/c'], 'c.html': ['/b'], 'b.html': [] });
  expect([(await site.run({ maxDepth: 1 })).resumed, site.listed()]).toEqual([false, ['/', '/c']]);
});
