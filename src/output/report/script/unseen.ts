/** The part of the script that tells of an address which is in no row, as `why` does. */
export const UNSEEN = `
/** The longest rule that matches, and of two such the one that allows. */
function ruleFor(rules, key) {
  const spelt = exactPattern(key).slice(0, -1);
  return rules
    .filter(({ pattern }) => matcher(pattern)(spelt))
    .sort((one, other) => other.pattern.length - one.pattern.length || other.allows - one.allows)[0];
}

function listedTwin(key) {
  const near = nearKeys(key).filter((other) => other !== key);
  return rows.find((row) => row.fate === 'listed' && near.includes(row.key))?.key;
}

/** What would leave a URL out by its address alone, and the evidence. */
function refusalOf(key) {
  if (!key.startsWith(site.folder)) return [key[0] === '/' ? 'out of scope' : 'off-site'];
  const { exclude, robots, include, unlisted } = facts.rules;
  const by = (fate, rule) => rule?.allows === false && [fate, rule.evidence];
  return (
    by('excluded', ruleFor(exclude, key)) ||
    by('robots.txt', ruleFor(robots, key)) ||
    (include.length > 0 && !ruleFor(include, key) && ['unlisted', 'not matched by --include']) ||
    by('unlisted', ruleFor(unlisted, key)) ||
    []
  );
}

function tellUnseen(key) {
  unseen.hidden = key === undefined;
  if (key === undefined) return;
  const [fate, evidence] = refusalOf(key);
  const target = fate ? undefined : listedTwin(key);
  const rule = fate && ' Had it been found, it would have been left out: ' + fate + (evidence ? ' (' + evidence + ').' : '.');
  unseen.replaceChildren(
    make('p', {}, link(key, 'action'), isWhole ? ' was never seen in this crawl.' : ' is not in this table.', rule),
    isWhole || fate ? adviceOn(fate ?? (target ? 'misspelt' : 'unseen'), { key, evidence, target }) : '',
    aside('For the whole story: ', make('code', { className: 'command' }, command('why', shellWord(urlOf(key))))));
}
`;
