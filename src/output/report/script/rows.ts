/** The part of the script that draws a row of the table of URLs, and the pages that carry a broken link. */
export const ROWS = String.raw`
const rows = Array.from({ length: blocks.reduce((sum, [cells]) => sum + cells.length, 0) });
for (const [cells, [places, fates, marks, kinds]] of blocks) {
  cells.forEach(([key, title, evidence, target, depth, lastmod, referrer], i) => {
    rows[places[i]] = { key, title, evidence, target, depth, lastmod, referrer, fate: fates[i], marks: marks[i], kind: kinds[i], text: '' };
  });
}
blocks.length = 0;
const carriers = new Map(facts.carriers);
const tones = new Map(all('#fate [data-tone]').map(({ value, dataset }) => [value, dataset.tone]));

const clip = (text) => (text.length > 200 ? text.slice(0, 200) + '…' : text);
const aside = (...children) => make('span', { className: 'aside' }, ...children);
const urlOf = (key) =>
  key.startsWith(site.folder) ? site.publicBase + key.slice(site.folder.length) : key[0] === '/' ? site.origin + key : key;
const pathOf = (key) => (key.startsWith(site.folder) ? urlOf(key).replace(/^\w+:\/\/[^/]+/, '') : urlOf(key));

function link(key, fate) {
  const href = urlOf(key);
  const isLink = fate !== 'action' && fate !== 'too long' && /^https?:\/\//.test(href);
  return make(isLink ? 'a' : 'span', { className: 'url', ...(isLink && { href }) }, clip(readable(pathOf(key))));
}

function adviceOn(fate, { key, evidence = null, target = null }) {
  const [text, option] = advise(facts.advice, [shellWord, exactPattern], fate, { site, key, evidence, target });
  const code = option && make('code', { className: 'command' }, option);
  const button = option && make('button', { type: 'button', onclick: () => copy(button, code) }, 'Copy');
  return make('p', { className: 'advice' }, text, ' ', code, ' ', button);
}

function fillCarriers(details, key, skip) {
  if (details.children.length > 1) return;
  const { count, first } = carriers.get(key);
  const list = make('div', { className: 'carriers' });
  let shown = skip;
  const more = make('button', { type: 'button', onclick: add }, 'Show more');
  function add() {
    for (const [page, through] of first.slice(shown, (shown = Math.max(500, shown * 4))))
      list.append(make('div', {}, link(page), through && make('span', { className: 'such' }, ' through ', link(through))));
    more.hidden = shown >= first.length;
  }
  add();
  const rest = make('code', { className: 'command' }, command('why', shellWord(urlOf(key)), '--all-links'));
  details.append(list, more, count > first.length ? aside(number(count - first.length) + ' more: ', rest) : '');
}
for (const details of all('[data-carriers]'))
  details.addEventListener('toggle', () => fillCarriers(details, details.dataset.carriers, Number(details.dataset.skip)));

function drawRow(row, isOpen) {
  const { key, title, evidence, target, depth, lastmod, referrer, fate, marks } = row;
  const said = ['added', 'moved', 'changed', 'failing'].filter((name) => marks & facts.marks[name]);
  if (marks & facts.marks.removed && !said.includes('moved')) said.push('lost');
  const linked = carriers.has(key) && make('details', { className: 'more', ontoggle: () => fillCarriers(linked, key, 0) },
    make('summary', {}, 'Linked from ' + plural(carriers.get(key).count, 'page')));
  return make('tr', {},
    make('td', {}, link(key, fate), title && aside(make('bdi', {}, clip(title))),
      make('details', { className: 'more change', open: isOpen }, make('summary', {}, 'To change'), adviceOn(fate, row))),
    make('td', {}, make('span', { className: 'badge ' + (tones.get(fate) ?? 'plain') }, fate),
      said.length > 0 && aside(said.join(', ')), target && aside('→ ', link(target, 'action')), evidence && aside(clip(evidence))),
    make('td', {}, depth !== null && String(depth)),
    make('td', {}, fate === 'listed' && lastmod !== null && new Date(lastmod).toISOString().slice(0, 10)),
    make('td', {}, referrer && link(referrer), linked));
}
`;
