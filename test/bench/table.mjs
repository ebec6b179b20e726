// The rows that scenarios return, and the Markdown table that shows them.
import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus, totalmem, type } from 'node:os';

export const count = (value) => value.toLocaleString('en-US');
const figure = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

export const fact = (work, value, unit) => ({ work, result: `${figure(value)} ${unit}` });

const bound = (words, holds) => (work, value, limit, unit) => ({
  ...fact(work, value, unit),
  target: `${words} ${limit} ${unit}`,
  met: holds(value, limit),
});
export const atLeast = bound('at least', (value, limit) => value >= limit);
export const atMost = bound('at most', (value, limit) => value <= limit);

/** A row for each contender of a race. */
export const timings = (work, results) =>
  Object.entries(results).map(([name, { seconds, megabytes }]) => ({
    work: `${work}: ${name}`,
    result: `${figure(seconds)} s, ${figure(megabytes)} MB`,
  }));

/** How many times as fast as `peer` crawlmap was. No row if the peer did not run. */
export function speedUp(work, results, peer, target) {
  if (!results[peer]) return [];
  const [title, speed] = [`${work}: speed against ${peer}`, results[peer].seconds / results.crawlmap.seconds];
  return [target ? atLeast(title, speed, target, 'times') : fact(title, speed, 'times')];
}

/** Ten times the input may take twelve times as long: sorting and B-trees cost a little more than linear. */
export const growth = (work, small, large) =>
  atMost(`${work}: time for ten times the input`, large.seconds / small.seconds, 12, 'times');

export function table(rows) {
  const verdicts = { true: 'met', false: 'MISSED', undefined: '' };
  const cells = rows.map(({ work, result, target = '', met }) => [work, result, target, verdicts[met]]);
  const head = ['Work', 'Result', 'Target', 'Verdict'];
  const widths = head.map((title, column) => Math.max(title.length, ...cells.map((row) => row[column].length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...cells]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}

function processor() {
  const model = cpus()[0]?.model;
  if (model && model !== 'unknown') return model;
  // Node does not know the names of most Arm cores.
  const details = execFileSync('lscpu', { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } });
  return details.match(/^Model name:\s*(.+)/m)?.[1] ?? 'unknown processor';
}

export const hardware = () =>
  `${availableParallelism()} cores (${processor()}, ${process.arch}), ${Math.round(totalmem() / 2 ** 30)} GiB, ` +
  `${type()}, Node ${process.versions.node}`;
