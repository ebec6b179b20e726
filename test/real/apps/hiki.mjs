// Hiki 1.0.0 as a CGI, with the sample settings, the stock theme and only the stock plugins. A copy of it is patched
// in one place, as Ruby 3 has dropped Proc.new without a block. The labels are model-labelled.
// True: the front page and 56 wiki pages, some with keywords, titles of their own, signed remarks and two versions.
// Spare, once each: the shipped TextFormattingRules, InterWikiName and SideMenu. Everything under ?c= is marked noindex and
// is junk: the index, the recent changes, the keywords' lists, diffs, searches and forms.
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { APACHE, apache, DAY, load, madeUp, queryOf, range, requestsFor, run, save } from '../common.mjs';

export const needs = [...APACHE, 'hiki'];
// 57 true pages, and the 2 shipped pages that are linked.
export const mostRequests = requestsFor(57 + 2);

const SHIPPED = '/usr/share/hiki';
const STOCK = ['TextFormattingRules', 'InterWikiName', 'SideMenu'];

// Saves pages through Hiki's own storage. Its way of keeping the previous version fails on Ruby 3, so that is done here.
const STORE = `require 'json'
require 'hiki/config'
conf = Hiki::Config.new
db = conf.database
db.open_db do
  JSON.parse(STDIN.read).each do |page|
    name = page['name']
    FileUtils.cp(db.send(:textdir, name), db.send(:backupdir, name)) if db.exist?(name)
    db.store(name, page['text'], db.md5hex(name), false)
    db.set_attribute(name, [[:title, page['title'] || name], [:keyword, page['keywords'] || []]])
    db.set_references(name, page['text'].scan(/\\[\\[(?:.*?\\|)?(.*?)\\]\\]/).flatten.uniq)
    db.set_last_update(name, Time.at(page['time'] / 1000))
  end
end`;

export default async function hiki(site) {
  const { pick, words } = madeUp(229);
  const [root, data] = ['www', 'data'].map((name) => join(site.folder, name));
  const sample = readFileSync('/usr/share/doc/hiki/examples/hikiconf.rb.sample.en', 'latin1');
  const settings = `@data_path = '${data}'\n@site_name = '${words(2)}'\n@author_name = 'Ada Example'\n@charset = 'UTF-8'\n@xmlrpc_enabled = false\n`;
  save(join(root, 'hikiconf.rb'), `${sample}\n${settings}@password = 'no password matches'\n`);
  const program = join(site.folder, 'hiki');
  run('cp', ['-a', SHIPPED, program]);
  run('sed', [
    '-i',
    's/block = Proc.new )/given = nil, \\&block )\\n      block ||= given/',
    join(program, 'hiki/plugin.rb'),
  ]);
  for (const name of ['hiki.cgi', 'theme']) symlinkSync(join(program, name), join(root, name));
  run('mkdir', ['-p', ...['text', 'backup', 'cache'].map((name) => join(data, name))]);
  function store(pages) {
    run('ruby', ['-I', SHIPPED, '-I', `${SHIPPED}/hiki`, '-E', 'utf-8', '-e', STORE], {
      cwd: root,
      input: JSON.stringify(pages),
    });
    run('rm', ['-rf', join(data, 'cache/parser')]);
    run('chown', ['-R', 'www-data:', data]);
  }

  const keywords = range(6, (i) => words(1).toLowerCase() + 'nrstlm'[i]);
  const names = range(56, (i) => (i % 4 === 1 ? words(3) : `${words(1)}n${words(1)}${'rstlm'[i % 5]}`));
  const list = (items) => items.map((item) => `* ${item}`).join('\n');
  const block = () =>
    pick([
      () => `${words(pick([6, 25, 70]))}.`,
      () => `${words(30)} [[${pick(names)}]]. ${words(12)}.`,
      () => `! ${words(2)}\n${words(45)}.`,
      () => list(range(4, () => words(5))),
      () => range(3, () => `||${words(1)}||${words(3)}`).join('\n'),
      () => `!! Comments\n${list(range(pick([1, 4]), () => `${words(pick([4, 15]))}. - ${words(1)}`))}`,
    ])();
  const start = Date.UTC(2024, 0, 8, 9);
  const pages = names.map((name, i) => ({
    name,
    time: start + i * 4.1 * DAY,
    title: i % 7 === 3 ? words(4) : name,
    keywords: [...new Set(range(pick([0, 1, 1, 2]), () => pick(keywords)))],
    text: [
      `${words(pick([8, 20, 50]))}.`,
      ...range(pick([0, 1, 3, 8]), block),
      ...(i < 5 ? [list(names.filter((_, n) => n >= 5 && n < 50 && n % 5 === i).map((each) => `[[${each}]]`))] : []),
      ...(i % 13 === 5 ? [`${words(6)} [[${words(2)} wanted]].`] : []),
    ].join('\n\n'),
  }));
  const front = `${words(40)}.\n\n${list([...names.slice(0, 5).map((name) => `[[${name}]]`), 'TextFormattingRules'])}`;
  const stock = STOCK.map((name) => ({
    name,
    time: start,
    text: readFileSync(join(SHIPPED, 'misc/text/default.en', name), 'utf8'),
  }));
  const revise = (page, text, time) => Object.assign(page, { time, text: `${page.text}\n\n${text}` });
  store([...stock, { name: 'FrontPage', time: start, text: front }, ...pages]);
  store(pages.filter((_, i) => i % 3 === 0).map((page) => revise(page, block(), page.time + 30 * DAY)));
  await apache(
    site,
    root,
    `${load('cgi')}
    DirectoryIndex hiki.cgi
    AddHandler cgi-script .cgi
    Options +ExecCGI +FollowSymLinks
    SetEnv LANG C.UTF-8
    <Files hikiconf.rb>
      Require all denied
    </Files>`,
  );

  return {
    pages: ['FrontPage', ...names],
    spare: (name) => STOCK.includes(name),
    nameOf(url) {
      if (!['/', '/hiki.cgi'].includes(url.pathname)) return undefined;
      if (!url.search.includes('=')) return decodeURIComponent(url.search.slice(1).replaceAll('+', ' ')) || 'FrontPage';
      const { query, only } = queryOf(url);
      return only('c', 'p') && (query.c ?? 'view') === 'view' ? (query.p ?? 'FrontPage') : undefined;
    },
    edit() {
      const edited = [10, 25, 43].map((i, n) =>
        revise(pages[i], `${words(18)}.${n ? '' : ' [[FreshPage]]'}`, Date.now()),
      );
      store([...edited, { name: 'FreshPage', time: Date.now(), text: `${words(50)}.` }]);
      return { changed: edited.map(({ name }) => name), added: ['FreshPage'] };
    },
  };
}
