// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a config's variables are written so
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { nextTime } from '../../dist/config/cron.js';
import { jsonSchemaText } from '../../dist/config/file-schema.js';
import { parseStart } from '../../dist/crawl/start.js';
import { loadConfig } from '../../dist/run/config.js';
import { configFile } from '../support/config.js';

const EXAMPLES = fileURLToPath(new URL('../../config/', import.meta.url));
const url = 'https://example.com/';
const one = (site) => ({ sites: [{ url, ...site }] });

test('a site overrides defaults, and paths are relative to the file', () => {
  const { file, folder } = configFile({
    $schema: 'x.json',
    defaults: { gzip: true, exclude: ['/a'], maxUrls: 10, schedule: '0 3 * * *' },
    sites: [
      { url, out: '../www', browser: 'bin/chrome' },
      { url: 'example.org', gzip: false, exclude: [], storage: 's3://state/a//b/', timezone: 'UTC' },
    ],
  });
  const [first, second] = loadConfig(file, {});
  expect(first.options).toMatchObject({
    gzip: true,
    exclude: ['/a'],
    maxUrls: 10,
    concurrency: 8,
    out: join(folder, '../www'),
    storage: join(folder, 'storage'),
    browser: join(folder, 'bin/chrome'),
  });
  expect(second.options).toMatchObject({ url: 'example.org', gzip: false, exclude: [], storage: 's3://state/a/b' });
  expect(second.timetable).toEqual({ schedule: '0 3 * * *', timezone: 'UTC' });
});

const windows = `\ufeff${JSON.stringify(one({ exclude: ['/für/'] }), null, 2).replaceAll('\n', '\r\n')}\r\n`;
test.each([
  ['UTF-8 with a mark', Buffer.from(windows)],
  ['UTF-16 LE', Buffer.from(windows, 'utf16le')],
  ['UTF-16 BE', Buffer.from(windows, 'utf16le').swap16()],
])('reads %s and CRLF', (_, bytes) => {
  expect(loadConfig(configFile(bytes).file)[0].options.exclude).toEqual(['/für/']);
});

test.each([
  [one({ gzipp: true }), 'sites[0].gzipp is not an option'],
  [{ default: {}, ...one() }, 'default is not an option'],
  [{ defaults: { url }, ...one() }, 'defaults.url is not an option'],
  [{ defaults: { gzip: 'yes' }, ...one() }, 'defaults.gzip must be of type boolean'],
  [one({ header: ['hunter2'] }), 'sites[0].header[0] must look like "Name: value"'],
  [one({ webhook: 'hunter2' }), 'sites[0].webhook must be a whole address'],
  [one({ proxy: 5 }), 'sites[0].proxy must be of type string'],
  [one({ schedule: '61 3 * * *' }), 'sites[0].schedule must be a cron line'],
  [one({ schedule: '2099-01-01T03:00:00' }), 'sites[0].schedule must be a cron line'],
  [one({ schedule: '' }), 'sites[0].schedule must be a cron line'],
  [one({ schedule: '0 3 31 2 *' }), 'sites[0].schedule names a day that never comes'],
  [one({ timezone: 'Mars/Olympus' }), 'sites[0].timezone must be a time zone'],
  [one({ url: 'ftp://me:hunter2@example.com/' }), 'sites[0].url is not a web address'],
  [one({ url: 'https://${HOST}/' }), 'sites[0].url must be a web address, with variables only'],
  [one({ out: '${ROOT}/www' }), 'sites[0].out cannot hold a variable'],
  [one({ out: 'C:\temp' }), 'sites[0].out holds a control character'],
  [one({ header: ['X-Key: ${KEY:-hunter2}'] }), 'sites[0].header holds a ${ that does not begin'],
  [one({ out: '~/www' }), 'sites[0].out begins with ~'],
  [one({ out: 's3://key:hunter2@bucket' }), 'sites[0].out: The address is neither a folder nor'],
  [one({ header: ['X-Key: ${UNSET}'] }), 'sites[0].header needs the environment variable UNSET'],
  [one({ header: ['X-Key: ${EMPTY}'] }), 'sites[0].header needs the environment variable EMPTY'],
  [one({ header: ['X-Key: ${LINES}'] }), 'sites[0].header, with its variables filled in, must look like'],
  [{ sites: [] }, 'sites must name at least one site'],
  [{ sites: [{}] }, 'sites[0].url is missing'],
  [{ sites: [{ url }, { url: 'http://www.example.com/a' }] }, 'sites[1].url is the same site as sites[0].url'],
  [{ defaults: { out: 'a' }, sites: [{ url }, { url: 'example.org', out: './a/' }] }, 'both sites[0] and sites[1]'],
  ['[]', 'the config must be of type object'],
  ['', 'line 1: this is not JSON'],
  ['{\n"sites": [],\n}', 'line 3: this is not JSON: a key is missing, or there is a comma too many'],
  ['{"sites": [{"header": [hunter2]}]}', 'line 1: this is not JSON: keys and texts must stand in'],
  ['{"sites": [{"out": "C:\\www"}]}', 'a backslash in a text must be doubled'],
  ['{"sites": [{"out": "a",\n"out": "b"}]}', 'line 2: sites[0].out is given twice'],
  [Buffer.from('{"sites": [{"out": "für"}]}', 'latin1'), 'line 1: this is not UTF-8'],
])('refuses config %#, naming the file and no secret', (config, expected) => {
  const { file } = configFile(config);
  const load = () => loadConfig(file, { EMPTY: '', LINES: 'hunter2\r\nHost: other' });
  expect(load).toThrow(expected);
  expect(load).toThrow(expect.objectContaining({ kind: 'usage', message: expect.stringContaining(file) }));
  expect(load).not.toThrow('hunter2');
});

test('fills in variables, whatever signs a password holds, and leaves a command to its shell', () => {
  const env = { PASSWORD: 'p@ss/w#r?d:%41 ü$&', TOKEN: 'a$1${HOOK}\n', HOOK: 'https://hooks.example.com/a?b' };
  const config = one({
    url: 'https://me:${PASSWORD}@example.com/',
    header: ['X-Key: ${TOKEN} $${TOKEN}'],
    webhook: '${HOOK}',
    afterPublish: 'echo "${TOKEN}"',
  });
  const [site] = loadConfig(configFile(config).file, env);
  expect(site.url).toBe(url);
  expect(parseStart(site.options.url).authorization).toBe(
    `Basic ${Buffer.from(`me:${env.PASSWORD}`).toString('base64')}`,
  );
  expect(site.options).toMatchObject({
    header: ['X-Key: a$1${HOOK} ${TOKEN}'],
    webhook: env.HOOK,
    afterPublish: 'echo "${TOKEN}"',
  });
});

test.each([
  ['summer', '2030-07-01T12:00Z', ['2030-07-02T00:30', '2030-07-03T00:30']],
  ['the night that skips the hour', '2030-03-30T12:00Z', ['2030-03-31T01:00', '2030-04-01T00:30']],
  ['the night that repeats the hour', '2030-10-26T12:00Z', ['2030-10-27T00:30', '2030-10-28T01:30']],
])('a schedule runs once a day in its time zone: %s', (_, after, expected) => {
  const timetable = { schedule: '30 2 * * *', timezone: 'Europe/Berlin' };
  const first = nextTime(timetable, Date.parse(after));
  expect([first, nextTime(timetable, first)].map((time) => new Date(time).toISOString().slice(0, 16))).toEqual(
    expected,
  );
});

test('the JSON Schema is current; `npm run schema` writes it', () => {
  expect(readFileSync(join(EXAMPLES, 'crawlmap.schema.json'), 'utf8')).toBe(jsonSchemaText());
});

test('the example configs load', () => {
  const env = { ALERT_WEBHOOK: url, NEWS_INDEXNOW_KEY: '0123456789abcdef', STAGING_PASSWORD: 'x' };
  const names = readdirSync(EXAMPLES).filter((name) => /(?<!schema)\.json$/.test(name));
  const sizes = Object.fromEntries(names.map((name) => [name, loadConfig(join(EXAMPLES, name), env).length]));
  expect(sizes).toEqual({ 'one-site.json': 1, 'many-sites.json': 3 });
});
