// A crawl through the library, with some rules taken out: without.mjs DIST OPTIONS RULE...
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rulesOf } from './rules.mjs';

const [dist, options, ...names] = process.argv.slice(2);
const rules = await rulesOf(dist);
rules.splice(0, rules.length, ...rules.filter(({ name }) => !names.includes(name)));
const { crawl } = await import(pathToFileURL(join(dist, 'index.js')));
await crawl(JSON.parse(options));
