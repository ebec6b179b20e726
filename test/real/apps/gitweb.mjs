// gitweb over one repository of 30 commits, without the tag that marks all of its pages nofollow.
// True: the front page, the summary, each commit (by its page or by its diff), each tag, and each file as it is now.
// Spare, once each: a commit's other page, old versions of files, folders, a file's history, the lists of branches and
// tags, and the logs of a branch or a tag. Logs from other commits, diffs of one file and searches are junk.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dice, times, words } from '../../bench/sites/text.mjs';
import { APACHE, apache, load, queryOf, requestsFor, run, save } from '../common.mjs';
import { snapshot } from '../snapshot.mjs';

export const needs = [...APACHE, 'gitweb'];
// 46 true pages, and the 30 other pages of the commits, 23 old versions and 30 lists.
export const mostRequests = requestsFor(129);

const SHIPPED = '/usr/share/gitweb';
const COMMITS = 30;
const FILES = ['README', ...['src', 'src/net', 'doc'].flatMap((folder) => times(2, (i) => `${folder}/part${i}.txt`))];
const NOFOLLOW = '<meta name="robots" content="index, nofollow"/>';
// Feeds, archives and raw text are no pages.

function repository(work) {
  // The repositories come to belong to Apache's user.
  const config = `${work}.gitconfig`;
  save(config, '[safe]\ndirectory = *\n[user]\nname = Ada Example\nemail = ada@example.com\n');
  const env = { ...process.env, GIT_CONFIG_GLOBAL: config, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) => run('git', args, { cwd: work, env }).trim();
  mkdirSync(work);
  git('init', '--initial-branch=main');

  function commit(n, ...files) {
    const roll = dice(n);
    env.GIT_AUTHOR_DATE = env.GIT_COMMITTER_DATE = new Date(Date.UTC(2024, 0, n)).toISOString();
    for (const file of files) {
      mkdirSync(dirname(join(work, file)), { recursive: true });
      appendFileSync(join(work, file), times(5, () => `${words(roll, 9)}\n`).join(''));
    }
    git('add', '.');
    git('commit', '--message', words(roll, 5), '--message', words(roll, 20));
    return git('rev-parse', 'HEAD');
  }
  for (let n = 1; n <= COMMITS; n++) {
    // Every fifth commit is the tip of a branch of its own.
    if (n % 5 === 0) git('switch', '--create', `topic-${n / 5}`);
    commit(n, FILES[n % FILES.length]);
    if (n % 4 === 0) git('tag', '--message', words(dice(-n), 6), `v${n / 4}.0`);
    git('switch', 'main');
  }
  return { git, commit };
}

/** Names a page by the objects that it shows, however its address spells them. */
function namer(git) {
  const known = new Map();
  function objectOf(name) {
    // A name that means nothing yet may do so after an edit.
    if (!known.get(name)) known.set(name, git('rev-parse', '--revs-only', name));
    return known.get(name);
  }
  const tips = git('for-each-ref', '--format=%(refname)')
    .split('\n')
    .map((ref) => objectOf(`${ref}^{commit}`));
  const firstPages = new Map();

  return (url) => {
    const { query, only } = queryOf(url);
    const { p, a = 'summary', f = '', h, hb = 'HEAD' } = query;
    if (!only('p', 'a', 'f', 'h', 'hb')) return undefined;
    if (!p) return only() ? 'front page' : undefined;
    if (a === 'summary') return a;
    if (a === 'tag') return `tag ${objectOf(h)}`;
    if (a === 'heads' || a === 'tags') return `spare ${a}`;
    if (a === 'history') return `spare history ${f}`;
    if (a === 'tree') return `spare folder ${objectOf(h ?? `${hb}:${f}`)}`;
    if (a === 'blob') {
      const blob = objectOf(h ?? `${hb}:${f}`);
      return blob === objectOf(`HEAD:${f}`) ? `file ${f}` : `spare version ${blob}`;
    }
    const commit = objectOf(`${h ?? hb}^{commit}`);
    if (a === 'log' || a === 'shortlog') return tips.includes(commit) ? `spare ${a} ${commit}` : undefined;
    if (a !== 'commit' && a !== 'commitdiff') return undefined;
    if (!firstPages.has(commit)) firstPages.set(commit, a);
    return `${firstPages.get(commit) === a ? '' : 'spare '}commit ${commit}`;
  };
}

export default async function gitweb(site, { asShipped = false } = {}) {
  const [root, projects, config] = ['root', 'projects', 'gitweb.conf'].map((name) => join(site.folder, name));
  const { git, commit } = repository(join(site.folder, 'work'));
  git('clone', '--bare', '.', join(projects, 'sample.git'));

  const script = readFileSync(join(SHIPPED, 'gitweb.cgi'), 'utf8');
  if (!script.includes(NOFOLLOW)) throw new Error('This gitweb no longer marks its pages nofollow');
  mkdirSync(root);
  writeFileSync(join(root, 'index.cgi'), asShipped ? script : script.replace(NOFOLLOW, ''), { mode: 0o755 });
  save(config, `$projectroot = '${projects}';\n$maxload = undef;\n`);
  await apache(
    site,
    root,
    `${load('alias', 'cgi')}
    Alias /static ${SHIPPED}/static
    DirectoryIndex index.cgi
    AddHandler cgi-script .cgi
    Options +ExecCGI
    SetEnv GITWEB_CONFIG ${config}`,
  );
  const assertUnchanged = snapshot(projects);
  const named = (kind, ...command) =>
    git(...command)
      .split('\n')
      .map((name) => `${kind} ${name}`);

  return {
    pages: [
      'front page',
      'summary',
      ...named('commit', 'rev-list', '--all'),
      ...named('tag', 'for-each-ref', '--format=%(objectname)', 'refs/tags'),
      ...named('file', 'ls-files'),
    ],
    spare: (name) => name.startsWith('spare '),
    nameOf: namer(git),
    assertSound: assertUnchanged,
    // What an address with a hash shows never changes, so a new commit edits the summary alone.
    edit() {
      const added = commit(COMMITS + 1, 'NEWS');
      git('-C', join(projects, 'sample.git'), 'fetch', join(site.folder, 'work'), 'main:main');
      run('chown', ['-R', 'www-data:', projects]);
      return { changed: ['summary'], added: [`commit ${added}`, 'file NEWS'] };
    },
  };
}
