import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { register } from '../../src/cli/commands/validate.js';
import { times } from '../support/server.js';
import { SITE, url, urlset, write } from './support.js';

function program() {
  const command = new Command().exitOverride();
  register(command);
  return command;
}

async function run(content, ...flags) {
  const path = write({ 'sitemap.xml': content });
  const stdout = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await program().parseAsync(['validate', path, ...flags], { from: 'user' });
    return { path, code: process.exitCode, output: stdout.mock.calls.map(([text]) => text).join('') };
  } finally {
    stdout.mockRestore();
    process.exitCode = undefined;
  }
}

test('notes alone exit with 0', async () => {
  const { path, code, output } = await run(urlset([url('/a#b')]));
  expect(code).toBe(0);
  expect(output).toBe(
    `${path}:3: note: "${SITE}/a#b" has a fragment, which search engines drop [url]\nValid: 1 URL in 1 file, 1 note.\n`,
  );
});

test('errors exit with 1, and those that are not shown are counted', async () => {
  const { code, output } = await run(urlset(times(5, () => url('/a'))), '--max-findings', '1');
  expect(code).toBe(1);
  expect(output.split('\n').slice(1)).toEqual([
    'Not shown: 3 more errors [duplicate]. Raise --max-findings to see more.',
    'Invalid: 5 URLs in 1 file, 4 errors.',
    '',
  ]);
});

test('--json prints one object', async () => {
  const { path, code, output } = await run(urlset([url('/a b')]), '--json');
  expect(code).toBe(1);
  expect(JSON.parse(output)).toMatchObject({ valid: false, findings: [{ file: path, line: 3, rule: 'escaping' }] });
});

test.each([[[]], [['--json']]])('no control character of a file is printed, with flags %j', async (flags) => {
  const { output } = await run(`${SITE}/\x1b[2J\n\x1b]0;title\x07\n\x9b31m\u202e\n`, ...flags);
  expect(output).toContain('u001b[2J');
  expect(output).toContain('u009b31m');
  expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
});

test('a wrong value is refused by its flag', async () => {
  await expect(run('', '--max-findings', 'many')).rejects.toThrow('--max-findings must be a whole number');
});

test('the docs name every flag', () => {
  const docs = readFileSync(new URL('../../docs/validate.md', import.meta.url), 'utf8');
  const flags = program().commands[0].options.map(({ long }) => long);
  expect(flags).toContain('--check-urls');
  expect(flags.filter((flag) => !docs.includes(`\`${flag}`))).toEqual([]);
});
