// Writes storage.tar.gz with a built checkout of 9c81edf: node test/store/format-1/write.mjs CHECKOUT
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { HOME, serveForum } from './site.js';

const { crawl } = await import(pathToFileURL(resolve(process.argv[2], 'dist/index.js')));
const [site, folder] = [await serveForum(), mkdtempSync(join(tmpdir(), 'format-1-'))];
process.chdir(folder);
// Two publications, so that there is one to roll back to, and one date that a crawl has set.
for (site.edited of [undefined, 1]) await crawl({ url: HOME, proxy: site.proxy });
site.close();
const archive = fileURLToPath(new URL('storage.tar.gz', import.meta.url));
execFileSync('tar', ['-czf', archive, '--owner=0', '--group=0', '--exclude=report.html', 'storage']);
rmSync(folder, { recursive: true });
