// Shaarli with 72 public bookmarks and notes (and 4 private ones), stock but for its folders, and with thumbnails and the
// check for updates off. The labels are model-labelled.
// True: the homepage, and the permalink of each public bookmark or note.
// Spare, once each: the later pages of the homepage, each tag's list with its later pages, the tag cloud, the tag list,
// each day, week and month that has a bookmark, and the pages of the shipped manual (linked with rel=nofollow).
// Combinations of tags, sort orders, searches, empty days, the login form and the empty picture wall are junk.
import { join } from 'node:path';
import { APACHE, DAY, load, madeUp, privatePhp, queryOf, range, requestsFor, run, save } from '../common.mjs';

export const needs = [...APACHE, 'php-cli', 'shaarli'];
// 73 true pages, 42 days, weeks and months, 21 pages of the manual and 15 lists.
export const mostRequests = requestsFor(73 + 78);

const SHIPPED = '/usr/share/shaarli';
const PER_PAGE = 20;

// Writes the datastore with Shaarli's own classes, and prints the hash of each permalink.
const STORE = `require 'autoload.php';
require_once 'application/Utils.php';
require_once 'application/bookmark/LinkUtils.php';
require_once 'application/http/UrlUtils.php';
$all = new Shaarli\\Bookmark\\BookmarkArray();
foreach (json_decode(stream_get_contents(STDIN), true) as $id => $each) {
  $created = new DateTime($each['created']);
  $hash = link_small_hash($created, $id);
  $updated = isset($each['updated']) ? new DateTime($each['updated']) : null;
  $fields = ['id' => $id, 'shorturl' => $hash, 'url' => $each['url'] ?? "/shaare/$hash", 'thumbnail' => false];
  $all[$id] = (new Shaarli\\Bookmark\\Bookmark())->fromArray($fields + compact('created', 'updated') + $each);
  echo "$hash\\n";
}
$all->reorder();
file_put_contents($argv[1], '<?php /* ' . base64_encode(gzdeflate(serialize($all))) . ' */ ?>');`;

/** The names of the day, ISO week and month of a time, as Shaarli's parameters spell them. */
function spansOf(created) {
  const time = new Date(created);
  const thursday = new Date(+time + (3 - ((time.getUTCDay() + 6) % 7)) * DAY);
  const year = thursday.getUTCFullYear();
  const week = Math.floor((thursday - Date.UTC(year, 0, 1)) / (7 * DAY)) + 1;
  const day = created.slice(0, 10).replaceAll('-', '');
  return [`day ${day}`, `week ${year}${`${week}`.padStart(2, '0')}`, `month ${day.slice(0, 6)}`];
}

export default async function shaarli(site) {
  const { pick, words } = madeUp(223);
  const [root, data, cache] = ['www', 'data', 'cache'].map((name) => join(site.folder, name));
  // Debian's build has its folders written into the code.
  run('cp', ['-a', SHIPPED, root]);
  const moves = [
    [SHIPPED, root],
    ['/var/lib/shaarli/data', data],
    ['/var/cache/shaarli', cache],
  ];
  const files = ['index.php', 'init.php', 'autoload.php', 'application/config/ConfigManager.php'];
  run('sed', ['-i', ...moves.flatMap(([from, to]) => ['-e', `s|${from}|${to}|g`]), ...files], { cwd: root });
  run('mkdir', ['-p', data, ...['tmp', 'cache', 'pagecache'].map((name) => join(cache, name))]);
  const config = {
    credentials: { login: 'ada', salt: 'made-up', hash: 'no password matches' },
    general: { title: words(2), timezone: 'UTC', header_link: '/' },
    updates: { check_updates: false },
    thumbnails: { mode: 'none' },
    api: { enabled: false },
  };
  save(join(data, 'config.json.php'), `<?php /*\n${JSON.stringify(config)}\n*/ ?>`);

  const tags = range(9, (i) => words(1).toLowerCase() + 'nrstlmkpd'[i]);
  const text = (lengths) => range(pick([1, 1, 1, 3]), () => `${words(pick(lengths))}.`).join('\n\n');
  function bookmark(time, isNote) {
    return {
      created: new Date(time).toISOString(),
      title: `${isNote ? 'Note: ' : ''}${words(pick([2, 4, 8]))}`,
      url: isNote ? undefined : `https://${words(1).toLowerCase()}.example/${words(2).toLowerCase().replace(' ', '/')}`,
      description: isNote ? text([20, 60, 120]) : pick([true, true, true, false]) ? text([5, 15, 40]) : '',
      tags: [...new Set(range(pick([0, 1, 2, 2, 3]), () => pick([tags[0], tags[0], ...tags])))],
    };
  }
  let time = Date.UTC(2024, 1, 5, 8);
  const bookmarks = range(76, (i) => {
    time += i % 3 === 0 ? pick([1, 2, 4, 9]) * DAY : 300_000;
    return { ...bookmark(time, i % 5 === 2), private: i % 19 === 9 };
  });
  const { php, serve } = privatePhp(site);
  function write() {
    const hashes = php(['-r', STORE, join(data, 'datastore.php')], { cwd: root, input: JSON.stringify(bookmarks) });
    for (const [i, hash] of hashes.trim().split('\n').entries()) bookmarks[i].name = `shaare ${hash}`;
    run('chown', ['-R', 'www-data:', data]);
  }
  write();
  await serve(root, `${load('rewrite')}\n<Directory ${root}>\nInclude ${SHIPPED}/.htaccess\n</Directory>`);

  const shown = () => bookmarks.filter((each) => !each.private);
  return {
    pages: ['/', ...shown().map(({ name }) => name)],
    spare: (name) => name.startsWith('spare '),
    nameOf(url) {
      const { query, only } = queryOf(url);
      const path = url.pathname.replace(/^\/index\.php\/?/, '/');
      if (path.startsWith('/shaare/')) return only() ? `shaare ${path.slice(8)}` : undefined;
      if (path.startsWith('/doc/html/'))
        return only() && !/(search|404)\.html/.test(path) ? `spare ${path.replace(/index\.html$/, '')}` : undefined;
      if (path === '/tags/cloud' || path === '/tags/list') {
        return only('sort', 'searchtags') && !query.searchtags && (query.sort ?? 'usage') === 'usage'
          ? `spare ${path}`
          : undefined;
      }
      if (path === '/daily') {
        const [[span, date] = ['day', ''], ...more] = Object.entries(query);
        // Without a date it shows the latest one that has a bookmark.
        const spans = shown().flatMap(({ created }) => spansOf(created));
        const found = spans.findLast((each) => (date ? each === `${span} ${date}` : each.startsWith(`${span} `)));
        return found && more.length === 0 ? `spare ${found}` : undefined;
      }
      if (path !== '/' || !only('page', 'searchtags', 'searchterm') || query.searchterm) return undefined;
      const tag = query.searchtags?.trim();
      const count = shown().filter((each) => !tag || each.tags.includes(tag)).length;
      if (count === 0) return undefined;
      const page = Math.min(Math.max(Number(query.page) || 1, 1), Math.ceil(count / PER_PAGE));
      return tag ? `spare tag ${tag} ${page}` : page === 1 ? '/' : `spare page ${page}`;
    },
    edit() {
      const edited = [7, 30, 52].map((i) => bookmarks[i]);
      for (const each of edited)
        Object.assign(each, { updated: new Date().toISOString(), description: `${each.description}\n\n${words(18)}.` });
      bookmarks.push(bookmark(Date.now(), true));
      write();
      return { changed: edited.map(({ name }) => name), added: [bookmarks.at(-1).name] };
    },
  };
}
