import { measure } from '../harness/execute.mjs';
import { inScratch } from '../harness/owned.mjs';

// The exit code when some link is broken.
const SERVER_ERROR = 8;
const WALK = [
  '--no-config',
  '--no-verbose',
  '--recursive',
  '--level=inf',
  '--no-parent',
  '--no-directories',
  '--delete-after',
];

const walk = (program, url, options) =>
  inScratch((cwd) => measure([program, ...WALK, ...options, url], { cwd, accept: [0, SERVER_ERROR] }));

/** Walks a site with `wget -r`, which uses one connection. `urls` are those that it downloaded. */
export async function wget(url, options = []) {
  const result = await walk('wget', url, options);
  return { ...result, urls: Array.from(result.stderr.matchAll(/ URL: ?(\S+) /g), ([, found]) => found) };
}

/** The same with wget2. Its log is either silent or names every link, so `urls` come from the server's. */
export async function wget2({ url, requests }, options) {
  requests();
  const result = await walk('wget2', url, options);
  const downloads = requests().filter(({ status }) => status === 200);
  return { ...result, urls: downloads.map(({ path }) => new URL(path, url).href) };
}
