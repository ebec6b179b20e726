import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { validate } from '../../src/validate/validate.js';
import { times } from '../support/server.js';
import { mutator, ORIGINALS } from './mutations.js';
import { write } from './support.js';

const SCHEMAS = fileURLToPath(new URL('../../../shared/data/xsd', import.meta.url));
const FILES = 1_500;

/** Where the protocol asks for more than the schemas can say. Any other difference fails the test. */
const STRICTER = {
  'one host, scheme and port': /has another (host|scheme|port)/,
  'no URL twice': /is a duplicate/,
  'whole http or https URLs, where xsd:anyURI takes any reference': /not an absolute|user name or password/,
  'URLs escaped as in RFC 3986, where xsd:anyURI escapes them itself': /percent-encode it|not ASCII/,
  'UTF-8 alone': /declares the encoding/,
  "W3C Datetime's four-digit years": /"(-|\d{5})[^"]*" is not a W3C date/,
};

const isStricter = ({ message }) => Object.values(STRICTER).some((pattern) => pattern.test(message));

test.for(Object.keys(ORIGINALS))('agrees with xmllint and %s on mutated files', async (schema, { skip }) => {
  skip(!existsSync(SCHEMAS), 'the sitemaps.org schemas are not in ../shared/data/xsd');
  skip(spawnSync('xmllint', ['--version']).status !== 0, 'xmllint is not installed');

  const mutate = mutator(20_050_603);
  const files = Object.fromEntries(times(FILES, (i) => [`${i}.xml`, mutate(ORIGINALS[schema])]));
  const cwd = dirname(write(files));
  const flags = ['--nonet', '--noout', '--schema', join(SCHEMAS, schema)];
  const { stderr } = spawnSync('xmllint', [...flags, ...Object.keys(files)], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });

  const outcomes = { accepted: [], refused: [], stricter: [], different: [] };
  for (const [name, content] of Object.entries(files)) {
    const theirs = `\n${stderr}`.includes(`\n${name} validates`);
    const { valid, findings } = await validate(join(cwd, name), { indexOnly: true });
    const errors = findings.filter(({ severity }) => severity === 'error');
    if (valid === theirs) outcomes[valid ? 'accepted' : 'refused'].push(name);
    else outcomes[theirs && errors.every(isStricter) ? 'stricter' : 'different'].push({ content, errors });
  }
  expect(outcomes.different).toEqual([]);
  expect(outcomes.accepted.length).toBeGreaterThan(FILES / 10);
  expect(outcomes.refused.length).toBeGreaterThan(FILES / 2);
  expect(outcomes.stricter.length).toBeLessThan(FILES / 10);
});
