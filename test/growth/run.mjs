// node test/growth/run.mjs PARSER [SEED] [INPUTS] [LENGTH]: prints each recipe, and then reads its input.
import { writeSync } from 'node:fs';
import { dice, times } from '../bench/sites/text.mjs';
import { known } from './known.mjs';
import { inputOf, parsers, recipeFor } from './parsers.mjs';

const [name, seed = 1, inputs = 12, length = 150_000] = process.argv.slice(2);
const parser = parsers[name];
const roll = dice(Number(seed));
const jobs = [
  ...(known[name] ?? []).map((recipe) => [recipe, 1_000_000]),
  ...times(Number(inputs), () => [recipeFor(parser, roll), Number(length)]),
];
for (const [recipe, size] of jobs) {
  writeSync(1, `${JSON.stringify(recipe).slice(0, 300)}\n`);
  await parser.read(inputOf(recipe, size));
}
writeSync(1, 'all read\n');
