import { expect, test } from 'vitest';
import { crawled, link } from '../support/legacy.js';
import { html, times, words } from '../support/server.js';

const slug = (seed) => words(seed).slice(0, 14).replaceAll(' ', '-');

test.each([
  ['a new text for any address', (name) => `<p>${words(name)}</p>`, 2_200],
  ['only the name that its link gave it', (name) => `<h1>${name}</h1>`, 1_200],
])('a kind without end that shows %s is capped, with a warning', async (_, own, budget) => {
  const sheet = (name) =>
    html('rahmen', own(name) + times(3, (i) => link(`/wort/${slug(name + i)}`, slug(name + i))).join(' '));
  const pages = {
    '/': ['/wort/anfang'],
    '*': ({ pathname }) => (pathname.startsWith('/wort/') ? sheet(pathname.slice(6)) : undefined),
  };
  const { summary } = await crawled(pages, budget);
  expect(summary.warnings.join()).toMatch(/\/wort\/\* were cut/);
});
