import { expect, test } from 'vitest';
import { dice, framed, nights } from '../support/legacy.js';
import { anchors, html, times } from '../support/server.js';
import { bottomless, calendar, pagination, SHEETS, shop } from '../support/traps.js';

// `SEEDS=200 npx vitest run test/legacy/generated` tries more sites.
const SEEDS = process.env.SEEDS ? times(Number(process.env.SEEDS), (i) => i + 1) : [1, 2, 3, 4, 5, 6, 9, 13, 21, 22];

let visitors = 0;

/** Each gives a part of a site, and the requests that it may cost beyond its real pages. */
const TRAPS = [
  (base, pick, roll) => [calendar(base, pick(Object.keys(SHEETS)), { events: times(3, () => roll(60) - 30) }), 500],
  (base, pick, roll) => {
    const [beyond, inPath, numbersOnly] = [
      ['empty', 'last', 'first'],
      [true, false],
      [true, false],
    ].map(pick);
    return [pagination(base, { pages: 1 + roll(40), beyond, inPath, numbersOnly }), 150];
  },
  (base, pick) => {
    const extra = pick([() => '', () => `<p>Besucher ${visitors++}</p>`, (path) => `<p>${path}</p>`]);
    return [bottomless(base, { hrefs: pick([['a/'], ['a/', 'b/'], ['a/b.htm', 'c/', 'd/']]), extra }), 60];
  },
  (base, pick) => [shop(base, { numbers: pick([true, false]), inPath: pick([true, false]), sorted: true }), 2200],
];

/** A tree of pages with cross links, a catalogue of numbers, and traps that hang on any of its pages. */
function generate(seed) {
  const roll = dice(seed * 7919);
  const pick = (choices) => choices[roll(choices.length)];
  const address = (i) => pick([`/s${i}.htm`, `/text/${i}/`, `/index.php?seite=${i}`, `/a/b/c/${i}?x=1&y=${i}&z=a`]);
  const paths = ['/', ...times(20 + roll(60), address)];
  const links = paths.map(() => times(roll(3), () => pick(paths)));
  for (let i = 1; i < paths.length; i++) links[roll(i)].push(paths[i]);

  const form = pick(['/teil/#', '/teil.php?nr=#', '/k.php?a=liste&g=2&nr=#']);
  const first = pick([1, 1950, 700_000]);
  const records = times(120 + roll(100), (i) => form.replace('#', first + i));
  pick(links).push(records[0]);

  const traps = times(1 + roll(3), (i) => pick(TRAPS)(`/falle${'xyz'[i]}`, pick, roll));
  for (const [{ start }] of traps) pick(links).push(start);

  const real = [...paths, ...records, ...traps.flatMap(([part]) => part.real)];
  const pages = {
    ...Object.fromEntries(paths.map((path, i) => [path, html(path, links[i])])),
    ...Object.fromEntries(
      records.map((path, i) => [path, framed(`<h1>Stück ${i}</h1>${anchors(records.slice(i + 1, i + 2))}`)]),
    ),
    '*': (_, { url }) => traps.reduce((page, [{ answer }]) => page ?? answer(url), undefined),
  };
  return { pages, real, budget: traps.reduce((sum, [, cost]) => sum + cost, real.length + 60) };
}

test.each(SEEDS)('site %i is listed whole within its budget, and does not grow', async (seed) => {
  const { pages, real, budget } = generate(seed);
  const night = await nights(pages, budget, { etags: seed % 2 === 0 });
  const first = await night();
  first.includes(real);
  const second = await night();
  second.includes(real);
  expect(second.listed.length).toBeLessThanOrEqual(first.listed.length + 5);
});
