// Real web servers on loopback. Each gives `{ url, requests }`, and runs until `release`.
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch, scratch } from './owned.mjs';

// Each server is set to log in this format.
const LOGGED_REQUEST = /\[(\d{3})\]: ([A-Z]+) (\S+)/g;

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

async function accepts(port) {
  const socket = connect(port, '127.0.0.1');
  const connected = await once(socket, 'connect').then(Boolean, () => false);
  socket.destroy();
  return connected;
}

/** `prepare({ folder, port, log })` writes the server's config and returns its command. */
async function start(debianPackage, prepare) {
  const folder = scratch();
  const port = await freePort();
  const log = join(folder, 'server.log');
  const [command, ...args] = prepare({ folder, port, log });
  const output = openSync(log, 'a');
  const child = launch(command, args, { stdio: ['ignore', output, output] });
  closeSync(output);

  const deadline = Date.now() + 30_000;
  while (!(await accepts(port))) {
    const code = await Promise.race([child.ended, sleep(20)]);
    if (code !== undefined || Date.now() > deadline) {
      throw new Error(`${command} did not start (Debian: ${debianPackage}): ${code ?? ''}\n${readFileSync(log)}`);
    }
  }

  let taken = 0;
  return {
    url: `http://127.0.0.1:${port}/`,
    /** The requests since the last call, from the server's own log. */
    requests() {
      const entries = [...readFileSync(log, 'latin1').matchAll(LOGGED_REQUEST)].slice(taken);
      taken += entries.length;
      return entries.map(([, status, method, path]) => ({ status: Number(status), method, path }));
    },
  };
}

function saved(folder, config) {
  const file = join(folder, 'server.conf');
  writeFileSync(file, config);
  return file;
}

/** `path`, which a Debian package provides. */
export function installed(path, debianPackage) {
  if (!existsSync(path)) throw new Error(`${path} is missing (Debian: ${debianPackage})`);
  return path;
}

export function nginx(root, { gzip = false } = {}) {
  return start('nginx', ({ folder, port, log }) => {
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
    const config = `
      daemon off;
      pid "${folder}/pid";
      error_log stderr crit;
      events {}
      http {
        include /etc/nginx/mime.types;
        default_type application/octet-stream;
        ${temporary.map((kind) => `${kind}_temp_path "${folder}/${kind}";`).join('\n')}
        log_format short '[$status]: $request_method $request_uri';
        access_log "${log}" short;
        sendfile on;
        tcp_nopush on;
        gzip ${gzip ? 'on' : 'off'};
        server { listen 127.0.0.1:${port}; root "${root}"; }
      }`;
    return ['nginx', '-p', folder, '-c', saved(folder, config)];
  });
}

/** Compresses HTML, as Debian's default config does. */
export function apache(root, { modules = [], directives = '' } = {}) {
  return start('apache2', ({ folder, port, log }) => {
    const loaded = ['mpm_prefork', 'authz_core', 'dir', 'mime', 'filter', 'deflate', ...modules];
    const config = `
      ServerRoot "${folder}"
      DefaultRuntimeDir "${folder}"
      PidFile pid
      ServerName 127.0.0.1
      Listen 127.0.0.1:${port}
      ${loaded.map((name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`).join('\n')}
      ${process.getuid() === 0 ? 'User nobody\nGroup nogroup' : ''}
      StartServers 10
      MaxSpareServers 20
      ErrorLog "${log}"
      CustomLog "${log}" "[%>s]: %m %U%q"
      TypesConfig /etc/mime.types
      AddOutputFilterByType DEFLATE text/html
      DocumentRoot "${root}"
      ${directives}`;
    return ['apache2', '-DFOREGROUND', '-f', saved(folder, config)];
  });
}
