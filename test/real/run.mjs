// Crawls real software on loopback with the built command. See README.md.
// Each file in checks/ exports `cases`: by name, a function that throws on a fault and returns a line of figures.
import { pathToFileURL } from 'node:url';
import { release } from '../bench/harness/owned.mjs';
import { options } from './options.mjs';

let [passed, failed] = [0, 0];
for (const [name, file] of options.checks) {
  const { cases } = await import(pathToFileURL(file));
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
