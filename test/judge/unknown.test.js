import { describe, test } from 'vitest';
import { framed, leaves, nights } from '../support/legacy.js';
import { anchors, html, times, words } from '../support/server.js';
import { pagination, siteOf } from '../support/traps.js';

const FAULTS = {
  429: { status: 429 },
  500: { status: 500 },
  503: { status: 503 },
  'a timeout': () => new Promise(() => {}),
};
const OPTIONS = { timeout: 0.5 };
const isMadeUp = (url) => /\d{7,}(?![a-f\d])/.test(url.replace(/zz=\w+/, ''));

describe.each(Object.keys(FAULTS))('a probe that gets %s', (fault) => {
  const fail = () => (typeof FAULTS[fault] === 'function' ? FAULTS[fault]() : FAULTS[fault]);

  test('keeps no endless list from ending', async () => {
    const part = pagination('/liste', { pages: 4, beyond: 'empty' });
    const pages = siteOf(part);
    const night = await nights(
      { ...pages, '*': (url, request) => (isMadeUp(request.url) ? fail() : pages['*'](url, request)) },
      200,
    );
    (await night(OPTIONS)).includes(part.real);
  });

  test('leaves no soft 404 listed past the next night', async () => {
    const [real, dead] = [times(4, (i) => `/zeige?id=${i + 1}`), times(3, (i) => `/zeige?id=${i + 70}`)];
    let isFailing = true;
    const missing = ({ pathname, search }) =>
      pathname !== '/zeige'
        ? undefined
        : isFailing && isMadeUp(search)
          ? fail()
          : framed(`<h1>Nummer ${search.slice(4)} fehlt</h1>`);
    const night = await nights({ '/': [...real, ...dead], ...leaves(real), '*': missing }, 40, { etags: true });
    (await night(OPTIONS)).includes(real);
    isFailing = false;
    (await night(OPTIONS)).lists('/', real);
  });

  test('leaves no session id listed past the next night', async () => {
    const real = times(3, (i) => `/s.php?p=${i + 1}`);
    const menu = anchors(real.map((path) => `${path}&zz=9f8e7d6c5b4a39281706f5e4d3c2b1a0`));
    let isFailing = true;
    const answer = ({ pathname, searchParams }) =>
      pathname !== '/s.php' || searchParams.get('p') > 3
        ? undefined
        : isFailing && !searchParams.has('zz')
          ? fail()
          : html(searchParams.get('p'), menu);
    const night = await nights({ '/': html('/', menu), '*': answer }, 80);
    await night(OPTIONS);
    isFailing = false;
    (await night(OPTIONS)).lists('/', real);
  });

  test('loses no page whose second request it is', async () => {
    const paths = times(3, (i) => `/teil?nr=${i}`);
    const asked = new Set();
    const answer = (_, { url }) =>
      asked.size === asked.add(url).size ? fail() : html('teil', `<p>${words(1)} Preis ${url.at(-1)}</p>`);
    const night = await nights({ '/': paths, ...Object.fromEntries(paths.map((path) => [path, answer])) }, 40);
    (await night(OPTIONS)).lists('/', paths);
  });
});
