// A blog's lists of its posts, which have no text of their own.
import { test } from 'vitest';
import { laidOut, name, post } from '../support/layout.js';
import { link, list, steady } from '../support/legacy.js';
import { each } from '../support/nights.js';
import { times, words } from '../support/server.js';

const posts = times(24, (i) => `/beitrag/${name(i).replaceAll(' ', '-')}/`);
const linksTo = (some) => list(some.map((path) => link(path, name(path))));

/** `lists` has a title and some posts for each address. Each page names the newest two posts beside its content. */
function blog(lists) {
  const menu = list(Object.keys(lists).map((path) => link(path, 'Mehr')));
  const page = (title, body) => laidOut(`${title} | Blog`, `${body}<div class=neu>${linksTo(posts.slice(-2))}</div>`);
  return {
    '/': page('Anfang', post(words('/')) + menu + linksTo(posts)),
    ...each(posts, (path) => page(name(path), post(words(path)))),
    ...each(Object.keys(lists), (path) => page(lists[path][0], linksTo(lists[path][1]))),
  };
}

const twos = times(12, (i) => posts.slice(i * 2, i * 2 + 2));
const months = Object.fromEntries(
  twos.map((two, i) => [`/archiv/2023/${String(i + 1).padStart(2, '0')}/`, [`Archiv: 2023/${i + 1}`, two]]),
);
const tags = Object.fromEntries(
  twos.slice(0, 11).flatMap((two, i) => {
    const tag = name(`tag ${i}`).replaceAll(' ', '');
    return [
      [`/thema/${tag}/`, [`Thema: ${tag}`, two]],
      [`/thema/garten/${tag}/`, [`Thema: garten ${tag}`, two]],
    ];
  }),
);

test.each([
  ['each month, the newest too, beside a list of all posts', { '/archiv/': ['Archiv', posts], ...months }],
  ['two tags that have the same posts', tags],
])('%s stay listed', async (_, lists) => {
  (await steady(blog(lists), 120)).lists('/', posts, Object.keys(lists));
});
