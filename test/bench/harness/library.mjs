// A user's script around the library: library.mjs <crawl URL | write FILE> OPTIONS_AS_JSON
import { readFileSync } from 'node:fs';
import { crawl, write } from '../../../dist/index.js';

const [job, input, json] = process.argv.slice(2);
const options = JSON.parse(json);

if (job === 'crawl') await crawl({ url: input, ...options });
else await write({ urls: readFileSync(input, 'utf8').trimEnd().split('\n'), ...options });
