// Crawls real software on loopback with the built command: node test/real/run.mjs [name ...]
// Each file in checks/ exports `cases`: by name, a function that throws on a fault and returns a line of figures.
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { release } from '../bench/harness/owned.mjs';
import { requireKnown } from '../bench/harness/usage.mjs';

const folder = new URL('checks/', import.meta.url);
const checks = Object.fromEntries(readdirSync(folder).map((file) => [basename(file, '.mjs'), new URL(file, folder)]));
const names = process.argv.slice(2);
requireKnown(names, checks);

let [passed, failed] = [0, 0];
for (const name of names.length > 0 ? names : Object.keys(checks)) {
  const { cases } = await import(checks[name]);
  for (const [title, check] of Object.entries(cases)) {
    try {
      console.log(`ok    ${name}, ${title}: ${await check()}`);
      passed++;
    } catch (error) {
      console.log(`FAIL  ${name}, ${title}: ${error.message.replaceAll('\n', '\n      ')}`);
      failed++;
    }
    await release();
  }
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
