// What the command lines of run.mjs and replay.mjs share.
import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { refuse } from '../bench/harness/usage.mjs';

export const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** The modules of a folder, by name. */
export function modulesIn(folder) {
  const files = readdirSync(folder).filter((file) => file.endsWith('.mjs'));
  return Object.fromEntries(files.map((file) => [basename(file, '.mjs'), join(resolve(folder), file)]));
}

export function numberOf(values, name, least) {
  if (!(values[name] >= least)) throw new Error(`--${name} takes a number from ${least} up`);
  return Number(values[name]);
}

export function readOrRefuse(read, usage) {
  try {
    return read();
  } catch (error) {
    refuse(`${error.message}\n${usage}`);
  }
}
