import { readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { command, project, startCommand } from '../support/run.js';
import { serve } from '../support/server.js';
import { childrenOf, data, descendantsOf, hasProc, hidden, isRunning, scripted, withBrowser } from './support.js';

test('without a working browser the run fails before its first request, and says what to do', async () => {
  const site = await serve({ '/': [] });
  const { flags, folder } = project();
  const dud = join(folder, 'dud');
  writeFileSync(dud, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const run = (args, env) => command([site.url(), '--render', ...flags, ...args], { env });
  if (process.platform === 'linux')
    expect(await run([], { PATH: folder })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('install chromium'),
    });
  expect(await run(['--browser', folder])).toMatchObject({ code: 2, stderr: expect.stringContaining('--browser') });
  expect(await run(['--browser', dud])).toMatchObject({ code: 1, stderr: expect.stringContaining('did not start') });
  expect(site.log).toEqual([]);
});

test('a plain crawl loads neither Crawlee nor Playwright', async () => {
  const site = await serve({ '/': [] });
  const { flags, folder } = project();
  const spy = join(folder, 'spy.cjs');
  writeFileSync(spy, `process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')))`);
  const { stderr } = await command([site.url(), ...flags], { nodeOptions: ['--require', spy] });
  expect(stderr).toContain('better-sqlite3');
  expect(stderr).not.toMatch(/crawlee|playwright/);
});

/** Starts a crawl, and resolves while its homepage is in the browser, waiting for data. */
async function midRender() {
  let reach;
  let release;
  const reached = new Promise((resolve) => (reach = resolve));
  const released = new Promise((resolve) => (release = resolve));
  const site = await serve({
    '/': scripted('home', `fetch(${hidden('/api')}).then(() => show(${hidden('/next')}))`),
    '/next': scripted('next', 'show()'),
    '/api': () => {
      reach();
      return released.then(() => data(1));
    },
  });
  const work = project();
  const run = startCommand([site.url(), '--render', '--timeout', '6', '--json', ...work.flags], {
    env: { TMPDIR: work.folder },
  });
  await reached;
  const processes = descendantsOf(run.child.pid);
  expect(processes.length).toBeGreaterThan(1);
  const allGone = () => vi.waitFor(() => expect(processes.filter(isRunning)).toEqual([]), 60_000);
  return { ...run, work, release, allGone, browser: childrenOf(run.child.pid)[0] };
}

withBrowser('the browser', () => {
  test.skipIf(!hasProc).each([
    ['crashes', 'SIGKILL'],
    ['hangs', 'SIGSTOP'],
  ])('costs only a retry when it %s', async (_, signal) => {
    const run = await midRender();
    process.kill(run.browser, signal);
    run.release();
    expect(await run.done).toMatchObject({ code: 0, stderr: '' });
    expect(run.work.listed()).toEqual(['/', '/next']);
    await run.allGone();
  });

  test.skipIf(!hasProc).each(['SIGKILL', 'SIGINT'])(
    'does not outlive %s, and no port is open meanwhile',
    async (signal) => {
      const run = await midRender();
      const { pid } = run.child;
      const files = readdirSync(`/proc/${pid}/fd`).map((name) => readlinkSync(`/proc/${pid}/fd/${name}`));
      const listening = readdirSync('/proc/net')
        .filter((name) => /^tcp6?$/.test(name))
        .flatMap((name) => readFileSync(`/proc/net/${name}`, 'utf8').split('\n'))
        .map((line) => line.trim().split(/\s+/))
        .filter((cells) => cells[3] === '0A');
      expect(listening.length).toBeGreaterThan(0);
      expect(listening.filter((cells) => files.includes(`socket:[${cells[9]}]`))).toEqual([]);
      run.child.kill(signal);
      // Ctrl-C is still crawlmap's own to handle.
      expect((await run.done).code).toBe(signal === 'SIGINT' ? 130 : null);
      await run.allGone();
      expect(run.work.files()).not.toHaveProperty(['sitemap.xml']);
    },
  );
});
