// cgit over two repositories of 22 commits in all, with its own robots.txt, and set to let robots follow links.
// True: the front page, each repository's summary and about page, each commit (by its page or by its diff), each tag,
// and each file as it is now.
// Spare, once each: a commit's other page, old versions of files, folders, a file's history, the lists of branches and
// tags, and the log of a branch or a tag with its later pages. Logs from other commits, diffs of one file, sort orders
// and any page again under another branch or commit are junk.
import { appendFileSync, copyFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { APACHE, apache, DAY, load, madeUp, queryOf, range, requestsFor, run, save } from '../common.mjs';

export const needs = [...APACHE, 'cgit', 'git'];
// 50 true pages, and the 22 other pages of the commits, 9 old versions and 42 folders, histories and lists.
export const mostRequests = requestsFor(123);

const SHIPPED = '/usr/share/cgit';
const PER_PAGE = 10;
const filesIn = (folder, count) => range(count, (i) => `${folder}/part${i}.txt`);
const PROJECTS = {
  engine: { commits: 16, files: ['README', ...filesIn('src', 5), ...filesIn('src/net', 3), ...filesIn('doc', 3)] },
  tools: { commits: 6, files: ['README', ...filesIn('bin', 5)] },
};

function repository(work, env, { pick, words }, { commits, files }) {
  const git = (...args) => run('git', args, { cwd: work, env }).trim();
  mkdirSync(work, { recursive: true });
  git('init', '--initial-branch=main');

  function commit(n, ...touched) {
    env.GIT_AUTHOR_DATE = env.GIT_COMMITTER_DATE = new Date(Date.UTC(2024, 0, 2) + n * 5 * DAY).toISOString();
    for (const file of touched) {
      mkdirSync(dirname(join(work, file)), { recursive: true });
      appendFileSync(join(work, file), range(pick([1, 4, 15]), () => `${words(9)}\n`).join(''));
    }
    git('add', '.');
    git('commit', '--message', `${words(pick([2, 5]))}\n\n${words(pick([0, 0, 25]))}`);
    return git('rev-parse', 'HEAD');
  }
  for (let n = 0; n < commits; n++) {
    if (n === 13) git('switch', '--create', 'topic');
    commit(n, ...(n === 0 ? files.slice(0, 3) : [files[(n + 2) % files.length]]));
    if (n % 4 === 3) git('tag', '--message', words(8), `v${(n + 1) / 4}.0`);
    git('switch', 'main');
  }
  return { git, commit };
}

/** Names a page of a repository by the objects that it shows, however its address spells them. */
function namer(git) {
  const objectOf = (name) => git('rev-parse', '--revs-only', name);
  const tips = () => git('rev-list', '--no-walk', '--all').split('\n');
  const firstPages = new Map();

  return (view, path, url) => {
    const { query, only } = queryOf(url);
    const { h = 'main', id = h, ofs = '0' } = query;
    if (!only('h', 'id', view === 'log' ? 'ofs' : 'id2')) return undefined;
    if (view === 'summary' || view === 'about') return path ? undefined : view;
    if (view === 'tag') return `tag ${id}`;
    if (view === 'refs') return `spare refs ${path}`;
    if (view === 'tree') {
      const object = objectOf(`${id}:${path}`);
      if (!path.endsWith('.txt') && !/^[A-Z]+$/.test(path)) return `spare folder ${object}`;
      return object === objectOf(`main:${path}`) ? `file ${path}` : `spare version ${object}`;
    }
    const commit = objectOf(`${id}^{commit}`);
    if (view === 'log') {
      if (path) return `spare history ${path} ${ofs}`;
      return tips().includes(commit) ? `spare log ${commit} ${ofs}` : undefined;
    }
    if (path || (view !== 'commit' && view !== 'diff')) return undefined;
    if (query.id2 && query.id2 !== objectOf(`${commit}^`)) return undefined;
    if (!firstPages.has(commit)) firstPages.set(commit, view);
    return `${firstPages.get(commit) === view ? '' : 'spare '}commit ${commit}`;
  };
}

export default async function cgit(site) {
  const text = madeUp(73);
  const [root, config, gitConfig] = ['www', 'cgitrc', 'gitconfig'].map((name) => join(site.folder, name));
  // The repositories come to belong to Apache's user.
  save(gitConfig, '[safe]\ndirectory = *\n[user]\nname = Ada Example\nemail = ada@example.com\n');
  const env = { ...process.env, GIT_CONFIG_GLOBAL: gitConfig, GIT_CONFIG_NOSYSTEM: '1' };
  const projects = Object.entries(PROJECTS).map(([name, plan]) => {
    const work = join(site.folder, 'projects', name);
    const { git, commit } = repository(work, env, text, plan);
    const about = `${work}.html`;
    save(about, `<p>${text.words(60)}.</p>\n`);
    const settings = `repo.url=${name}\nrepo.path=${work}/.git\nrepo.desc=${text.words(6)}\nrepo.readme=${about}\n`;
    return { name, about, git, commit, settings, nameOf: namer(git) };
  });

  save(
    config,
    `robots=index, follow
css=/cgit-css/cgit.css
logo=/cgit-css/cgit.png
virtual-root=/
max-commit-count=${PER_PAGE}
snapshots=tar.gz
${projects.map(({ settings }) => settings).join('')}`,
  );
  mkdirSync(root);
  copyFileSync(join(SHIPPED, 'robots.txt'), join(root, 'robots.txt'));
  await apache(
    site,
    root,
    `${load('alias', 'cgi')}
    Alias /robots.txt ${root}/robots.txt
    Alias /cgit-css ${SHIPPED}
    ScriptAlias / /usr/lib/cgit/cgit.cgi/
    SetEnv CGIT_CONFIG ${config}`,
  );

  function pagesOf({ name, git }) {
    const named = (kind, ...command) =>
      git(...command)
        .split('\n')
        .map((each) => `${kind} ${each}`);
    const objects = [...named('commit', 'rev-list', '--all'), ...named('tag', 'tag'), ...named('file', 'ls-files')];
    return ['summary', 'about', ...objects].map((page) => `${name} ${page}`);
  }

  return {
    pages: ['front page', ...projects.flatMap(pagesOf)],
    spare: (name) => name.includes(' spare '),
    nameOf(url) {
      const [name, view = 'summary', ...path] = url.pathname.split('/').filter(Boolean);
      if (!name) return url.search ? undefined : 'front page';
      const page = projects.find((project) => project.name === name)?.nameOf(view, path.join('/'), url);
      return page && `${name} ${page}`;
    },
    edit() {
      const added = projects[0].commit(PROJECTS.engine.commits, 'NEWS');
      appendFileSync(projects[1].about, `<p>${text.words(18)}.</p>\n`);
      run('chown', ['-R', 'www-data:', join(site.folder, 'projects')]);
      return {
        changed: ['engine summary', 'tools about'],
        added: [`engine commit ${added}`, 'engine file NEWS'],
      };
    },
  };
}
