// Crawls of an application, judged by its module's truth.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { scratch } from '../bench/harness/owned.mjs';
import { publishedDates } from '../bench/harness/published.mjs';
import { night } from './night.mjs';
import { options } from './options.mjs';

const EXAMPLES = 8;

/** A case for each chosen application. */
export const eachApplication = (check) =>
  Object.fromEntries(options.apps.map(([name, file]) => [name, () => check(file)]));

/** A fault's line with examples from all over `items`, or nothing if there are at most `allowed`. */
export function tooMany(what, items, allowed = 0) {
  if (items.length <= allowed) return undefined;
  const examples = items.filter((_, i) => i % Math.ceil(items.length / EXAMPLES) === 0);
  return `${what}: ${examples.map((item) => item.replace(/^http:\/\/[^/]+/, '')).join('  ')}`;
}

/** Returns `figures`, or throws them with the faults that there are. */
export function verdict(figures, faults) {
  if (faults.some(Boolean)) throw new Error([figures, ...faults.filter(Boolean)].join('\n'));
  return figures;
}

/** A function that crawls `app` for one more night. It gives `{ urls, dates, requests, figures }`. */
export function nightsOf(app, env) {
  const folder = options.keep ? mkdtempSync(join(tmpdir(), 'crawlmap-kept-')) : scratch();
  if (options.keep) console.error(`      kept in ${folder}`);
  let number = 0;

  function requests() {
    const seen = app.requests();
    writeFileSync(join(folder, `requests-${number}.txt`), seen.map(({ path }) => `${path}\n`).join(''));
    return seen;
  }
  return async () => {
    number++;
    let result;
    const keep = (seen) => {
      result = { ...seen, dates: publishedDates(seen.out) };
    };
    const figures = await night({ url: app.url, requests }, keep, { folder, env, limitSeconds: options.limitSeconds });
    return { ...result, figures };
  };
}
