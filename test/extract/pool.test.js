import { availableParallelism } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { PooledReader } from '../../dist/extract/pool.js';
import { Reader } from '../../dist/extract/read.js';
import { siteAt } from '../../dist/rules/scope.js';
import { html, times, words } from '../support/server.js';

const settings = { site: siteAt('https://site.test', '/') };
const sources = times(20, (i) => {
  const body = html(i, times(60, (j) => `<p>${words([i, j])} <a href="../é${j}">on</a>`).join(''));
  return { key: `/a/${i}`, contentType: 'text/html; charset=utf-8', body: Buffer.from(body), now: 0 };
});

test.skipIf(availableParallelism() < 2)(
  'a thread reads as the main one does, and closing it loses no page',
  async () => {
    const expected = await Promise.all(sources.map((source) => new Reader(settings).read(source)));
    const pool = new PooledReader(settings);
    onTestFinished(() => pool.close());
    // A reading that the main thread made is there at once. One from a thread takes a turn of the event loop.
    for (let isFromThread = false; !isFromThread; ) {
      const readings = Promise.all(sources.map((source) => pool.read(source)));
      const turn = new Promise((resolve) => setImmediate(resolve));
      isFromThread = (await Promise.race([readings, turn])) === undefined;
      await Promise.all([readings, turn]);
    }

    expect(await Promise.all(sources.map((source) => pool.read(source)))).toEqual(expected);
    const underWay = sources.map((source) => pool.read(source));
    await pool.close();
    expect(await Promise.all(underWay)).toEqual(expected);
  },
);
