import { measure } from '../harness/execute.mjs';
import { inScratch } from '../harness/owned.mjs';

// wget's exit code when some link is broken.
const SERVER_ERROR = 8;

/** Walks a site with `wget -r`, which uses one connection. `urls` are those that it downloaded. */
export function wget(url, options = []) {
  const walk = ['--recursive', '--level=inf', '--no-parent', '--no-directories', '--delete-after'];
  return inScratch(async (cwd) => {
    const command = ['wget', '--no-config', '--no-verbose', ...walk, ...options, url];
    const result = await measure(command, { cwd, accept: [0, SERVER_ERROR] });
    return { ...result, urls: Array.from(result.stderr.matchAll(/ URL: ?(\S+) /g), ([, found]) => found) };
  });
}
