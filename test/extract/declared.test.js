import { expect, test } from 'vitest';
import { addHeaders } from '../../src/crawl/served.js';
import { Reader } from '../../src/extract/read.js';
import { siteAt } from '../../src/rules/scope.js';

const reader = new Reader({ site: siteAt('https://site.test', '/'), images: true, videos: true, news: true });
const read = (markup) => reader.read({ key: '/p', contentType: 'text/html', body: Buffer.from(markup), now: 0 });
const jsonLd = (text) => `<script type="application/ld+json">${text}</script>`;

test.each([
  ['<img src=/1.gif data-any-lazy-src=%>', []],
  ['<img src=/wait.jpg original=%>', []],
  ['<img src="data:image/gif;base64,R0" data-url=%>', []],
  ['<img src=/img/blank.png file=% onerror="src=/none.jpg">', []],
  ['<img src=/x.png width=1 height=1 data-whatever=%>', []],
  ['<img src=/1.gif data-lazy-set="/small.jpg 1x, % 2x">', []],
  ['<img src=/1.gif data-cover=%>', []],
  ['<div data-bg=%></div>', []],
  ['<img src=/shown.jpg data-zoom=% data-hover-src=/other.jpg alt=a.jpg>', ['/shown.jpg']],
])('the picture in %s is found, and is part of the page', async (markup, others) => {
  const [one, other] = await Promise.all(['/a.jpg', '/b.jpg'].map((file) => read(markup.replace('%', file))));
  expect(one.declared.images).toEqual([...others, '/a.jpg']);
  expect(one.textHash).not.toBe(other.textHash);
});

test('an attribute that holds no picture changes nothing', async () => {
  const plain = await read('<img src=/a.jpg>');
  expect(await read('<img src=/a.jpg data-id=7 data-lazy=true data-href=/p/7>')).toEqual(plain);
});

test.each([
  '<!-- % -->',
  '//<![CDATA[\n%\n//]]>',
  '/*<![CDATA[*/[%]/*]]>*/',
  '<!--//--><![CDATA[//><!--\n%;\n//--><!]]>',
])('JSON-LD in %j gives its date', async (wrapping) => {
  const { declared } = await read(jsonLd(wrapping.replace('%', '{"dateModified":"2021-03-04"}')));
  expect(declared.modified).toBe(Date.UTC(2021, 2, 4));
});

test.each([
  [{ contentUrl: '/v.mp4', embedUrl: '/player' }, ['/v.mp4', '/player']],
  [{ contentUrl: '/stream?id=1' }, ['/stream?id=1', undefined]],
  [{ contentUrl: 'https://videos.test/watch?v=1', embedUrl: '/player' }, [undefined, '/player']],
  [{ contentUrl: 'https://youtu.be/a' }, [undefined, undefined]],
  [{ contentUrl: '/talks/1.html' }, [undefined, undefined]],
  [{ contentUrl: 'https://player.vimeo.com/video/1' }, [undefined, 'https://player.vimeo.com/video/1']],
])('a video with %j has the file and the player %j', async (addresses, expected) => {
  const [video] = (await read(jsonLd(JSON.stringify({ '@type': 'VideoObject', ...addresses })))).declared.videos;
  expect([video.content, video.player]).toEqual(expected);
});

test.each([
  ['robots', 'noimageindex', ['article']],
  ['googlebot', 'noimageindex', ['article']],
  ['crawlmap', 'noimageindex', ['article']],
  ['Googlebot-News', 'noindex', ['images']],
  ['otherbot', 'noindex, noimageindex', ['images', 'article']],
])('%s: %s leaves %j, in a meta element or a header', async (agent, directive, left) => {
  const page = '<meta property="article:published_time" content="2021-03-04"><img src=/a.jpg>';
  const [inMeta, inHeader] = [await read(`<meta name="${agent}" content="${directive}">${page}`), await read(page)];
  addHeaders(inHeader, { headers: { 'x-robots-tag': `${agent}: ${directive}` } }, '/p', reader.resolver);
  expect([inMeta, inHeader].map(({ declared }) => Object.keys(declared))).toEqual([left, left]);
});
