import { createHash } from 'node:crypto';
import { test } from 'vitest';
import { index, laidOut, name, post } from '../support/layout.js';
import { link, nights, steady } from '../support/legacy.js';
import { each } from '../support/nights.js';
import { times, words } from '../support/server.js';

const hashOf = (seed) => `e${createHash('sha1').update(`${seed}`).digest('hex')}`;

test('an address with more of its hash is not listed, in whichever script', async () => {
  const scripts = ['akte', 'brief', 'fall', 'notiz', 'plan', 'zettel'];
  const short = scripts.flatMap((script) => times(8, (i) => `/${script}/${hashOf(script + i).slice(0, 10)}`));
  const long = scripts.flatMap((script) => times(8, (i) => `/${script}/${hashOf(script + i)}`));
  const record = (_, i) => laidOut(name(i), post(words(i)) + link(long[i], 'Dauerlink'));
  const pages = { '/': index(short), ...each(short, record), ...each(long, record) };
  (await steady(pages, 130)).lists('/', short);
});

test('records whose ids begin alike are all listed', async () => {
  const ids = times(40, (i) => `/fall/5f3a9c01de${hashOf(i).slice(0, i % 2 ? 14 : 6)}`);
  const pages = { '/': index(ids, () => 'Ansehen'), ...each(ids, (path) => laidOut(name(path), post(words(path)))) };
  (await steady(pages, 80)).lists('/', ids);
});

test('a thread keeps its published address when the board goes on to link a later post', async () => {
  const posts = ['first', 'second'];
  const at = (seed, digits) => `/beitrag/${hashOf(seed).slice(0, digits)}`;
  const thread = () =>
    laidOut(name('thread'), posts.map((seed) => post(words(seed)) + link(at(seed, 16), 'Dauerlink')).join(''));
  const all = [...posts, 'third'].flatMap((seed) => [at(seed, 10), at(seed, 16)]);
  const night = await nights(
    { '/': () => index([at(posts.at(-1), 10)], () => name('thread')), ...each(all, () => thread) },
    60,
  );
  (await night()).lists('/', at('second', 10));
  posts.push('third');
  (await night()).lists('/', at('second', 10));
});
