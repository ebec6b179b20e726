// MediaWiki as its installer leaves it, open to editing, with old revisions, redirects, red links and special pages.
// True: the main page, 40 articles, and the talk and user pages that were written.
// Spare, once each: categories, and special pages without parameters. Other special pages, old revisions, histories,
// diffs and the addresses of redirects are junk.
import { join } from 'node:path';
import { APACHE, DAY, madeUp, privatePhp, queryOf, range, requestsFor, run, save } from '../common.mjs';

export const needs = [...APACHE, 'mediawiki', 'php8.2-sqlite3', 'php8.2-intl'];
export const mostRequests = requestsFor(56);

const ROOT = '/usr/share/mediawiki';

const revision = ({ time, user, text }) =>
  `<revision><timestamp>${new Date(time).toISOString().slice(0, 19)}Z</timestamp>
  <contributor><username>${user}</username></contributor><text>${text}</text></revision>`;

const page = ([title, revisions]) => `<page><title>${title}</title>${revisions.map(revision).join('')}</page>`;

/** Pairs of a title and its revisions, as Special:Export writes them. */
const dump = (pages) =>
  `<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  ${pages.map(page).join('')}
  </mediawiki>`;

export default async function mediawiki(site) {
  const { pick, words } = madeUp(41);
  const [articles, categories, users] = [range(40, () => words(3)), range(5, () => words(2)), range(4, () => words(2))];
  const redirects = range(5, () => words(2));
  let time = Date.UTC(2021, 0, 1);
  const revised = (text) => {
    time += 5 * DAY;
    return { time, user: pick(users), text };
  };
  const link = () => `[[${pick([...articles, ...redirects, words(2)])}]]`;
  const section = () => `== ${words(2)} ==\n${words(pick([15, 50, 90]))} ${link()}. ${words(12)} ${link()}.\n`;
  const texts = new Map();
  const grow = (title, more = section()) => revised(texts.set(title, (texts.get(title) ?? '') + more).get(title));

  const written = [
    ...articles.map((title, i) => {
      const talk = i % 7 === 0 ? ` See [[Talk:${title}|the discussion]] and [[User:${users[i % 4]}]].` : '';
      const lead = grow(title, `'''${title}''' ${words(pick([6, 30]))}.${talk}[[Category:${categories[i % 5]}]]\n`);
      return [title, [lead, ...range(pick([0, 1, 2, 4]), () => grow(title))]];
    }),
    ...articles.filter((_, i) => i % 7 === 0).map((title) => [`Talk:${title}`, [grow(`Talk:${title}`)]]),
    ...users.map((user) => [`User:${user}`, [revised(`${words(20)}.`)]]),
  ];
  const portal = `${words(40)}.\n${categories.map((name) => `* [[:Category:${name}]]\n`).join('')}${section()}`;

  const config = join(site.folder, 'LocalSettings.php');
  const { php, serve } = privatePhp(site);
  const env = () => ({ ...process.env, MW_CONFIG_FILE: config });
  const maintain = (script, args = [], input = '') =>
    php([`${ROOT}/maintenance/${script}.php`, ...args], { env: env(), input });
  const settings = { dbtype: 'sqlite', dbpath: join(site.folder, 'data'), confpath: site.folder, server: site.origin };
  const flags = Object.entries({ ...settings, scriptpath: '', pass: 'Made-up-12345' }).map(
    (pair) => `--${pair.join('=')}`,
  );
  maintain('install', [...flags, 'Handbook', 'Admin']);
  run('tee', ['-a', config], { input: `$wgCacheDirectory = '${site.folder}/cache';\n$wgEnableEmail = false;\n` });
  function add(pages) {
    save(join(site.folder, 'dump.xml'), dump(pages));
    maintain('importDump', ['--quiet', '--username-prefix=old', join(site.folder, 'dump.xml')]);
  }
  const edit = (title, text) => maintain('edit', ['--user=Admin', title], text);
  function settle() {
    maintain('runJobs');
    run('chown', ['-R', 'www-data:', site.folder]);
  }
  add([
    ...written,
    ...categories.map((name) => [`Category:${name}`, [revised(`${words(12)}.`)]]),
    ...redirects.map((title, i) => [title, [revised(`#REDIRECT [[${articles[i * 3]}]]`)]]),
  ]);
  edit('Main Page', portal);
  settle();
  await serve(ROOT, `SetEnv MW_CONFIG_FILE ${config}`);

  return {
    pages: ['Main Page', ...written.map(([title]) => title)],
    spare: (name) => /^Special:[^/]*$/.test(name) || categories.includes(name.replace(/^Category:/, '')),
    nameOf(url) {
      const { query, only } = queryOf(url);
      const path = url.pathname.match(/^\/(?:index\.php\/?(.*))?$/);
      if (!path || !only('title')) return undefined;
      return (query.title ?? decodeURIComponent(path[1] ?? '')).replaceAll('_', ' ') || 'Main Page';
    },
    edit() {
      const [changed, added] = [[articles[4], articles[18], `Talk:${articles[7]}`], words(3)];
      for (const title of changed) edit(title, grow(title, `\n${words(20)}.`).text);
      edit(added, `${words(40)}.[[Category:${categories[0]}]]`);
      settle();
      return { changed, added: [added] };
    },
  };
}
