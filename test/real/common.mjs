// What the modules in apps/ share. The basics come from the applications beside the checkout, whose interface they have.
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { apache, run, start } from '../../../shared/sites/common.mjs';

export * from '../../../shared/sites/common.mjs';

export const DAY = 86_400_000;

/** Three requests for each page that an owner would list, and 2,000 for learning the site. */
export const requestsFor = (pages) => 3 * pages + 2000;

export function save(file, content, time) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  if (time) utimesSync(file, time, time);
}

/** A URL's parameters, and `only(...names)`, which says whether it has no others. */
export function queryOf({ search }) {
  const query = Object.fromEntries(new URLSearchParams(search.replaceAll(';', '&')));
  return { query, only: (...names) => Object.keys(query).every((name) => names.includes(name)) };
}

const NO_HTACCESS = '<Directory />\nAllowOverride None\n</Directory>';
const NO_WAY_OUT = 'curl_exec,curl_multi_exec,fsockopen,pfsockopen,stream_socket_client,mail';

/** PHP that cannot call out: `serve` starts Apache with it, and `php` runs it on the command line. */
export function privatePhp(site, settings = '') {
  const ini = join(site.folder, 'php.ini');
  save(
    ini,
    `allow_url_fopen = Off
    disable_functions = ${NO_WAY_OUT}
    display_errors = Off
    log_errors = On
    session.save_path = ${site.folder}
    ${settings}\n`,
  );
  return {
    php: (args, options) => run('php', ['-c', ini, ...args], options),
    serve: (root, more = '') => apache(site, root, `PHPIniDir ${site.folder}\n${NO_HTACCESS}\n${more}`),
  };
}

/** MariaDB on a socket in the site's folder, with an empty database `site`. Gives the socket. */
export async function mariadb({ folder }) {
  const socket = join(folder, 'db.sock');
  const options = [
    '--no-defaults',
    '--user=root',
    `--datadir=${folder}/db`,
    `--tmpdir=${folder}`,
    '--innodb-log-file-size=4M',
  ];
  run('mariadb-install-db', [...options, '--skip-test-db']);
  const access = [`--socket=${socket}`, '--skip-networking', '--skip-grant-tables'];
  await start('/usr/sbin/mariadbd', [...options, ...access, '--innodb-flush-log-at-trx-commit=0'], { path: socket });
  run('mariadb', ['--no-defaults', '--socket', socket, '--execute', 'create database site']);
  return socket;
}
