// Gitit, a wiki in git, with its stock settings and its own robots.txt, which forbids everything under /_ (the index,
// categories, histories, diffs and forms). The labels are model-labelled.
// True: the front page, 60 wiki pages (some in folders, some with several versions), and 4 discussion pages that the
// text links to.
// Spare, once each: the shipped Help and User's Guide, the lists of folders, and old versions of pages. Printable copies
// and the "Redirecting to" stub under a page's former name are junk.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, madeUp, queryOf, range, requestsFor, run, save, start } from '../common.mjs';

export const needs = ['gitit', 'git'];
// 65 true pages, 2 help pages, 2 folders and the one old version that is linked.
export const mostRequests = requestsFor(65 + 5);

const SHIPPED = '/usr/share/gitit';
const GUIDE = 'Gitit User’s Guide';

export default async function gitit({ folder, port }) {
  const { pick, words } = madeUp(227);
  const [work, gitConfig] = ['wikidata', 'gitconfig'].map((name) => join(folder, name));
  save(gitConfig, '[user]\nname = Ada Example\nemail = ada@example.com\n');
  const env = { ...process.env, GIT_CONFIG_GLOBAL: gitConfig, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) => run('git', args, { cwd: work, env }).trim();
  function commit(time) {
    env.GIT_AUTHOR_DATE = env.GIT_COMMITTER_DATE = new Date(time).toISOString();
    git('add', '.');
    git('commit', '--message', words(4));
  }
  const fileOf = (name) => join(work, `${name}.page`);
  const append = (name, text) => appendFileSync(fileOf(name), `\n${text}\n`);
  const link = (name) => `[${name.split('/').at(-1)}](/${encodeURI(name)})`;
  const list = (items) => items.map((item) => `- ${item}`).join('\n');

  const folders = ['Guides', 'Recipes'];
  const categories = range(5, (i) => words(1).toLowerCase() + 'nrstl'[i]);
  const names = range(60, (i) => `${i >= 6 && i % 6 < 2 ? `${folders[i % 6]}/` : ''}${words(pick([2, 2, 3]))}`);
  const hubs = names.slice(0, 6);
  const discussed = [8, 21, 34, 47].map((i) => names[i]);
  const block = () =>
    pick([
      () => `${words(pick([6, 25, 70]))}.`,
      () => `${words(30)} ${link(pick(names))}. ${words(12)}.`,
      () => `## ${words(2)}\n\n${words(45)}.`,
      () => list(range(4, () => words(5))),
      () => range(3, () => `    ${words(4)}`).join('\n'),
    ])();

  save(
    fileOf('Front Page'),
    `${words(40)}.\n\n${list([...hubs.map(link), ...folders.map((name) => `[${name}](/${name}/)`), link(GUIDE)])}\n`,
  );
  run('cp', [join(SHIPPED, 'data/Help.page'), fileOf('Help')]);
  save(fileOf(GUIDE), run('cat', [join(SHIPPED, 'README.markdown')]));
  git('init', '--initial-branch=master');
  let time = Date.UTC(2024, 0, 8);
  names.forEach((name, i) => {
    const head = i % 4 === 3 ? '' : `---\ncategories: ${pick(categories)}\n...\n\n`;
    save(fileOf(name), `${head}${words(pick([8, 20, 50]))}.\n\n${range(pick([0, 1, 3, 8]), block).join('\n\n')}\n`);
    if (i < 6) append(name, list(names.filter((_, n) => n >= 6 && n % 6 === i).map(link)));
    if (i % 13 === 5) append(name, `${words(6)} ${link(`${words(2)} wanted`)}.`);
    if (i % 3 !== 2) return;
    time += 3 * DAY;
    commit(time);
  });
  for (const name of discussed) {
    save(fileOf(`@${name}`), range(pick([1, 2, 5]), () => `${words(pick([8, 30]))}. -- ${words(1)}\n`).join('\n'));
    append(name, `See the [discussion](/${encodeURI(`@${name}`)}).`);
  }
  save(fileOf('Former name'), `---\nredirect: /${encodeURI(names[14])}\n...\n`);
  append(names[9], `${words(5)} ${link('Former name')}.`);
  for (let round = 0; round < 3; round++) {
    for (const name of names.filter((_, i) => i % (4 + round * 4) === 0)) append(name, block());
    time += 9 * DAY;
    commit(time);
  }
  const first = git('log', '--format=%H', '--', `${names[12]}.page`).split('\n').at(-1);
  append(names[12], `${words(4)} [an earlier version](/${encodeURI(names[12])}?revision=${first}).`);
  commit(time + DAY);

  save(join(folder, 'gitit.conf'), `address: 127.0.0.1\nport: ${port}\nwiki-title: ${words(2)}\nmail-command:\n`);
  await start('env', ['-C', folder, 'LANG=C.UTF-8', `GIT_CONFIG_GLOBAL=${gitConfig}`, 'gitit', '-f', 'gitit.conf'], {
    port,
    host: '127.0.0.1',
  });

  return {
    pages: ['Front Page', ...names, ...discussed.map((name) => `@${name}`)],
    spare: (name) => ['Help', GUIDE, ...folders].includes(name) || name.startsWith('version '),
    nameOf(url) {
      const { query, only } = queryOf(url);
      if (!only('revision', 'redirect')) return undefined;
      const name = decodeURIComponent(url.pathname).slice(1).replace(/\/$/, '') || 'Front Page';
      if (name === 'Former name') return undefined;
      if (!query.revision) return name;
      const [then, now] = [query.revision, 'HEAD'].map((id) => git('rev-parse', '--revs-only', `${id}:${name}.page`));
      return then === now ? name : then ? `version ${then}` : undefined;
    },
    edit() {
      const [changed, added] = [[10, 25, 43].map((i) => names[i]), 'Fresh page'];
      for (const name of changed) append(name, `${words(18)}.`);
      append(changed[0], link(added));
      save(fileOf(added), `${words(50)}.\n`);
      commit(Date.now());
      return { changed, added: [added] };
    },
  };
}
