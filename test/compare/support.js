import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import { compare, write } from '../../dist/index.js';
import { project } from '../support/run.js';

export const SITE = 'https://example.com';

export const logLine = (target, status = 200, { method = 'GET', agent = 'Mozilla/5.0' } = {}) =>
  `192.0.2.7 - - [02/Jan/2027:10:00:00 +0000] "${method} ${target} HTTP/1.1" ${status} 512 "-" "${agent}"\n`;

/** A project that can save files by name and compare them with the site at `url`. */
export function comparing(url) {
  const place = project();
  function save(name, content) {
    writeFileSync(join(place.folder, name), content);
    return join(place.folder, name);
  }
  const run = (files, options) =>
    compare(
      url,
      Object.entries(files).map(([name, content]) => save(name, content)),
      { storage: place.storage, ...options },
    );
  return { ...place, save, compare: run };
}

/** The same, for a published list of paths on example.com. */
export async function published(paths = ['/', '/a']) {
  const place = comparing(SITE);
  await write({ urls: paths.map((path) => SITE + path), out: place.out, storage: place.storage });
  return place;
}

export const pathOf = (url) => url?.replace(/^https?:\/\/[^/]+/, '');

/** Each missing path with its hits, in their order. */
export const hitsOf = ({ missing }) => missing.map(({ url, hits }) => `${pathOf(url)} ${hits}`);

export function zip(members) {
  const numbers = (...values) => Buffer.from(new Uint32Array(values).buffer);
  const [bodies, directory] = [[], []];
  for (const [name, content] of Object.entries(members)) {
    const [bytes, packed, label] = [Buffer.from(content), deflateRawSync(content), Buffer.from(name)];
    const facts = [
      Buffer.from([20, 0, 0, 8, 8, 0]),
      numbers(0, crc32(bytes), packed.length, bytes.length, label.length),
    ];
    const offset = Buffer.concat(bodies).length;
    directory.push(Buffer.from('PK\x01\x02\x14\0'), ...facts, Buffer.alloc(10), numbers(offset), label);
    bodies.push(Buffer.from('PK\x03\x04'), ...facts, label, packed);
  }
  const [body, list] = [Buffer.concat(bodies), Buffer.concat(directory)];
  const end = numbers(0x06054b50, 0, Object.keys(members).length * 0x10001, list.length, body.length);
  return Buffer.concat([body, list, end, Buffer.alloc(2)]);
}
