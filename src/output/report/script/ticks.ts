/** The part of the script that turns ticked kinds into options, and counts what they would list. */
export const TICKS = String.raw`
const ticks = all('.tick input');

function choose() {
  const chosen = { exclude: [], unlisted: [], allow: [] };
  for (const { name, value, checked } of ticks) if (checked) chosen[name].push(Number(value));
  let [listed, gained, spared] = [facts.listed, 0, 0];
  for (const cell of facts.cells) {
    const isChosen = (name) => chosen[name].some((rank) => cell.selectedBy.includes(rank));
    if (isChosen('exclude')) spared += cell.requested;
    if (isChosen('exclude') || isChosen('unlisted')) listed -= cell.listed;
    else if (isChosen('allow')) gained += cell.guessed;
  }
  const given = Object.entries(chosen)
    .filter(([, ranks]) => ranks.length > 0)
    .map(([name, ranks]) => [name, ranks.map((rank) => facts.patterns[rank])]);
  const options = given.flatMap(([name, patterns]) => patterns.map((pattern) => '--' + name + ' ' + shellWord(pattern))).join(' ');
  byId('choice').hidden = given.length === 0;
  byId('result').textContent =
    (gained > 0 ? 'Up to ' : '') + plural(listed + gained, 'URL') + ' would be listed, in place of ' + number(facts.listed) +
    (spared > 0 ? ', with ' + number(spared) + ' fewer fetched.' : '.');
  byId('caveat').textContent = chosen.exclude.length > 0 ? 'The last command names the pages that no link would lead to any more.' : '';
  byId('options').textContent = options;
  byId('config').textContent = given.map(([name, patterns]) => '"' + name + '": ' + JSON.stringify(patterns)).join(',\n');
  byId('trial').textContent = command('kinds', shellWord(site.publicBase), options);
}

for (const tick of ticks) {
  tick.addEventListener('input', () => {
    for (const other of ticks) if (other !== tick && other.value === tick.value) other.checked = false;
    choose();
  });
}
byId('untick').addEventListener('click', () => {
  for (const tick of ticks) tick.checked = false;
  choose();
});
for (const button of all('[data-copy]')) button.addEventListener('click', () => copy(button, byId(button.dataset.copy)));
`;
