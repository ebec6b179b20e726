// Times whole processes side by side. The table goes to stdout, each single run to stderr.
// Exits with 1 if a run failed or found the wrong URLs. A missed target is only shown: it depends on the machine.
import { CONNECTIONS } from './contenders.mjs';
import { readOptions } from './options.mjs';
import { attempt } from './race.mjs';
import { load, scenarios } from './scenarios/index.mjs';
import { hardware, table } from './table.mjs';

const options = readOptions(
  'Usage: node test/bench/run.mjs [scenario ...] [--runs N] [--no-peers] [--scale F] [--only INPUT]',
);
const defaults = Object.keys(scenarios).filter((name) => scenarios[name].byDefault);
const rows = [];

for (const name of options.names.length > 0 ? options.names : defaults) {
  console.error(name);
  rows.push(...(await attempt(name, async () => (await load(name)).run(options))));
}

const failed = rows.filter((row) => row.failed).length;
const judged = (verdict) => rows.filter(({ met }) => met === verdict).length;
console.log(`\n${table(rows)}\n`);
console.log(`${hardware()}. ${CONNECTIONS} connections; median time and highest peak memory of ${options.runs} runs.`);
if (options.scale !== 1) console.log(`Sizes are scaled by ${options.scale}; the targets are meant for full size.`);
console.log(`${judged(true)} targets met, ${judged(false)} missed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
