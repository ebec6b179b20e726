// A mailing list's archive by MHonArc, one for each quarter. Replies quote what they answer, and some add one line.
// True: the front page and each of 120 messages. Spare: each archive's index by date and by thread.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { APACHE, apache, DAY, madeUp, range, requestsFor, run, save } from '../common.mjs';

export const needs = [...APACHE, 'mhonarc'];
export const mostRequests = requestsFor(129);

const QUARTERS = ['2019q1', '2019q2', '2019q3', '2019q4'];
const MESSAGES = 30;
const FOOTER = '-- \nTo leave the list, write to users-leave@example.com';

const pageOf = (quarter, number) => `/${quarter}/msg${String(number).padStart(5, '0')}.html`;

export default async function mhonarc(site) {
  const { pick, words } = madeUp(47);
  const root = join(site.folder, 'www');
  const senders = range(9, (i) => `${words(1)} ${words(1)} <member${i}@example.com>`);
  const mails = Object.fromEntries(QUARTERS.map((quarter) => [quarter, []]));
  const paragraph = () => `${range(pick([1, 3, 6]), () => words(10)).join('\n')}.`;

  /** Sends a mail, and returns its page. */
  function send(quarter, parent) {
    const sent = mails[quarter];
    const [id, from] = [`<${quarter}.${sent.length}@example.com>`, pick(senders)];
    const own = parent && pick([0, 0, 1]) ? `${words(pick([2, 6]))}.` : range(pick([1, 2, 3]), paragraph).join('\n\n');
    const body = parent ? `${parent.from} wrote:\n${parent.body.replace(/^/gm, '> ')}\n\n${own}` : own;
    const subject = parent ? `Re: ${parent.subject.replace(/^Re: /, '')}` : `[users] ${words(pick([3, 5]))}`;
    const date = new Date(Date.UTC(2019, QUARTERS.indexOf(quarter) * 3, 1, 9) + sent.length * 2.7 * DAY);
    const headers = {
      From: from,
      To: 'users@example.com',
      Subject: subject,
      Date: date.toUTCString(),
      'Message-ID': id,
    };
    const lines = Object.entries({ ...headers, ...(parent && { 'In-Reply-To': parent.id }) }).map((pair) =>
      pair.join(': '),
    );
    const text = `From list Tue Jan  1 09:00:00 2019\n${lines.join('\n')}\n\n${body}\n\n${FOOTER}\n\n`;
    sent.push({ id, from, subject, body, text });
    return pageOf(quarter, sent.length - 1);
  }
  function archive(quarter) {
    const [folder, mbox] = [join(root, quarter), join(site.folder, `${quarter}.mbox`)];
    mkdirSync(folder, { recursive: true });
    save(mbox, mails[quarter].map(({ text }) => text).join(''));
    run('mhonarc', [
      '-quiet',
      '-add',
      '-outdir',
      folder,
      '-title',
      `users, ${quarter}, by date`,
      '-ttitle',
      `users, ${quarter}, by thread`,
      mbox,
    ]);
  }

  const pages = QUARTERS.flatMap((quarter) =>
    range(MESSAGES, (i) => send(quarter, i > 0 && pick([0, 1, 1]) ? pick(mails[quarter].slice(-3)) : undefined)),
  );
  QUARTERS.forEach(archive);
  const rows = QUARTERS.map(
    (name) => `<li>${name}: <a href="${name}/threads.html">[Thread]</a> <a href="${name}/maillist.html">[Date]</a>`,
  );
  save(
    join(root, 'index.html'),
    `<title>The users archives</title><h1>The users archives</h1><p>${words(25)}.<ul>${rows.join('')}</ul>`,
  );
  await apache(site, root);

  return {
    pages: ['/', ...pages],
    spare: (name) => /\/(threads|maillist)\.html$/.test(name),
    nameOf: ({ pathname, search }) => (search ? undefined : pathname.replace(/^\/index\.html$/, '/')),
    // An archive is edited when a sender asks for a passage to be taken out.
    edit() {
      const changed = [pages[4], pages[41], pages[77]];
      for (const page of changed)
        run('sed', [
          '-i',
          `s|^<!--X-Body-of-Message-->$|&<p>[${words(8)}: a passage was removed here.]</p>|`,
          join(root, page),
        ]);
      const added = send(QUARTERS.at(-1));
      archive(QUARTERS.at(-1));
      return { changed, added: [added] };
    },
  };
}
