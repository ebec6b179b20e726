import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { crawl } from '../../dist/index.js';
import { scratch } from './folder.js';

export const BIN = fileURLToPath(new URL('../../dist/cli/bin.js', import.meta.url));

/** Starts the built command. `done` resolves to `{ code, signal, stdout, stderr }`. */
export function startCommand(args, { env, cwd, input, nodeOptions = [] } = {}) {
  const child = spawn(process.execPath, [...nodeOptions, BIN, ...args], { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => child.kill('SIGKILL'));
  child.stdin.on('error', () => {}).end(input);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const done = new Promise((resolve) => child.on('close', (code, signal) => resolve({ code, signal, ...output })));
  return { child, output, done };
}

export const command = (args, options) => startCommand(args, options).done;

/** An `out` and a `storage` for one test, with the means to crawl into them and read the result. */
export function project() {
  const folder = scratch();
  const [out, storage] = [join(folder, 'out'), join(folder, 'storage')];
  const read = (name) => readFileSync(join(out, name), 'utf8');
  const names = () => (existsSync(out) ? readdirSync(out).sort() : []);
  const pathOf = (url) => url.replace(/^https?:\/\/[^/]+/, '');
  return {
    folder,
    out,
    storage,
    flags: ['--out', out, '--storage', storage],
    read,
    /** File name to content. */
    files: () => Object.fromEntries(names().map((name) => [name, readFileSync(join(out, name), 'latin1')])),
    /** The sorted paths in urllist.txt. */
    listed: () => read('urllist.txt').trimEnd().split('\n').map(pathOf),
    /** Path to lastmod, which is undefined where there is none. */
    lastmods() {
      const shards = names().filter((name) => /^sitemap-\d+\.xml$/.test(name));
      const entries = shards.flatMap((name) => [...read(name).matchAll(/<loc>(.*?)<\/loc>(?:<lastmod>(.*?)<)?/g)]);
      return Object.fromEntries(entries.map(([, url, date]) => [pathOf(url).replaceAll('&amp;', '&'), date]));
    },
    /** Through the library. `site` is a test server or a start URL. */
    crawl: (site, options) => crawl({ url: site.url?.() ?? site, out, storage, ...options }),
  };
}
