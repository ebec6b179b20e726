// DokuWiki, open to editing by anybody, so that every edit link shows. True: each of its 45 pages, and nothing else.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { assertNone } from '../../bench/harness/published.mjs';
import { dice, times, words } from '../../bench/sites/text.mjs';
import { APACHE, DAY, privatePhp, queryOf, requestsFor, run, save } from '../common.mjs';
import { snapshot } from '../snapshot.mjs';

export const needs = [...APACHE, 'dokuwiki'];
export const mostRequests = requestsFor(45);

const NAMESPACES = ['manual', 'manual:admin', 'recipes', 'team'];
const TOPICS = 10;
// DokuWiki marks a page noindex for five days after an edit, so all edits lie well in the past.
const FIRST_EDIT = Date.UTC(2024, 0, 1);
const DATA_FOLDERS = 'pages attic media media_attic media_meta meta cache index locks tmp log'.split(' ');
// What merely reading a page makes DokuWiki write. An edit form leaves a file in locks/, which does count.
const BY_READING = /^(cache|index|log|tmp)\/|^meta\/(.*\.meta|_htcookiesalt2?)$/;
const ACTION = /[?&]do=(edit|login|logout|register|resendpwd|revert|save|draftdel|subscribe|admin)\b/;

const topicsOf = (namespace) => times(TOPICS, (i) => `${namespace}:topic_${i + 1}`);

/** Page id -> the ids that it links to. `ideas` is linked but unwritten, as in any wiki. */
const LINKS = Object.fromEntries([
  ['start', [...NAMESPACES.map((namespace) => `${namespace}:start`), 'ideas']],
  ...NAMESPACES.flatMap((namespace) => {
    const topics = topicsOf(namespace);
    return [
      [`${namespace}:start`, topics],
      ...topics.map((id, i) => [id, [topics[(i + 1) % TOPICS], `${namespace}:start`, `${id}_notes`]]),
    ];
  }),
]);
const IDS = Object.keys(LINKS);

function source(id, number, revision) {
  const sections = times(revision + 1, (section) => {
    const roll = dice(number * 10 + section);
    return `===== ${words(roll, 2)} =====\n\n${words(roll, 60)}\n\n^ ${words(roll, 1)} ^\n| ${roll(1000)} |\n`;
  });
  const links = (LINKS[id] ?? []).map((target) => `  * [[:${target}]]\n`).join('');
  return `====== ${words(dice(-number), 3)} ======\n\n${links}\n${sections.join('\n')}`;
}

function revise(data, id, number, revision, day = number) {
  const [path, text] = [id.replaceAll(':', '/'), source(id, number, revision)];
  const time = (FIRST_EDIT + day * DAY) / 1000 + revision * 3600;
  const change = [time, '127.0.0.1', revision === 0 ? 'C' : 'E', id, 'editor', `Edit ${revision}`, '', text.length];
  save(join(data, `attic/${path}.${time}.txt.gz`), gzipSync(text), time);
  save(join(data, `pages/${path}.txt`), text, time);
  for (const log of [path, '_dokuwiki']) appendFileSync(join(data, `meta/${log}.changes`), `${change.join('\t')}\n`);
}

export default async function dokuwiki(site) {
  const data = join(site.folder, 'data');
  const metas = NAMESPACES.map((namespace) => `meta/${namespace.replaceAll(':', '/')}`);
  run('mkdir', ['-p', ...[...DATA_FOLDERS, ...metas].map((name) => join(data, name))]);
  for (const [number, id] of IDS.entries()) times(1 + (number % 4), (revision) => revise(data, id, number, revision));

  const settings = { title: 'Handbook', savedir: data, useacl: 1, dnslookups: 0, updatecheck: 0 };
  const lines = Object.entries(settings).map(([name, value]) => `$conf['${name}'] = ${JSON.stringify(value)};\n`);
  save(join(site.folder, 'local.php'), `<?php\n${lines.join('')}`);
  save(join(site.folder, 'acl.auth.php'), '*\t@ALL\t8\n');
  save(join(site.folder, 'users.auth.php'), '');
  save(join(site.folder, 'first.php'), `<?php define('DOKU_CONF', '${site.folder}/');`);
  const { serve } = privatePhp(site, `auto_prepend_file = ${site.folder}/first.php`);
  await serve('/usr/share/dokuwiki');
  const assertUnchanged = snapshot(data, (name) => !BY_READING.test(name));

  return {
    pages: IDS,
    spare: () => false,
    nameOf(url) {
      const { query, only } = queryOf(url);
      return ['/', '/doku.php'].includes(url.pathname) && only('id') ? (query.id ?? 'start') : undefined;
    },
    assertSound({ requests }) {
      assertNone(
        requests.map(({ path }) => path).filter((path) => ACTION.test(path)),
        'actions requested',
      );
      assertUnchanged();
    },
    edit() {
      const [changed, added] = [[IDS[5], IDS[16], IDS[30]], 'team:topic_3_notes'];
      for (const id of changed) revise(data, id, IDS.indexOf(id), 4, 100);
      revise(data, added, IDS.length, 0, 100);
      // Saving through the wiki would have emptied the cache of the pages that link to these.
      run('find', [join(data, 'cache'), '-type', 'f', '-delete']);
      run('chown', ['-R', 'www-data:', data]);
      return { changed, added: [added] };
    },
  };
}
