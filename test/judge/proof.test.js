// Whatever the rules propose, the proof lets no record, named page or passage go.
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { RULES } from '../../dist/judge/list/rules.js';
import { laidOut, name, post } from '../support/layout.js';
import { dice, link, list } from '../support/legacy.js';
import { project } from '../support/run.js';
import { serve, times, words } from '../support/server.js';

const slug = (seed) => name(seed).slice(0, 9).trim().replaceAll(' ', '-');

const ADDRESSES = {
  query: (script, id) => `/${script}.php?nr=${id}`,
  'shared script': (script, id) => `/index.php?show=${script}&nr=${id}`,
  hash: (script, id) => `/liste.php?art=${script}&nr=5f3a9c01de${id}ab`,
  number: (script, id) => `/${script}/${id}`,
  slug: (script, id) => `/${script}/${slug(script + id)}.html`,
  date: (script, id) => `/${script}/2019/03/${10 + (id % 18)}/`,
};

/** All that tells a record from the others of its kind. */
const CONTENTS = {
  passage: (seed) => ['Eintrag', post(words(seed))],
  name: (seed) => [name(seed), `<h1>${name(seed)}</h1>${post(words('alle'))}`],
  word: (seed) => ['Eintrag', `${post(words('alle'))}<p>${slug(seed)}</p>`],
  price: (_, id) => ['Ware', `${post(words('alle'))}<p>${id * 3 + 7},50 €</p>`],
  figures: (_, id) => ['Reifen', `<table><tr><th>Größe<td>${id * 5 + 140}/${id + 31} R${id % 4}</table>`],
  'a mix of common words': (_, id) => [
    'Liste',
    [3, 4, 5].map((n) => `<dl><dt>${slug(`${n} ${id % n}`)}<dd>${link('/', name(`${n} ${id % n}`))}</dl>`).join(''),
  ],
  picture: (seed) => ['Foto', `<img src="/bilder/${slug(seed)}.jpg">`],
  download: (seed) => ['Datei', link(`/dateien/${slug(seed)}.zip`, 'Herunterladen')],
  'a link to another site': (seed) => ['Eintrag', link(`https://${slug(seed)}.example.test/`, 'Zur Seite')],
  'one short line': (seed) => ['Eintrag', `<p>${slug(seed)}</p>`],
  'a line under a name that other kinds have': (seed, id) => [
    name(id % 20),
    `<h1>${name(id % 20)}</h1><p>${slug(seed)}</p>`,
  ],
  'a count under a name that other kinds have': (_, id) => [
    name(id % 20),
    `<h1>${name(id % 20)}</h1><p>Bestand: ${id * 7 + 100}</p>`,
  ],
  'a day': (_, id) => ['Termin', `<p>Am ${(id % 28) + 1}.${(id % 11) + 1}.2011 um ${(id % 23) + 1} Uhr</p>`],
  film: (seed) => ['Film', `<iframe src="https://video.example.test/embed/${slug(seed)}"></iframe>`],
};

const VIEWS = {
  print: [
    (path) => `${path}${path.includes('?') ? '&' : '?'}druck=1`,
    (title, body) => `<title>${title}</title>${body}`,
  ],
  copy: [(path) => `${path}${path.includes('?') ? '&' : '?'}von=liste`, laidOut],
};

const kinds = fc.array(
  fc.record({
    address: fc.constantFrom(...Object.keys(ADDRESSES)),
    content: fc.constantFrom(...Object.keys(CONTENTS)),
    count: fc.integer({ min: 2, max: 14 }),
    perPage: fc.integer({ min: 3, max: 14 }),
    isNamed: fc.boolean(),
    views: fc.subarray(Object.keys(VIEWS)),
    /** The lists show each record whole. */
    isQuoted: fc.boolean(),
  }),
  { minLength: 1, maxLength: 3 },
);

const DOWNLOADS_WITH_THE_SAME_IDS = [
  { address: 'query', content: 'download', count: 3, perPage: 3, isNamed: false, views: [], isQuoted: true },
  { address: 'number', content: 'download', count: 2, perPage: 3, isNamed: false, views: ['copy'], isQuoted: false },
];

/** `records` holds each record's addresses, and `passages` the pages that alone show one. */
function siteOf(chosen) {
  const [pages, records, passages] = [{}, [], []];
  const lists = chosen.map(({ address, content, count, perPage, isNamed, views, isQuoted }, k) => {
    const script = ['akte', 'ware', 'bild'][k];
    const entries = times(count, (i) => {
      const [id, seed] = [k * 20 + i + 1, `${script} ${i}`];
      const [path, [title, body]] = [ADDRESSES[address](script, i + 1), CONTENTS[content](seed, id)];
      const others = views.map((view) => VIEWS[view][0](path));
      pages[path] = laidOut(title, `${body}<p>${others.map((other) => link(other, 'Ansicht')).join(' ')}</p>`);
      for (const [n, view] of views.entries()) pages[others[n]] = VIEWS[view][1](title, body);
      records.push([path, ...others]);
      // A part of a list under that list's address is a view, as a link to one post of a thread is.
      // And common words that the lists had too would stand on most pages, and be the template.
      return (
        (isQuoted && address !== 'hash' && !content.includes('common') ? body : '') +
        link(path, isNamed ? name(seed) : 'Details')
      );
    });
    const at = (n) => `/liste.php?art=${script}${n ? `&seite=${n + 1}` : ''}`;
    const sheets = Math.ceil(count / perPage);
    for (let n = 0; n < sheets; n++) {
      const more = link(at((n + 1) % sheets), 'weiter') + link(`${at(n)}&hilfe=1`, 'Hilfe');
      const shown = list(entries.slice(n * perPage, (n + 1) * perPage)) + more;
      pages[at(n)] = laidOut('Liste', shown);
      pages[`${at(n)}&hilfe=1`] = laidOut('Liste', shown + post(words(`hilfe ${k} ${n}`)));
      passages.push(`${at(n)}&hilfe=1`);
    }
    return link(at(0), name(script));
  });
  // With these, what one record and its lists show is not on most pages of the site.
  const others = times(8, (i) => `/${slug(i)}`);
  for (const path of others) pages[path] = laidOut(name(path), post(words(path)));
  pages['/'] = laidOut('Anfang', post(words('anfang')) + list([...lists, ...others.map((path) => link(path, 'Mehr'))]));
  return { pages, records, passages };
}

/** Proposes each page as blank, and as a copy and a view of pages that were judged before it. */
function recklessRule(seed) {
  const [roll, met] = [dice(seed), []];
  const rule = {
    name: 'reckless',
    proposals: 0,
    *propose(page) {
      met.push(page);
      yield { reason: 'blank' };
      for (const twin of times(12, () => met[roll(met.length)])) {
        rule.proposals += 2;
        yield { reason: 'duplicate', twin };
        yield { reason: 'view', twin, base: twin.address };
      }
    },
  };
  return rule;
}

test.each(['the rules', 'a reckless rule'])('nothing is lost to %s', async (who) => {
  const rules = [...RULES];
  onTestFinished(() => RULES.splice(0, RULES.length, ...rules));
  let [leftOut, proposals] = [0, 0];
  const property = fc.asyncProperty(kinds, fc.nat(), async (chosen, seed) => {
    const reckless = recklessRule(seed);
    if (who !== 'the rules') RULES.splice(0, RULES.length, reckless, ...rules);
    const { pages, records, passages } = siteOf(chosen);
    const [site, work] = [await serve(pages), project()];
    const summary = await work.crawl(site);
    site.close();
    const listed = new Set(work.listed());
    expect(records.filter((paths) => !paths.some((path) => listed.has(path)))).toEqual([]);
    expect(passages.filter((path) => !listed.has(path))).toEqual([]);
    leftOut += (summary.leftOut.view ?? 0) + (summary.leftOut.duplicate ?? 0);
    proposals += reckless.proposals;
  });
  await fc.assert(property, {
    examples: [[DOWNLOADS_WITH_THE_SAME_IDS, 0]],
    numRuns: Number(process.env.PROOF_RUNS ?? 25),
    seed: Number(process.env.PROOF_SEED ?? 1),
  });
  expect(leftOut).toBeGreaterThan(50);
  expect(proposals > 0).toBe(who !== 'the rules');
});
