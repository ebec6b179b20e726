import { FORCE_ONCE } from '../../kinds/leeway.js';

/** The part of the script that turns ticked kinds into options, and counts what they would list. */
export const TICKS = String.raw`
const ticks = all('.tick input');

function choose() {
  const chosen = { exclude: [], unlisted: [], allow: [], section: [] };
  for (const { name, value, checked } of ticks) if (checked) chosen[name].push(Number(value));
  // The first section that matches counts, so a narrow pattern must come before a wide one.
  chosen.section.sort((one, other) => facts.patterns[other].length - facts.patterns[one].length);
  let [listed, gained, spared, leeway] = [facts.listed, 0, 0, facts.leeway ?? Infinity];
  const sections = new Map(chosen.section.map((rank) => [facts.sectionNames[rank], 0]));
  for (const cell of facts.cells) {
    const firstOf = (name) => chosen[name].find((rank) => cell.selectedBy.includes(rank));
    const isChosen = (name) => firstOf(name) !== undefined;
    if (isChosen('exclude')) spared += cell.requested;
    if (isChosen('exclude') || isChosen('unlisted')) {
      listed -= cell.listed;
      leeway -= cell.listed - (facts.isPublished ? 0 : cell.added);
      continue;
    }
    if (isChosen('allow')) gained += cell.guessed;
    const section = facts.sectionNames[firstOf('section')];
    if (section) sections.set(section, sections.get(section) + cell.listed);
  }
  const given = Object.entries(chosen)
    .filter(([, ranks]) => ranks.length > 0)
    .map(([name, ranks]) => [name, ranks.map((rank) => (name === 'section' ? facts.sectionNames[rank] + '=' : '') + facts.patterns[rank])]);
  const optionsOf = (some) => some.flatMap(([name, values]) => values.map((value) => '--' + name + ' ' + shellWord(value))).join(' ');
  const tried = optionsOf(given.filter(([name]) => name !== 'section'));
  byId('choice').hidden = given.length === 0;
  byId('result').textContent = [
    tried && (gained > 0 ? 'Up to ' : '') + plural(listed + gained, 'URL') + ' would be listed, in place of ' + number(facts.listed) +
      (spared > 0 ? ', with ' + number(spared) + ' fewer fetched.' : '.'),
    ...[...sections].map(([name, urls]) => 'The section ' + name + ' would have ' + plural(urls, 'URL') + '.'),
  ].filter(Boolean).join(' ');
  byId('force').textContent = listed + gained === 0 ? 'An empty sitemap is never published.' : leeway < 0 ? ${JSON.stringify(FORCE_ONCE)} : '';
  byId('caveat').textContent = chosen.exclude.length > 0 ? 'The last command names the pages that no link would lead to any more.' : '';
  byId('options').textContent = optionsOf(given);
  byId('config').textContent = given.map(([name, values]) => '"' + name + '": ' + JSON.stringify(values)).join(',\n');
  byId('trial').textContent = command('kinds', shellWord(site.publicBase), tried);
  byId('trial').parentElement.hidden = !tried;
  // The panel floats over the table, so the browser is to bring rows into view above it.
  document.documentElement.style.scrollPaddingBottom = given.length > 0 ? byId('choice').offsetHeight + 16 + 'px' : '';
}

/** A row is covered if it reaches under the panel, which the browser does not count as out of view. */
function uncover(element) {
  const row = element.closest('tr') ?? element;
  const covered = row.getBoundingClientRect().bottom - byId('choice').getBoundingClientRect().top;
  if (!byId('choice').hidden && !element.closest('#choice') && covered > 0) scrollBy(0, covered + 8);
}
// Under a mouse button that is down, the box must stay where it is.
byId('kinds').addEventListener('focusin', ({ target }) => target.matches(':focus-visible') && uncover(target));

for (const tick of ticks) {
  tick.addEventListener('input', () => {
    for (const other of ticks) if (other !== tick && other.value === tick.value) other.checked = false;
    choose();
    uncover(tick);
  });
}
byId('untick').addEventListener('click', () => {
  for (const tick of ticks) tick.checked = false;
  choose();
});
for (const button of all('[data-copy]')) button.addEventListener('click', () => copy(button, button.previousElementSibling));
`;
