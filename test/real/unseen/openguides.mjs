// OpenGuides, a town's directory of places by category and district. The labels are model-labelled.
// True: the homepage and 80 places, of which some have only an address and a telephone number.
// Spare, once each: the page and the index of each category and district, the full index, the recent changes, the page about
// the software, each contributor's page, and a place's history and older version.
// Maps, differences, searches and forms are junk.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { APACHE, apache, load, madeUp, queryOf, range, requestsFor, run, save } from '../common.mjs';

export const needs = [...APACHE, 'openguides', 'libdbd-sqlite3-perl'];
// 81 true pages, 14 categories and districts with two pages each, and 7 other lists.
export const mostRequests = requestsFor(81 + 35);

const WRITE = `use OpenGuides; use OpenGuides::Config; use OpenGuides::Test; use JSON;
  my $guide = OpenGuides->new(config => OpenGuides::Config->new(file => shift));
  OpenGuides::Test->write_data(guide => $guide, return_output => 1, %$_) for @{decode_json(join '', <STDIN>)};`;

export default async function openGuides(site) {
  const { pick, words } = madeUp(431);
  const [config, index] = ['wiki.conf', 'index'].map((name) => join(site.folder, name));
  const title = (length) => words(length).replace(/ ./g, (start) => start.toUpperCase());
  const settings = {
    dbname: join(site.folder, 'guide.db'),
    indexing_directory: index,
    script_url: `${site.origin}/`,
    static_url: `${site.origin}/static/`,
    site_name: `The guide to ${title(1)}`,
    send_moderation_notifications: 0,
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name} = ${value}\n`);
  save(config, `${readFileSync('/etc/openguides/default/wiki.conf', 'utf8')}\n${lines.join('')}`);
  run('mkdir', [index]);
  run('openguides-setup-db', [config]);
  function write(nodes) {
    run('perl', ['-e', WRITE, config], { input: JSON.stringify(nodes) });
    run('chown', ['-R', 'www-data:', site.folder]);
  }

  const [categories, districts, streets, people] = [8, 6, 12, 4].map((length) => range(length, () => title(2)));
  const place = (number) => ({
    node: title(3),
    content: pick([' ', `${words(8)}.`, `${words(40)}.`, `${words(60)}.\n\n${words(50)}.`]),
    categories: [...new Set([pick(categories), pick(categories)])].join('\r\n'),
    locales: pick(districts),
    address: `${1 + ((number * 7) % 90)} ${pick(streets)} Street`,
    phone: `01632 960${100 + number}`,
    hours_text: pick(['', '9am to 5pm', 'noon to 11pm']),
    os_x: 530_000 + number * 37,
    os_y: 180_000 + ((number * 211) % 3000),
    username: pick(people),
  });
  const revise = (node) => Object.assign(node, { content: `${node.content}\n\n${words(18)}.`, comment: words(3) });
  const places = range(80, place);
  const browse = `[${site.origin}/wiki.cgi?action=index All places]`;
  write([{ node: 'Home', content: `${words(40)}.\n\n${browse}`, username: people[0] }, ...places]);
  write(places.filter((_, i) => i % 8 === 0).map(revise));
  await apache(
    site,
    '/usr/lib/cgi-bin/openguides',
    `${load('cgi', 'alias')}
    Alias /static /usr/share/openguides/static
    DirectoryIndex wiki.cgi
    AddHandler cgi-script .cgi
    Options +ExecCGI
    SetEnv OPENGUIDES_CONFIG_FILE ${config}`,
  );

  const groups = [...categories.map((name) => `Category ${name}`), ...districts.map((name) => `Locale ${name}`)];
  return {
    pages: ['Home', ...places.map(({ node }) => node)],
    spare: (name) => groups.includes(name) || name.startsWith('/'),
    nameOf(url) {
      if (!['/', '/wiki.cgi'].includes(url.pathname)) return undefined;
      const { query, only } = queryOf(url);
      const bare = url.search.includes('=') ? undefined : decodeURIComponent(url.search.slice(1));
      const node = (bare || query.id || query.keywords || 'Home').replaceAll('_', ' ');
      const action = node === 'RecentChanges' ? 'rc' : (query.action ?? 'display');
      if (action === 'userstats' && only('action', 'username')) return `/user ${query.username}`;
      if (bare === undefined && !only('id', 'keywords', 'action', 'version', 'cat', 'loc', 'index_type', 'index_value'))
        return undefined;
      if (action === 'index') {
        const chosen = [query.cat, query.loc, query.index_value].filter(Boolean);
        return chosen.length > 1 ? undefined : `/index ${chosen.join().replaceAll('_', ' ').toLowerCase()}`;
      }
      if (['rc', 'about'].includes(action)) return `/${action}`;
      if (action === 'list_all_versions') return `/history ${node}`;
      if (action !== 'display') return undefined;
      const isOld = query.version === '1' && places.some((each) => each.node === node && each.comment);
      return isOld ? `/old ${node}` : node;
    },
    edit() {
      const [changed, added] = [[places[13], places[46]].map(revise), [place(80)]];
      write([...changed, ...added]);
      return { changed: changed.map(({ node }) => node), added: added.map(({ node }) => node) };
    },
  };
}
