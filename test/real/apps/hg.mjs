// Mercurial's hgweb (hg serve) over one repository of 22 changesets with a branch, a merge, tags and a bookmark. Stock
// "paper" theme, but for its robots tag, which now lets robots follow links. The labels are model-labelled.
// True: the front page (the log from the tip), each changeset, and each file as it is at the tip.
// Spare, once each: old versions of files, each state of a folder, a file's history, the lists of tags, branches and
// bookmarks, the log of a branch, tag or bookmark, and the help pages. Logs from other changesets or of another length,
// graphs, diffs, comparisons, annotations, raw copies, searches, and a file again under another changeset are junk.
import { appendFileSync, cpSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DAY, madeUp, queryOf, range, requestsFor, run, save, start } from '../common.mjs';

export const needs = ['mercurial'];
// 47 true pages, 96 help pages, 25 folders, 24 histories, 7 old versions and 7 lists.
export const mostRequests = requestsFor(47 + 159);

const TEMPLATES = '/usr/lib/python3/dist-packages/mercurial/templates';
const filesIn = (folder, count) => range(count, (i) => `${folder}/part${i}.txt`);
const FILES = [
  'README',
  'INSTALL',
  ...filesIn('src', 8),
  ...filesIn('src/net', 4),
  ...filesIn('doc', 5),
  ...filesIn('test', 4),
];

export default async function hgweb({ folder, port }) {
  const { pick, words } = madeUp(211);
  const [work, templates, config] = ['engine', 'templates', 'hgrc'].map((name) => join(folder, name));
  const env = { ...process.env, HGRCPATH: config, HGPLAIN: '1' };
  const hg = (...args) => run('hg', args, { cwd: work, env }).trim();
  cpSync(TEMPLATES, templates, { recursive: true });
  const header = join(templates, 'paper/header.tmpl');
  save(header, readFileSync(header, 'utf8').replace('index, nofollow', 'index, follow'));
  save(config, `[web]\nname = engine\ndescription = ${words(6)}\ncontact = Ada Example\ntemplates = ${templates}\n`);
  mkdirSync(work);
  hg('init');

  const authors = ['Ada Example <ada@example.com>', 'Bo Sample <bo@example.com>'];
  const by = (time) => ['--user', pick(authors), '--date', `${Math.floor(time / 1000)} 0`];
  function commit(time, ...touched) {
    for (const file of touched) {
      mkdirSync(dirname(join(work, file)), { recursive: true });
      appendFileSync(join(work, file), range(pick([1, 4, 15, 40]), () => `${words(9)}\n`).join(''));
    }
    hg('commit', '--addremove', ...by(time), '--message', `${words(pick([2, 5]))}\n\n${words(pick([0, 0, 25]))}`);
  }
  const unwritten = [...FILES];
  for (let n = 0; n < 22; n++) {
    const time = Date.UTC(2024, 0, 2) + n * 5 * DAY;
    if (n === 10) hg('branch', 'stable');
    if (n === 12) hg('update', 'default');
    if (n === 15) hg('merge', 'stable');
    if (n === 7 || n === 17) hg('tag', ...by(time), `v${n === 7 ? 1 : 2}.0`);
    else if (n === 15) commit(time);
    else commit(time, ...unwritten.splice(0, n === 0 ? 5 : 1), ...(n % 3 === 0 && n > 0 ? [FILES[n / 3]] : []));
  }
  hg('bookmark', '--inactive', '--rev', '19', 'review');
  const serve = ['hg', 'serve', '--repository', work, '--address', '127.0.0.1', '--port', `${port}`];
  await start('env', [`HGRCPATH=${config}`, ...serve], { port, host: '127.0.0.1' });

  /** Each changeset with its names, and the id of each of its files' versions. */
  function read() {
    const script = `import json, sys
from mercurial import hg, ui
repo = hg.repository(ui.ui.load(), b'.')
print(json.dumps([{
  'node': c.hex().decode(),
  'labels': [n.decode() for n in c.tags() + c.bookmarks() + [c.branch()] * (repo.branchtip(c.branch()) == c.node())],
  'files': {f.decode(): c.filenode(f).hex() for f in c},
} for c in map(repo.__getitem__, repo)]))`;
    return JSON.parse(run('/usr/bin/python3', ['-c', script], { cwd: work, env }));
  }
  let changesets = read();
  const find = (id) =>
    (/^\d{1,3}$/.test(id) && changesets[id]) ||
    changesets.find(({ node, labels }) => labels.includes(id) || node.startsWith(id));

  return {
    pages: [
      'front page',
      ...changesets.map(({ node }) => `changeset ${node}`),
      ...Object.keys(changesets.at(-1).files).map((path) => `file ${path}`),
    ],
    spare: (name) => name.startsWith('spare '),
    nameOf(url) {
      const [{ pathname }, { query, only }] = [url, queryOf(url)];
      if (!only('revcount')) return undefined;
      const [view = 'shortlog', id = 'tip', ...rest] = pathname.split('/').filter(Boolean).map(decodeURIComponent);
      if (view === 'help')
        return `spare help ${id === 'tip' && !pathname.includes('tip') ? '' : [id, ...rest].join('/')}`;
      if (['tags', 'branches', 'bookmarks'].includes(view)) return `spare ${view}`;
      const [changeset, tip, path] = [
        find(view === 'file' ? id.split(':').at(-1) : id),
        changesets.at(-1),
        rest.join('/'),
      ];
      if (!changeset) return undefined;
      if (view === 'rev') return `changeset ${changeset.node}`;
      if (view === 'log' && path) return changeset.files[path] && `spare history ${path}`;
      if (view === 'shortlog' || view === 'log') {
        if ((query.revcount ?? (view === 'log' ? 10 : 60)) < changesets.length) return undefined;
        if (changeset === tip) return 'front page';
        return changeset.labels.length > 0 ? `spare log ${changeset.node}` : undefined;
      }
      if (view !== 'file') return undefined;
      const version = changeset.files[path];
      if (version) return version === tip.files[path] ? `file ${path}` : `spare version ${path} ${version}`;
      const inside = Object.keys(changeset.files).filter((file) => !path || file.startsWith(`${path}/`));
      const shown = new Set(inside.map((file) => file.slice(path ? path.length + 1 : 0).split('/')[0]));
      return shown.size > 0 ? `spare folder /${path} ${[...shown].sort()}` : undefined;
    },
    // The files change at /file/tip/ and /file/default/. An address with a hash becomes that of an old version.
    edit() {
      const edited = ['README', 'src/part3.txt', 'doc/part1.txt'];
      commit(Date.now(), ...edited, 'NEWS');
      changesets = read();
      return {
        changed: ['front page', ...edited.map((path) => `file ${path}`)],
        added: [`changeset ${changesets.at(-1).node}`, 'file NEWS'],
      };
    },
  };
}
