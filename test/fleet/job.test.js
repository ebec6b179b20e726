import { expect, test } from 'vitest';
import { check } from '../../dist/config/check.js';
import { crawlSchema } from '../../dist/config/schema.js';
import { equip, jobFor, readJob } from '../../dist/fleet/job.js';
import { redacted } from '../../dist/fleet/redact.js';
import { loadConfig } from '../../dist/run/config.js';
import { configFile } from '../support/config.js';

const url = 'https://example.com/';
const plain = { own: {}, sites: undefined };
const siteWith = (settings) => loadConfig(configFile({ sites: [{ url, ...settings }] }).file)[0];

test.each([
  ['url', 'https://me:hunter2@example.com/'],
  ['header', ['X-Key: hunter2']],
  ['proxy', 'http://me:hunter2@proxy.example.com/'],
  ['indexnowKey', 'hunter2hunter2'],
])('a job leaves out the secret in %s, and is not run without it', (key, value) => {
  const site = siteWith({ [key]: value });
  const job = readJob(jobFor(site));
  expect(JSON.stringify(job)).not.toContain('hunter2');
  expect(() => equip(job, plain)).toThrow(`the worker lacks its ${key}`);
  const holding = (own) => ({ own: {}, sites: new Map([[site.name, own]]) });
  expect(() => equip(job, holding(siteWith({})))).toThrow('Give every worker the current config');
  expect(equip(job, holding(site))).toEqual({ options: site.options, warnings: [] });
});

test.each(['webhook', 'afterPublish', 'browser'])("%s is the worker's own, or is left out with a warning", (key) => {
  const job = readJob(jobFor(siteWith({ [key]: 'https://example.org/hunter2'.slice(key === 'webhook' ? 0 : 8) })));
  expect(JSON.stringify(job)).not.toContain('hunter2');
  expect(equip(job, plain).warnings).toEqual([expect.stringContaining(`${key} was left out`)]);
  expect(equip(job, { own: { [key]: 'mine' } })).toMatchObject({ options: { [key]: 'mine' }, warnings: [] });
});

test('a password that was pasted into another address stays out of the job', () => {
  const pasted = 'https://me:hunter2@example.com/@b';
  const { settings } = jobFor(siteWith({ seed: [pasted, '/c@d'], publicUrl: pasted }));
  expect(settings).toMatchObject({ seed: [`${url}@b`, '/c@d'], publicUrl: `${url}@b` });
  expect(() => jobFor(siteWith({ publicUrl: 'https://jane.doe:123/x@example.com/' }))).toThrow(/publicUrl.*%2F/);
});

test.each(['afterPublish', 'browser', 'header', 'proxy', 'webhook', 'indexnowUrl', 'url'])(
  'a job that sets %s is refused',
  (key) => {
    expect(() => readJob({ ...jobFor(siteWith({})), settings: { [key]: url } })).toThrow('is refused');
  },
);

test("a job neither reads the worker's variables nor steers a site of its config", () => {
  const site = siteWith({ header: ['X-Key: hunter2'] });
  const job = { name: site.name, url: `https://me:\${PATH}@example.org/`, settings: { insecure: true }, withheld: [] };
  expect(equip(job, plain).options.url).toBe(job.url);
  const equipment = { own: {}, sites: new Map([[site.name, site]]) };
  expect(equip(job, equipment)).toEqual({ options: site.options, warnings: [expect.stringContaining('insecure')] });
  expect(() => equip({ ...job, name: 'example.org' }, equipment)).toThrow("not in the worker's --config");
});

test('a result loses the secrets that a site echoed', () => {
  const header = ['Authorization: Bearer token-one', 'Cookie: a=token-two; b=dG9rZW4z==', 'DNT: 1'];
  const options = check(crawlSchema, { url: 'https://me:pass%2Fword@example.com/', header });
  const error = '1 token-one token-two dG9rZW4z%3D%3D pass/word pass%2Fword';
  expect(redacted({ url, outcome: 'failed', error }, options).error).toBe('1 *** *** *** *** ***');
});

test('a job cannot make a worker read a folder that its own config does not name', () => {
  expect(() => equip(readJob(jobFor(siteWith({ url: './dist', publicUrl: url }))), plain)).toThrow('--config');
});
