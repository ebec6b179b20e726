import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { scratch } from './folder.js';

/** Writes a config, given as a value, as text or as bytes, into a folder of its own. */
export function configFile(config) {
  const folder = scratch();
  const file = join(folder, 'sites.json');
  const write = (value) => writeFileSync(file, value.length === undefined ? JSON.stringify(value, null, 2) : value);
  write(config);
  const listed = (out) =>
    readFileSync(join(folder, out, 'urllist.txt'), 'utf8')
      .trimEnd()
      .split('\n')
      .map((url) => new URL(url).pathname);
  return { folder, file, write, listed };
}

/** Waits until `condition` gives something truthy. */
export const until = (condition) => vi.waitUntil(condition, { timeout: 90_000, interval: 40 });

/** A page that does not answer until it is opened. `waiting` counts the requests that it holds now. */
export function gate(page = []) {
  const state = { hits: 0, waiting: 0, most: 0 };
  const promise = new Promise((resolve) => {
    state.open = resolve;
  });
  state.page = async (_url, _request, response) => {
    state.hits++;
    state.most = Math.max(state.most, ++state.waiting);
    response.on('close', () => state.waiting--);
    await promise;
    return page;
  };
  return state;
}
