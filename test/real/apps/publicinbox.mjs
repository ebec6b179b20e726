// public-inbox's web interface over one mailing list of 64 threads, stock but for listing its inboxes on the front page.
// The labels are model-labelled.
// True: the list's own page, and each thread once. The flat (/T/) and the nested (/t/) view under any of a thread's
// messages are the same page, and so is the permalink of a message that has no reply.
// Spare, once each: the permalink of each message of a longer thread (BEHAVIOUR.md calls one post of a thread a view, but
// it is the address that people give out), the front page with its one link, the later pages of the list, new.html with its
// later pages (which nothing links to), and the help, color and mirror pages. Searches, raw copies, and lists from any other time are junk.
import { join } from 'node:path';
import { DAY, madeUp, queryOf, range, requestsFor, run, save, start } from '../common.mjs';

export const needs = ['public-inbox', 'git', 'libplack-perl', 'libdbd-sqlite3-perl', 'libsearch-xapian-perl'];
// 65 true pages, 216 messages and 5 other pages.
export const mostRequests = requestsFor(65 + 221);

const ADDRESS = 'dev@lists.example.org';

export default async function publicInbox({ folder, port, origin }) {
  const { pick, words } = madeUp(233);
  const [inbox, config] = ['dev.git', 'config'].map((name) => join(folder, name));
  const env = { ...process.env, HOME: folder, PI_CONFIG: config, GIT_CONFIG_GLOBAL: '/dev/null' };
  save(config, '[publicinbox]\n\twwwlisting = all\n');
  run('public-inbox-init', ['dev', inbox, `${origin}/dev`, ADDRESS], { env });
  save(join(inbox, 'description'), `${words(4)} development\n`);

  const people = range(9, () => words(2)).map((name) => ({
    name,
    mail: `${name.split(' ')[0].toLowerCase()}@example.org`,
  }));
  const paragraph = () => range(pick([1, 1, 3, 7]), () => words(10)).join('\n');
  const patch = () =>
    `---\ndiff --git a/main.c b/main.c\n--- a/main.c\n+++ b/main.c\n@@ -1,2 +1,2 @@\n ${words(4)}\n-${words(5)}\n+${words(6)}`;
  const messages = [];
  function post(time, parent) {
    const [from, isPatch] = [pick(people), !parent && pick([true, false, false, false])];
    const own =
      parent && pick([true, false, false, false, false])
        ? `${words(3)}.`
        : range(pick([1, 1, 2, 4]), paragraph).join('\n\n');
    const quote =
      parent && pick([true, true, false])
        ? `${parent.from.name} wrote:\n${parent.own
            .split('\n')
            .slice(0, pick([2, 50]))
            .map((line) => `> ${line}\n`)
            .join('')}\n`
        : '';
    const id = `${new Date(time).toISOString().replace(/\D/g, '').slice(0, 14)}.${1000 + messages.length}-1-${from.mail}`;
    const subject = parent?.subject ?? `${isPatch ? '[PATCH] ' : ''}${words(pick([3, 5, 7]))}`;
    const above = parent ? [...parent.above, parent.id] : [];
    const head = [
      `From: ${from.name} <${from.mail}>`,
      `To: ${ADDRESS}`,
      `Subject: ${parent ? 'Re: ' : ''}${subject}`,
      `Date: ${new Date(time).toUTCString().replace('GMT', '+0000')}`,
      `Message-ID: <${id}>`,
      ...(parent ? [`In-Reply-To: <${parent.id}>`, `References: ${above.map((each) => `<${each}>`).join(' ')}`] : []),
    ];
    const text = `${head.join('\n')}\n\n${quote}${own}\n${isPatch ? `${patch()}\n` : ''}\n-- \n${from.name}\n`;
    messages.push({ id, time, from, own, subject, above, text, root: above[0] ?? id });
    return messages.at(-1);
  }
  function deliver(batch) {
    const script = `use PublicInbox::Config; use PublicInbox::InboxWritable; use PublicInbox::Eml;
      my $importer = PublicInbox::InboxWritable->new(PublicInbox::Config->new->lookup_name('dev'))->importer(0);
      local $/ = "\\0";
      while (<STDIN>) { chomp; $importer->add(PublicInbox::Eml->new($_)) }
      $importer->done;`;
    run('perl', ['-e', script], { env, input: batch.map(({ text }) => `${text}\0`).join('') });
    run('public-inbox-index', ['--no-fsync', inbox], { env });
  }
  const threads = range(64, (i) => {
    const time = Date.UTC(2024, 0, 3, 9) + i * 4 * DAY;
    const thread = [post(time)];
    range([0, 2, 1, 5, 0, 3, 1, 9][i % 8], (n) =>
      thread.push(post(time + (n + 1) * 7 * 3_600_000, pick([thread.at(-1), ...thread]))),
    );
    return thread;
  });
  deliver(messages);
  const server = ['public-inbox-httpd', '-W0', '-l', `http://127.0.0.1:${port}`];
  await start('env', [`HOME=${folder}`, `PI_CONFIG=${config}`, ...server], { port, host: '127.0.0.1' });

  /** The number of the list's page for ?t=NEWEST or ?t=OLDEST-, if it has one. Pages overlap by one message. */
  function pageAt(t, size) {
    if (!t) return 1;
    const stamps = messages.map(({ time }) => new Date(time).toISOString().replace(/\D/g, '').slice(0, 14));
    const newer = t.endsWith('-')
      ? Math.max(0, stamps.filter((each) => each >= t.slice(0, -1)).length - size)
      : stamps.filter((each) => each > t).length;
    return newer % (size - 1) === 0 ? newer / (size - 1) + 1 : undefined;
  }

  return {
    pages: ['list', ...threads.map(([{ id }]) => `thread ${id}`)],
    spare: (name) => name.startsWith('spare '),
    nameOf(url) {
      const { query, only } = queryOf(url);
      if (url.pathname === '/') return only() ? 'spare front page' : undefined;
      const [list, id, ...rest] = url.pathname.split('/').filter(Boolean).map(decodeURIComponent);
      if (list !== 'dev') return undefined;
      if (!id || id === 'index.html' || id === 'new.html') {
        if (!only('t')) return undefined;
        const page = pageAt(query.t, id === 'new.html' ? 25 : 200);
        if (id === 'new.html') return page && `spare new ${page}`;
        return page === 1 ? 'list' : page && `spare list ${page}`;
      }
      if (!only()) return undefined;
      if (id === '_') return /^text\/(help|color|mirror)$/.test(rest.join('/')) ? `spare ${rest[1]}` : undefined;
      const message = messages.find((each) => each.id === id);
      if (!message || !['', 'T', 't'].includes(rest.join('/'))) return undefined;
      const isAlone = messages.every((each) => each === message || each.root !== message.root);
      return rest.length > 0 || isAlone ? `thread ${message.root}` : `spare message ${id}`;
    },
    // Mail is never edited, so the edits are replies to three threads.
    edit() {
      const answered = [9, 27, 50].map((i) => threads[i]);
      const fresh = [
        ...answered.map((thread, n) => post(Date.now() - (3 - n) * 60_000, thread.at(-1))),
        post(Date.now()),
      ];
      deliver(fresh);
      return { changed: answered.map(([{ id }]) => `thread ${id}`), added: [`thread ${fresh.at(-1).id}`] };
    },
  };
}
