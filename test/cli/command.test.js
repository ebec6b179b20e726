import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../dist/cli/program.js';
import { printable } from '../../dist/cli/terminal.js';
import { BIN, command, project } from '../support/run.js';
import { html, serve } from '../support/server.js';

test('the summary goes to stdout, and a good run says nothing else', async () => {
  const site = await serve({ '/': ['/a', '/dead'], '/a': [] });
  const { flags, out } = project();
  const { code, stdout, stderr } = await command([site.url(), ...flags]);
  expect([code, stderr]).toEqual([0, '']);
  for (const part of [
    'Published 2 URLs',
    '1  not found (404)',
    `${site.url('/dead')} (404), linked from ${site.url()}`,
    join(out, 'urllist.txt'),
    `Sitemap: ${site.url('/sitemap.xml')}`,
  ]) {
    expect(stdout).toContain(part);
  }
  expect(await command([site.url(), ...flags, '--quiet'])).toMatchObject({ code: 0, stdout: '', stderr: '' });
  expect(JSON.parse((await command([site.url(), ...flags, '--json'])).stdout)).toMatchObject({
    outcome: 'published',
    listed: 2,
  });
});

test.skipIf(process.platform === 'win32')('the built command can be run by its name', () => {
  expect(execFileSync(BIN, ['--version'], { encoding: 'utf8' })).toMatch(/^\d+\.\d+\.\d+\n$/);
});

test.each([
  [['htp://example.com'], /not a web address/],
  [['stauts'], /Did you mean status/],
  [['init', '--now'], /"init" is not a command/],
  [['--gzip', 'intranet'], /https:\/\/intranet\//],
  [['http://example.com/', '--ignore', '.ok', '--ignore', 'div[x'], /--ignore "div\[x" is not a CSS selector/],
  [['http://example.com/', '--ignore', 'p:shiny'], /"p:shiny" is not a CSS selector/],
  [['http://example.com/', '--alias', '/path'], /--alias must be a host/],
  [['https://example.com/', '--gzp'], /--gzp.*--gzip/s],
  [['https://example.com/', '--max-urls', '50001'], /--max-urls must be a whole number from 1 to 50000/],
  [['https://example.com/', '--timeout', 'soon'], /--timeout must be a number/],
  [['https://example.com/', '--exclude', 'tmp'], /--exclude must be a robots.txt pattern/],
  [['https://example.com/', '--header', 'A: secret\r\nB: c'], /--header must look like/],
  [['https://example.com/', '--heder=Cookie: secret'], /--heder/],
  [['https://example.com/', '--header', 'Cookie:', 'secret'], /too many arguments/],
  [['htp://me:secret@example.com'], /not a web address/],
  [[], /Usage/],
])('%j is wrong usage', async (args, message) => {
  const proxy = await serve({});
  const env = { http_proxy: proxy.origin, https_proxy: proxy.origin, no_proxy: '', NO_PROXY: '' };
  const { code, stderr } = await command(args, { cwd: project().folder, env });
  expect([code, proxy.log]).toEqual([2, []]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/secret|^\s+at /m);
});

test('a folder that cannot be made is named before any request', async () => {
  const site = await serve({ '/': [] });
  const { flags, out } = project();
  writeFileSync(out, 'a file');
  const { code, stdout, stderr } = await command([site.url(), ...flags, '--json']);
  expect([code, site.log, JSON.parse(stdout).outcome]).toEqual([1, [], 'failed']);
  expect(stderr).toContain(out);
});

test("a site's text cannot steer the terminal", async () => {
  expect(printable('a\x1b[2J\x9b\u202e\nb')).toBe('a\\u001b[2J\\u009b\\u202e\nb');
  const site = await serve({ '/': html('home', '', '<meta name=robots content="noindex,\x1b]0;owned\x07">') });
  const { code, stderr } = await command([site.url(), ...project().flags]);
  expect(code).toBe(3);
  expect(stderr).toContain('\\u001b]0;owned');
});

test('the manual has every command and option, and no others', () => {
  const program = createProgram();
  const manual = readFileSync('docs/commands.md', 'utf8');
  for (const { _name: name } of program.commands) expect(manual).toContain(`crawlmap ${name}`);
  const documented = [...manual.matchAll(/^\| `(--[a-z-]+)/gm)].map(([, flag]) => flag);
  expect(documented.sort()).toEqual(program.options.map(({ long }) => long).sort());

  const known = new Set([
    '--help',
    ...[program, ...program.commands].flatMap(({ options }) => options.map(({ long }) => long)),
  ]);
  const used = readFileSync('README.md', 'utf8').match(/(?<=crawlmap .*| `)--[a-z][a-z-]+/g);
  expect(used.filter((flag) => !known.has(flag))).toEqual([]);
});
