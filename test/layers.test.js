import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, normalize, sep } from 'node:path';
import { expect, test } from 'vitest';

// A file imports only from its own part of src/ and from the parts on earlier lines.
const LAYERS = [
  ['declared.ts', 'errors.ts', 'limits.ts', 'model.ts', 'protocol.ts', 'summary.ts', 'version.ts', 'wording.ts'],
  ['config'],
  ['rules'],
  ['extract', 'net', 'store'],
  ['judge'],
  ['crawl'],
  ['settle', 'output', 'validate'],
  ['run'],
  ['explain'],
  ['compare'],
  ['fleet'],
  ['index.ts'],
  ['cli'],
];

const partOf = (file) => file.split(sep)[0].replace(/\.js$/, '.ts');
const layerOf = (file) => LAYERS.findIndex((parts) => parts.includes(partOf(file)));
const sources = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => ({ file, text: readFileSync(join('src', file), 'utf8') }));

test('imports go one way', () => {
  expect(sources.filter(({ file }) => layerOf(file) < 0).map(({ file }) => file)).toEqual([]);
  const wrong = sources.flatMap(({ file, text }) =>
    [...text.matchAll(/(?:from |import\()'(\.[^']+\.js)'/g)]
      .map(([, path]) => normalize(join(dirname(file), path)))
      .filter((target) => partOf(target) !== partOf(file) && layerOf(target) >= Math.max(layerOf(file), 1))
      .map((target) => `${file} -> ${target}`),
  );
  expect(wrong).toEqual([]);
});

test('only the command prints, exits or handles signals', () => {
  const forbidden = /\bconsole\.\w+\(|process\.(?:stdout|stderr|exit\b|on\(|once\()/;
  expect(
    sources.filter(({ file, text }) => partOf(file) !== 'cli' && forbidden.test(text)).map(({ file }) => file),
  ).toEqual([]);
});

test('only the store speaks SQL', () => {
  const sql = /\bdb\s*\.(?:prepare|exec|pragma)\b/;
  expect(
    sources.filter(({ file, text }) => partOf(file) !== 'store' && sql.test(text)).map(({ file }) => file),
  ).toEqual([]);
});
