// Debian's DokuWiki with its config and data in a temp folder. Anybody may edit it, so every edit link shows.
import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { scratch } from '../../bench/harness/owned.mjs';
import { installed, php } from '../../bench/harness/servers.mjs';
import { dice, times, words } from '../../bench/sites/text.mjs';

const NAMESPACES = ['manual', 'manual:admin', 'recipes', 'team'];
const TOPICS = 10;
const DAY = 86_400;
// DokuWiki marks a page noindex for five days after an edit, so the edits lie well in the past.
const FIRST_EDIT = Date.UTC(2024, 0, 1) / 1000;
const DATA_FOLDERS = 'pages attic media media_attic media_meta meta cache index locks tmp log'.split(' ');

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

function source(id, number, revision) {
  const sections = times(revision + 1, (section) => {
    const roll = dice(number * 10 + section);
    return `===== ${words(roll, 2)} =====\n\n${words(roll, 60)}\n\n^ ${words(roll, 1)} ^\n| ${roll(1000)} |\n`;
  });
  const links = LINKS[id].map((target) => `  * [[:${target}]]\n`).join('');
  return `====== ${words(dice(-number), 3)} ======\n\n${links}\n${sections.join('\n')}`;
}

function save(file, content, time = FIRST_EDIT) {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, content);
  utimesSync(file, time, time);
}

function fill(data) {
  for (const name of DATA_FOLDERS) mkdirSync(join(data, name), { recursive: true });
  for (const [number, id] of Object.keys(LINKS).entries()) {
    const path = id.replaceAll(':', '/');
    const revisions = 1 + (number % 4);
    for (let revision = 0; revision < revisions; revision++) {
      const time = FIRST_EDIT + number * DAY + revision * 3600;
      const text = source(id, number, revision);
      const change = [time, '127.0.0.1', revision === 0 ? 'C' : 'E', id, 'editor', `Edit ${revision}`, '', text.length];
      save(join(data, `attic/${path}.${time}.txt.gz`), gzipSync(text), time);
      for (const log of [path, '_dokuwiki']) save(join(data, `meta/${log}.changes`), `${change.join('\t')}\n`, time);
      if (revision === revisions - 1) save(join(data, `pages/${path}.txt`), text, time);
    }
  }
}

/** `data` is the folder of the wiki's content, and `ids` are its pages. */
export async function dokuwiki() {
  const root = installed('/usr/share/dokuwiki', 'dokuwiki');
  const home = scratch();
  const data = join(home, 'data');
  fill(data);
  const settings = { title: 'Handbook', savedir: data, useacl: 1, dnslookups: 0, updatecheck: 0 };
  const lines = Object.entries(settings).map(([name, value]) => `$conf['${name}'] = ${JSON.stringify(value)};\n`);
  writeFileSync(join(home, 'local.php'), `<?php\n${lines.join('')}`);
  writeFileSync(join(home, 'acl.auth.php'), '*\t@ALL\t8\n');
  writeFileSync(join(home, 'users.auth.php'), '');
  const server = await php(root, `define('DOKU_CONF', ${JSON.stringify(`${home}/`)});`);
  return { ...server, data, ids: Object.keys(LINKS) };
}
