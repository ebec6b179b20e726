// Scores one application, in a process of its own because a module blocks while it installs.
// It takes a job as JSON, and prints as JSON a score for each of the job's `trials`, which are lists of rules to take out.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { flags, foldersIn } from '../../bench/harness/crawlmap.mjs';
import { execute } from '../../bench/harness/execute.mjs';
import { inScratch } from '../../bench/harness/owned.mjs';
import { publishedUrls } from '../../bench/harness/published.mjs';
import { beside } from '../arguments.mjs';
import { stopServers } from '../common.mjs';
import { compare } from '../truth.mjs';
import { openInstalled } from './installed.mjs';
import { openRecording } from './recording.mjs';
import { replayOn, takePort } from './server.mjs';

// Pairs of ports, below those that the system hands out.
const [FIRST_PORT, PAIRS] = [21_000, 4000];

const { name, file, cache, script, dist, trials, keep, serve, limitSeconds } = JSON.parse(process.argv[2]);
const hash = (text) => createHash('sha256').update(text).digest('hex').slice(0, 8);
const port = FIRST_PORT + 2 * (Number.parseInt(hash(name), 16) % PAIRS);
const origin = `http://127.0.0.1:${port}`;
const url = `${origin}/`;

const server = await takePort(port, name);
const home = join(cache, `${name}-${hash(readFileSync(file))}`);
const recording = openRecording(home);
const module = await import(pathToFileURL(file));
const installed = await openInstalled(module, { folder: join(home, 'site'), port: port + 1, origin }, recording);
const takeRequests = replayOn(server, recording, installed);

async function crawl(rules, folder) {
  const folders = foldersIn(folder);
  for (const old of Object.values(folders)) rmSync(old, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const words =
    rules.length > 0
      ? [beside('replay/without.mjs'), dist, JSON.stringify({ url, ...folders }), ...rules]
      : [script, url, ...flags(folders)];
  await execute([process.execPath, ...words], { cwd: folder, limitSeconds });
  const requests = takeRequests();
  writeFileSync(join(folder, 'requests.txt'), requests.map(({ path }) => `${path}\n`).join(''));
  return { urls: publishedUrls(folders.out), requests };
}

async function score({ urls, requests }) {
  const truth = await installed.truthOf(urls);
  return {
    ...compare(urls, truth),
    pages: truth.pages.length,
    listed: urls.length,
    requests: requests.length,
    recorded: requests.filter(({ isNew }) => isNew).length,
    mostRequests: module.mostRequests,
  };
}

if (serve) {
  console.error(`${name} at ${url}`);
} else {
  const scores = [];
  for (const [index, rules] of trials.entries()) {
    const work = (folder) => crawl(rules, folder);
    scores.push(await score(await (keep && index === 0 ? work(join(keep, name)) : inScratch(work))));
  }
  await stopServers();
  process.stdout.write(JSON.stringify(scores), () => process.exit(0));
}
