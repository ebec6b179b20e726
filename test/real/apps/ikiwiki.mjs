// A static blog by ikiwiki, from its bundled example, in git, with comments and a small wiki beside it.
// True: the homepage, 56 posts and 10 wiki pages.
// Spare: each tag, each year, each month that has a post, and the lists of posts, tags, years, comments and recent
// changes, and the sidebar as a page. The calendar sheet of a month without posts is junk.
import { appendFileSync, cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { APACHE, apache, DAY, madeUp, range, requestsFor, run, save } from '../common.mjs';

export const needs = [...APACHE, 'ikiwiki', 'libtimedate-perl', 'git'];
// 67 true pages, 12 tags, 2 years, 19 months, 5 lists and the sidebar.
export const mostRequests = requestsFor(106);

const EXAMPLE = '/usr/share/ikiwiki/examples/blog';
const LIST = /^\/(tags\/[^/]+|archives\/\d{4}|posts|tags|archives|comments|recentchanges|sidebar)\/$/;
const START = Date.UTC(2023, 0, 4, 9);

export default async function ikiwiki(site) {
  const { pick, words } = madeUp(67);
  const [source, root, setup, config] = ['source', 'www', 'blog.setup', 'gitconfig'].map((name) =>
    join(site.folder, name),
  );
  // The repository comes to belong to Apache's user.
  save(config, '[safe]\ndirectory = *\n[user]\nname = Ada Example\nemail = ada@example.com\n');
  const env = { ...process.env, GIT_CONFIG_GLOBAL: config, GIT_CONFIG_NOSYSTEM: '1', TZ: 'UTC' };
  const here = (command, ...args) => run(command, args, { cwd: source, env });
  const slug = (title) => title.toLowerCase().replaceAll(' ', '_');
  const text = () => range(pick([1, 1, 3, 6]), () => `${words(pick([6, 30, 70]))}.`).join('\n\n');
  const dateOf = (day) => new Date(START + day * DAY).toISOString();
  const fileOf = (page) => join(source, `${page.slice(0, -1)}.mdwn`);
  const tags = range(12, () => slug(words(2)));
  const months = new Set();

  function commit(date) {
    env.GIT_AUTHOR_DATE = env.GIT_COMMITTER_DATE = date;
    here('git', 'add', '.');
    here('git', 'commit', '--message', words(5));
  }
  function write(page, title, body) {
    save(fileOf(page), `[[!meta title="${title}"]]\n\n${body}\n`);
    return page;
  }
  function post(date) {
    const title = words(pick([2, 4, 6]));
    const tagged = range(pick([1, 2, 3]), () => pick(tags)).join(' ');
    const page = write(`/posts/${slug(title)}/`, title, `${text()}\n\n[[!tag ${tagged}]]`);
    months.add(`/archives/${date.slice(0, 7).replace('-', '/')}/`);
    commit(date);
    return page;
  }
  function comment(page, number, date) {
    const fields = `format=mdwn claimedauthor="${words(1)}" subject="${words(3)}" date="${date}"`;
    save(join(source, page, `comment_${number}._comment`), `[[!comment ${fields} content="""\n${words(20)}.\n"""]]\n`);
    commit(date);
  }

  cpSync(EXAMPLE, source, { recursive: true });
  rmSync(join(source, 'posts'), { recursive: true });
  save(join(source, '.gitignore'), '/.ikiwiki\n/recentchanges\n');
  appendFileSync(join(source, 'sidebar.mdwn'), '\n[[About]], [[Notes]], [[All posts|posts]], [[RecentChanges]]\n');
  here('git', 'init', '--initial-branch=master');
  const titles = range(8, () => words(2));
  const links = [...titles, words(2)].map((title) => `* [[${title}|${slug(title)}]]`).join('\n');
  const wiki = [
    write('/about/', 'About', text()),
    write('/notes/', 'Notes', `${words(20)}.\n\n${links}`),
    ...titles.map((title) => write(`/notes/${slug(title)}/`, title, text())),
  ];
  commit(dateOf(-1));
  // The author is silent for four months in the middle.
  const posts = range(56, (i) => {
    const day = i * 10 + (i < 30 ? 0 : 135);
    const page = post(dateOf(day));
    if (i % 7 === 3) range(pick([1, 2, 4]), (n) => comment(page, n + 1, dateOf(day + n + 1)));
    return page;
  });

  const settings = {
    wikiname: words(2),
    srcdir: source,
    destdir: root,
    url: site.origin,
    rcs: 'git',
    add_plugins: ['goodstuff', 'comments', 'calendar', 'sidebar', 'trail'],
    rss: 1,
    atom: 1,
    comments_pagespec: 'posts/* and !*/Discussion',
    archive_pagespec: 'page(posts/*) and !*/Discussion',
    global_sidebars: 0,
    discussion: 0,
    tagbase: 'tags',
    timezone: 'UTC',
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`);
  save(setup, `# IkiWiki::Setup::Yaml - YAML formatted setup file\n${lines.join('')}`);
  here('ikiwiki', '--setup', setup, '--gettime');
  here('ikiwiki-calendar', setup, '2023', '2024');
  await apache(site, root);

  return {
    pages: ['/', ...posts, ...wiki],
    spare: (name) => LIST.test(name) || months.has(name),
    nameOf: ({ pathname, search }) => (search ? undefined : pathname.replace(/\/index\.html$/, '/')),
    edit() {
      const now = new Date().toISOString();
      for (const page of [posts[5], wiki[4]]) appendFileSync(fileOf(page), `\n${words(18)}.\n`);
      comment(posts[27], 1, now);
      const added = post(now);
      here('ikiwiki', '--setup', setup, '--refresh');
      return { changed: [posts[5], wiki[4], posts[27]], added: [added] };
    },
  };
}
