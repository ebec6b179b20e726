import { expect, test } from 'vitest';
import { project } from '../support/run.js';
import { html, serve, times } from '../support/server.js';

const [articles, topics] = [times(30, (i) => `/a${i}`), times(8, (i) => `/forum.php?t=${i}`)];
const leaves = (paths) => Object.fromEntries(paths.map((path) => [path, []]));
const forum =
  (page) =>
  ({ pathname }) =>
    pathname === '/forum.php' ? page : undefined;

test('an error that is new to made-up addresses too is a failure, with grace', async () => {
  const site = await serve({ '/': [...articles, ...topics], ...leaves([...articles, ...topics]) });
  const { crawl } = project();
  await crawl(site);
  site.pages = { '/': site.pages['/'], ...leaves([...articles, ...topics.slice(4)]), '*': forum(html('no database')) };
  const listed = [];
  for (let night = 0; night < 3; night++) listed.push((await crawl(site)).listed);
  expect(listed).toEqual([39, 39, 35]);
});

test("the site's usual answer for a missing page removes it at once", async () => {
  const site = await serve({
    '/': [...articles, ...topics],
    ...leaves([...articles, ...topics]),
    '*': forum(html('no such topic')),
  });
  const { crawl } = project();
  await crawl(site);
  for (const topic of topics.slice(0, 4)) delete site.pages[topic];
  expect(await crawl(site)).toMatchObject({ listed: 35, leftOut: { 'soft 404': 4 } });
});
