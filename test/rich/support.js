import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe } from 'vitest';
import { findBrowser } from '../../dist/net/browser/find.js';
import { words } from '../support/server.js';

function hasBrowser() {
  try {
    return Boolean(findBrowser());
  } catch {
    console.warn('Skipping the tests of --render: Chromium is not on PATH.');
    return false;
  }
}

export const withBrowser = describe.skipIf(!hasBrowser());
export const hasProc = existsSync('/proc/self/task');

/** An empty page whose script may call `show(...hrefs)` to put in a text of its own and these links. */
export const scripted = (seed, script, body = '') => `<!doctype html><title>App</title><body>${body}<script>
  const show = (...hrefs) => document.body.append(
    Object.assign(document.createElement('p'), { textContent: '${words(seed)}' }),
    ...hrefs.map((href) => Object.assign(document.createElement('a'), { href, textContent: 'go' })));
  ${script}</script>`;

/** Addresses that the crawler cannot read out of a script's text, so that only running it finds them. */
export const hidden = (path) => `atob('${btoa(path)}')`;

export const data = (value, headers) => ({
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(value),
});

const read = (path) => {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
};

export const isRunning = (pid) => /^State:\s+[^Z\s]/m.test(read(`/proc/${pid}/status`));

export const childrenOf = (pid) =>
  readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && read(`/proc/${name}/status`).includes(`\nPPid:\t${pid}\n`))
    .map(Number);

export const descendantsOf = (pid) => childrenOf(pid).flatMap((child) => [child, ...descendantsOf(child)]);
