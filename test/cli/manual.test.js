import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { demoServer, ROBOTS } from '../demo-site.mjs';
import { scratch } from '../support/folder.js';
import { BIN } from '../support/run.js';

test.skipIf(process.platform === 'win32')("the manual's first page does on the demo site what it says", async () => {
  const cwd = scratch();
  const webRoot = join(cwd, 'storage/demo/www');
  mkdirSync(webRoot, { recursive: true });
  writeFileSync(join(webRoot, 'robots.txt'), ROBOTS);
  const server = demoServer(webRoot).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');

  const page = readFileSync('docs/start.md', 'utf8');
  const script = [...page.matchAll(/```sh\n(.*?)```/gs)].map(([, lines]) => lines).join('');
  const typed = script.replaceAll('8642', server.address().port).replaceAll('npx crawlmap', '"$NODE" "$BIN"');
  const env = { ...process.env, NODE: process.execPath, BIN };
  const { stdout, stderr } = await promisify(execFile)('sh', ['-ec', typed], { cwd, env });

  expect(stderr).toBe('');
  const squeezed = (text) => text.trim().replace(/ +/g, ' ');
  for (const line of /```\n(Listed.*?)```/s.exec(page)[1].split('\n'))
    expect(squeezed(stdout)).toContain(squeezed(line));
  expect(stdout).toMatch(/Nothing would lead to 12 listed pages.* is live\./s);
  const listed = readFileSync(join(webRoot, 'urllist.txt'), 'utf8');
  expect([listed.match(/seeds\/\w+-/g).length, /member|sort=/.test(listed)]).toEqual([18, false]);
});

const anchorsOf = (file) =>
  [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .replace(/\]\(.*?\)|[^\w -]/g, '')
      .replaceAll(' ', '-')
      .toLowerCase(),
  );

test("the manual's links lead to a file and a heading, and the README links every page", () => {
  const pages = readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));
  const dead = ['README.md', 'CHANGELOG.md', 'test/README.md', ...pages].flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, path, anchor]) => {
        const file = path ? join(dirname(page), path) : page;
        return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(dead).toEqual([]);
  const readme = readFileSync('README.md', 'utf8');
  expect(pages.filter((page) => !readme.includes(`(${page})`))).toEqual([]);
});
