import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { placeAddress } from '../../dist/config/place.js';
import { siteNames } from '../../dist/run/stored.js';
import { configFile } from '../support/config.js';

test.each([
  ['S3://bucket//a/b/', 's3://bucket/a/b'],
  ['s3://bucket/', 's3://bucket'],
  ['www/../maps/', resolve('maps')],
])('%s has one spelling', (place, expected) => {
  expect(placeAddress(place)).toBe(expected);
});

test.each(['s3://', 's3:/bucket', 's3://bucket/../other', 'https://example.com/maps'])('%s is refused', (place) => {
  expect(() => placeAddress(place)).toThrow('is neither a folder nor s3://');
});

test('storage that is missing holds no site, and storage that is a file is an error', async () => {
  const { file, folder } = configFile('');
  expect(await siteNames(`${folder}/missing`)).toEqual([]);
  await expect(siteNames(file)).rejects.toMatchObject({ kind: 'failed', message: expect.stringContaining(file) });
});
