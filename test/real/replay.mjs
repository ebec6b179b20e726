// Scores a first crawl of each application on its recorded replies. See README.md.
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import PQueue from 'p-queue';
import { CRAWLMAP } from '../bench/harness/crawlmap.mjs';
import { launch } from '../bench/harness/owned.mjs';
import { requireKnown } from '../bench/harness/usage.mjs';
import { beside, modulesIn, numberOf, readOrRefuse } from './arguments.mjs';
import { rulesOf } from './replay/rules.mjs';
import { meanJunk } from './truth.mjs';

const USAGE = `Usage: node test/real/replay.mjs [application ...] [--verbose] [--junk PERCENT] [--without RULE] [--each-rule]
  [--keep DIR] [--serve] [--script FILE] [--jobs N] [--seconds N] [--apps DIR] [--cache DIR]`;

function read() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      apps: { type: 'string', multiple: true, default: [beside('apps'), beside('../../../shared/sites/apps')] },
      cache: { type: 'string', default: join(tmpdir(), 'crawlmap-replay') },
      script: { type: 'string', default: CRAWLMAP[1] },
      jobs: { type: 'string', default: String(availableParallelism()) },
      junk: { type: 'string', default: '4' },
      seconds: { type: 'string', default: '600' },
      keep: { type: 'string' },
      without: { type: 'string', multiple: true, default: [] },
      'each-rule': { type: 'boolean' },
      serve: { type: 'boolean' },
      verbose: { type: 'boolean' },
    },
  });
  const all = Object.assign({}, ...values.apps.map(modulesIn));
  requireKnown(positionals, all);
  return {
    ...values,
    apps: Object.entries(all).filter(([name]) => positionals.length === 0 || positionals.includes(name)),
    jobs: numberOf(values, 'jobs', 1),
    junk: numberOf(values, 'junk', 0),
    seconds: numberOf(values, 'seconds', 1),
  };
}

const options = readOrRefuse(read, USAGE);
const dist = resolve(options.script, '../..');
const rules = options['each-rule'] || options.without.length > 0 ? (await rulesOf(dist)).map(({ name }) => name) : [];
requireKnown(options.without, Object.fromEntries(rules.map((name) => [name])));
const tried = options['each-rule'] ? rules.filter((name) => !options.without.includes(name)) : [];
const job = {
  dist,
  script: resolve(options.script),
  cache: resolve(options.cache),
  keep: options.keep && resolve(options.keep),
  serve: options.serve,
  limitSeconds: options.seconds,
  trials: [options.without, ...tried.map((name) => [...options.without, name])],
};

function show(name, { missed, pages, junk, listed, requests, mostRequests, recorded }) {
  const [count, share] = [(number) => String(number).padStart(4), meanJunk([{ junk, listed }]).toFixed(1)];
  const figures = [
    `${count(missed.length)} of ${count(pages)} lost`,
    `${count(junk.length)} junk of ${count(listed)} listed (${share.padStart(4)}%)`,
    `${count(requests)} requests${requests > mostRequests ? ` (over ${mostRequests})` : ''}`,
    recorded > 0 && `${recorded} newly recorded`,
  ];
  console.log(name.padEnd(13), figures.filter(Boolean).join(', '));
  if (!options.verbose) return;
  for (const page of missed) console.log(`  lost ${page}`);
  for (const url of junk.toSorted()) console.log(`  junk ${url.slice(new URL(url).origin.length)}`);
}

async function score([name, file]) {
  const words = [beside('replay/worker.mjs'), JSON.stringify({ ...job, name, file })];
  const worker = launch(process.execPath, words, { stdio: ['ignore', 'pipe', 'inherit'] });
  const [code, output] = await Promise.all([worker.ended, text(worker.stdout)]);
  if (code !== 0) return console.log(name.padEnd(13), 'FAILED');
  const [first, ...others] = JSON.parse(output);
  show(name, first);
  return { name, ...first, others };
}

function showRule(rule, index, rows) {
  const each = (gain) =>
    rows
      .filter(gain)
      .map((row) => `${row.name} ${gain(row)}`)
      .join(', ');
  const saved = each(({ junk, others }) => others[index].junk.length - junk.length);
  const lost = each(({ missed, others }) => missed.length - others[index].missed.length);
  const mean = meanJunk(rows.map(({ others }) => others[index])).toFixed(1);
  console.log(`${rule}: saves ${saved || 'nothing'}${lost && `; loses ${lost}`}; mean junk without it ${mean}%`);
}

const queue = new PQueue({ concurrency: options.serve ? Infinity : options.jobs });
const rows = (await queue.addAll(options.apps.map((app) => () => score(app)))).filter(Boolean);
for (const [index, rule] of tried.entries()) showRule(rule, index, rows);
const [lost, mean] = [rows.flatMap(({ missed }) => missed).length, meanJunk(rows)];
console.log(
  `${rows.length} of ${options.apps.length} scored: ${lost} pages lost, mean junk ${mean.toFixed(1)}% (at most ${options.junk})`,
);
process.exitCode = rows.length === options.apps.length && lost === 0 && mean <= options.junk ? 0 : 1;
