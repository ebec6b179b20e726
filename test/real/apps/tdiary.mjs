// tDiary as a CGI, with categories, comments, and the calendar and lists of its beginner's sidebar.
// True: the homepage and 64 days.
// Spare, once each: each category, each month that has an entry, and the later pages of the homepage. The same day
// over all years, a list that starts at any other day, and days or months without entries are junk.
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { APACHE, apache, DAY, load, madeUp, queryOf, range, requestsFor, run, save } from '../common.mjs';

export const needs = [...APACHE, 'tdiary-core'];
// 65 true pages, 6 categories, 15 months and 6 later pages.
export const mostRequests = requestsFor(92);

const SHIPPED = '/usr/share/tdiary';
const PER_PAGE = 10;

// Without a version, the first request is spent on migrating the data.
// The spam filter would look up referrers in the DNS, so its lists are empty.
const configuration = ({ origin }, data, title) => `@data_path = '${data}'
@tdiary_version = TDIARY_VERSION
@lang = 'en'
@style = 'Wiki'
@html_title = '${title}'
@author_name = 'Ada Example'
@latest_limit = ${PER_PAGE}
@show_nyear = true
@options['base_url'] = '${origin}/'
@options['apply_plugin'] = true
@options['sp.path'] = ['${SHIPPED}/misc/plugin']
@options['sp.selected'] = %w[calendar2 category recent_comment recent_list].map { "#{_1}.rb\\n" }.join
@options['spamfilter.resolv_check'] = false
@options['spamlookup.domain.list'] = @options['spamlookup.ip.list'] = ''
@header = '<%= navi %><h1><%= @conf.html_title %></h1><div class="main">'
@footer = '</div><div class="sidebar"><%= calendar2 %><%= calendar %>
  <h3>Recent entries</h3><%= recent_list %><h3>Recent comments</h3><%= recent_comment %></div>'
load_cgi_conf
`;

function record(fields, body) {
  const head = Object.entries({ ...fields, Visible: true }).map(([name, value]) => `${name}: ${value}\n`);
  return `${head.join('')}\n${body}\n.\n`;
}

/** Writes the files of each month, and has tDiary index the categories as its settings form does. */
function store(days, { root, data, origin }) {
  for (const month of new Set(days.map(({ date }) => date.slice(0, 6)))) {
    const own = days.filter(({ date }) => date.startsWith(month));
    const file = (type, records) =>
      save(join(data, month.slice(0, 4), `${month}.${type}`), `TDIARY2.01.00\n${records.join('')}`);
    const entry = ({ date, title, time, body }) =>
      record({ Date: date, Title: title, 'Last-Modified': time, Format: 'Wiki' }, body);
    const comments = ({ date, comments }) =>
      comments.map(({ name, time, body }) => record({ Date: date, Name: name, Mail: '', 'Last-Modified': time }, body));
    file('td2', own.map(entry));
    file('tdc', own.flatMap(comments));
  }
  rmSync(join(data, 'cache'), { recursive: true, force: true });
  const input = 'conf=category&saveconf=OK&category_initialize=1';
  const env = {
    ...process.env,
    REQUEST_METHOD: 'POST',
    CONTENT_TYPE: 'application/x-www-form-urlencoded',
    CONTENT_LENGTH: input.length,
    SERVER_NAME: 'localhost',
    SERVER_PORT: 80,
    SCRIPT_NAME: '/update.rb',
    HTTP_REFERER: `${origin}/update.rb`,
    LANG: 'C.UTF-8',
  };
  run('ruby', [join(SHIPPED, 'update.rb')], { cwd: root, env, input });
  run('chown', ['-R', 'www-data:', data]);
}

export default async function tdiary(site) {
  const { pick, words } = madeUp(71);
  const [root, data] = ['www', 'data'].map((name) => join(site.folder, name));
  const categories = range(6, (i) => words(1) + 'nrstlm'[i]);
  const text = () => range(pick([1, 1, 3]), () => `${words(pick([5, 25, 60]))}.`).join('\n\n');
  const section = () => `! [${pick(categories)}] ${words(3)}\n${text()}`;
  const comment = (time) => ({ name: words(1), time, body: `${words(pick([3, 12, 30]))}.` });
  const day = (time) => ({
    date: new Date(time * 1000).toISOString().slice(0, 10).replaceAll('-', ''),
    time,
    title: pick([true, true, false]) ? words(3) : '',
    body: range(pick([1, 1, 2, 3]), section).join('\n\n'),
    comments: range(pick([0, 0, 0, 1, 2, 5]), (i) => comment(time + (i + 1) * 3600)),
  });
  const days = range(64, (i) => day((Date.UTC(2023, 0, 3, 12) + (i * 7 + pick([0, 1, 3, 5])) * DAY) / 1000));

  save(join(root, 'tdiary.conf'), configuration(site, data, words(2)));
  for (const name of ['index.rb', 'theme', 'js']) symlinkSync(join(SHIPPED, name), join(root, name));
  const write = () => store(days, { root, data, origin: site.origin });
  write();
  await apache(
    site,
    root,
    `${load('cgi', 'auth_basic', 'authn_core', 'authn_file', 'authz_user')}
    DirectoryIndex index.rb
    AddHandler cgi-script .rb
    Options +ExecCGI +FollowSymLinks
    SetEnv LANG C.UTF-8
    <Location /update.rb>
      AuthType Basic
      AuthName tDiary
      AuthUserFile /dev/null
      Require valid-user
    </Location>`,
  );

  const laterPages = () =>
    days
      .toReversed()
      .filter((_, i) => i > 0 && i % PER_PAGE === 0)
      .map(({ date }) => `${date}-${PER_PAGE}`);
  return {
    pages: ['/', ...days.map(({ date }) => date)],
    spare: (name) =>
      categories.some((category) => name === `category ${category}`) ||
      days.some(({ date }) => date.slice(0, 6) === name) ||
      laterPages().includes(name),
    nameOf(url) {
      const { query, only } = queryOf(url);
      if (!['/', '/index.rb'].includes(url.pathname)) return undefined;
      if (only('date')) return query.date === `${days.at(-1).date}-${PER_PAGE}` ? '/' : (query.date ?? '/');
      return only('category') ? `category ${query.category}` : undefined;
    },
    edit() {
      const time = Math.floor(Date.now() / 1000);
      for (const each of [days[6], days[29]]) Object.assign(each, { time, body: `${each.body}\n\n${words(18)}.` });
      days[41].comments.push(comment(time));
      days.push({ ...day(days.at(-1).time + (2 * DAY) / 1000), time, comments: [] });
      write();
      return { changed: [6, 29, 41].map((i) => days[i].date), added: [days.at(-1).date] };
    },
  };
}
