// Redmine with its default data and its own robots.txt: two public projects with issues, a wiki, news and a forum.
// True: the homepage, each project, 50 issues, and each wiki page, news item and forum topic.
// Spare, once each: users, versions, forums, old versions and histories of wiki pages, and each list with its
// later pages. Sort orders, filters, diffs, PDF copies, calendars and charts are junk.
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, madeUp, queryOf, range, requestsFor, run, save, start } from '../common.mjs';

export const needs = ['redmine-sqlite', 'redmine', 'puma'];
export const mostRequests = requestsFor(137);

const ROOT = '/usr/share/redmine';
// As Debian's installation leaves it: migrated, with trackers, statuses and roles.
const DATABASE = '/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default';
const PROJECTS = ['garden', 'workshop'];
const LISTS = 'issues news time_entries boards documents files roadmap wiki/index wiki/date_index'.replaceAll(' ', '|');
const SPARE = new RegExp(
  `^(/projects/\\w+)?/(${LISTS}|projects|(users|versions|boards)/\\d+|wiki/[^/.]+/(history|\\d+))( page \\d+)?$`,
);

/** Saves records of the kinds below, and prints the path of each. */
const WRITE = `ActionMailer::Base.perform_deliveries = false
  Setting.notified_events = []
  JSON.parse(STDIN.read, object_class: OpenStruct).each do |row|
    User.current = user = User.find_by(login: row.user || 'admin')
    project = Project.find_by(identifier: row.project)
    at = row.time ? Time.at(row.time / 1000) : Time.now
    path = case row.kind
    when 'user'
      User.create!(login: row.login, firstname: row.title, lastname: row.text, mail: "#{row.login}@example.com")
      next
    when 'project'
      project = Project.create!(name: row.title, identifier: row.project, description: row.text, is_public: true)
      User.active.each { Member.create!(project: project, user: _1, roles: [Role.givable.first]) }
      project.boards.create!(name: 'Help', description: 'Questions and answers')
      %w[1.0 2.0].each { project.versions.create!(name: _1) }
      "/projects/#{row.project}"
    when 'issue'
      issue = Issue.create!(project: project, tracker: Tracker.sorted[row.number % 3], author: user, subject: row.title,
        description: row.text, fixed_version: project.versions[row.number % 2], start_date: at.to_date)
      issue.update_columns(created_on: at, updated_on: at)
      "/issues/#{issue.id}"
    when 'note'
      issue = Issue.find(row.number)
      issue.init_journal(user, row.text).created_on = at
      issue.status = IssueStatus.find_by(is_closed: true) if row.closes
      issue.save!
      issue.update_columns(updated_on: at)
      "/issues/#{issue.id}"
    when 'wiki'
      page = project.wiki.find_or_new_page(row.title)
      content = page.content || WikiContent.new(page: page)
      content.attributes = { text: row.text, author: user, updated_on: at }
      page.save_with_content(content) or raise 'The wiki page was not saved'
      "/projects/#{row.project}/wiki/#{page.title}"
    when 'news'
      "/news/#{project.news.create!(title: row.title, description: row.text, author: user, created_on: at).id}"
    when 'topic'
      board = project.boards.first
      fields = { board: board, author: user, created_on: at, updated_on: at }
      topic = Message.create!(subject: row.title, content: row.text, **fields)
      row.replies.each { Message.create!(parent: topic, subject: "RE: #{row.title}", content: _1, **fields) }
      "/boards/#{board.id}/topics/#{topic.id}"
    end
    puts path
  end`;

function instance({ folder, port }) {
  for (const name of ['log', 'tmp', 'files', 'public']) mkdirSync(join(folder, name));
  copyFileSync(DATABASE, join(folder, 'redmine.db'));
  save(
    join(folder, 'config/database.yml'),
    `production:\n  adapter: sqlite3\n  database: ${folder}/redmine.db\n  timeout: 20000\n`,
  );
  save(join(folder, 'config/secret_key.txt'), 'made-up'.repeat(8));
  save(join(folder, 'Gemfile'), `eval_gemfile '${ROOT}/Gemfile'\ngem 'puma'\n`);
  // Debian looks for an instance's folder in ROOT/instances.
  const settings = [
    `REDMINE_INSTANCE=../../../..${folder}`,
    `BUNDLE_GEMFILE=${folder}/Gemfile`,
    'RAILS_ENV=production',
    // Under libfaketime, Ruby's threads spin in place of waiting unless its monotonic clock is shifted too.
    'DONT_FAKE_MONOTONIC=0',
  ];
  const bundle = (...args) => ['-C', ROOT, ...settings, 'bundle', ...args];
  run('env', bundle('install', '--local', '--quiet'));
  const ruby = (code, input) => run('env', bundle('exec', 'ruby', '-r./config/environment', '-e', code), { input });
  return {
    write: (rows) =>
      ruby(WRITE, JSON.stringify(rows))
        .split('\n')
        .filter((line) => line.startsWith('/')),
    serve: () =>
      start('env', bundle('exec', 'puma', '--bind', `tcp://127.0.0.1:${port}`, '--threads', '1:1'), {
        port,
        host: '127.0.0.1',
      }),
  };
}

export default async function redmine(site) {
  const { pick, words } = madeUp(59);
  const { write, serve } = instance(site);
  const logins = ['ann', 'bob', 'cyd', 'dov'];
  const text = () => range(pick([1, 1, 3]), () => `${words(pick([6, 25, 50]))}.`).join('\n\n');
  const row = (kind, more) => ({
    kind,
    project: pick(PROJECTS),
    user: pick(logins),
    title: words(4),
    text: text(),
    ...more,
  });
  const wiki = (project) => {
    const titles = range(5, () => words(2));
    const pages = [...titles, titles[0], titles[1]].map((title) => row('wiki', { project, title }));
    const links = [...titles, words(2)].map((title) => `* [[${title}]]`).join('\n');
    return [row('wiki', { project, title: 'Wiki', text: `${text()}\n\n${links}` }), ...pages];
  };
  const rows = [
    ...logins.map((login) => ({ kind: 'user', login, title: words(1), text: words(1) })),
    ...PROJECTS.map((project) => row('project', { project, title: words(2) })),
    ...range(50, (number) => row('issue', { number })),
    ...range(40, (i) => row('note', { number: 1 + ((i * i) % 50), closes: i % 8 === 0 })),
    ...PROJECTS.flatMap(wiki),
    ...range(6, () => row('news')),
    ...range(8, () => row('topic', { replies: range(pick([0, 1, 3]), text) })),
  ];
  const paths = write(rows.map((each, i) => ({ ...each, time: Date.UTC(2023, 0, 2) + i * 3 * DAY })));
  await serve();

  return {
    pages: ['/', ...new Set(paths)],
    spare: (name) => SPARE.test(name),
    nameOf(url) {
      const { query, only } = queryOf(url);
      // `r` names a reply of a topic, and `tab` a part of an issue's history: the page is the same.
      if (!only('page', 'r', 'tab')) return undefined;
      return url.pathname.replace(/\/wiki$/, '/wiki/Wiki') + (query.page > 1 ? ` page ${query.page}` : '');
    },
    edit() {
      const { project, title } = rows.findLast(({ kind }) => kind === 'wiki');
      const edits = [row('note', { number: 7 }), row('note', { number: 23 }), row('wiki', { project, title })];
      const [a, b, c, added] = write([...edits, row('issue', { number: 0 })]);
      return { changed: [a, b, c], added: [added] };
    },
  };
}
