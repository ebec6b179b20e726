// Serves the sites of one scenario until Ctrl-C, for profiling a crawl by hand.
import { refuse } from './harness/usage.mjs';
import { readOptions } from './options.mjs';
import { load } from './scenarios/index.mjs';
import { count } from './table.mjs';

const USAGE = 'Usage: node test/bench/serve.mjs <scenario> [--scale F] [--only INPUT]';
const options = readOptions(USAGE);
if (options.names.length !== 1) refuse(USAGE);

const { serve } = await load(options.names[0]);
if (!serve) refuse(`The scenario ${options.names[0]} has no site`);
for (const [name, site] of Object.entries(await serve(options))) {
  console.log(`${site.url}  ${name}, ${count(site.urls.length)} pages`);
}
