// Writes FORMAT.tar.gz with a built checkout of 9c81edf (1) or a45324b (2): node test/store/formats/write.mjs FORMAT CHECKOUT
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { HOME, serveFor } from './sites.js';

const [format, checkout] = process.argv.slice(2);
const { crawl } = await import(pathToFileURL(resolve(checkout, 'dist/index.js')));
const [site, folder] = [await serveFor(Number(format)), mkdtempSync(join(tmpdir(), 'format-'))];
process.chdir(folder);
// Two publications, so that there is one to roll back to, and one date that a crawl has set.
for (site.edited of [undefined, 1]) await crawl({ url: HOME, proxy: site.proxy });
site.close();
const archive = fileURLToPath(new URL(`${format}.tar.gz`, import.meta.url));
execFileSync('tar', ['-czf', archive, '--owner=0', '--group=0', '--exclude=report.html', 'storage']);
rmSync(folder, { recursive: true });
