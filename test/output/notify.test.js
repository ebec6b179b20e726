import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { tellIndexNow } from '../../dist/output/notify.js';
import { webhookBody } from '../../dist/output/webhook-body.js';
import { openDatabase } from '../../dist/store/database.js';
import { Notices } from '../../dist/store/notices.js';
import { scratch } from '../support/folder.js';
import { flat, nightly, paths, warningsOf } from '../support/nights.js';
import { html, serve } from '../support/server.js';

/** A service that keeps the JSON that is posted to it. */
async function service() {
  const inbox = { posts: [], status: 200 };
  const server = await serve({
    async '*'(_, request) {
      inbox.posts.push(await json(request));
      return { status: inbox.status, body: '' };
    },
  });
  return Object.assign(inbox, server);
}

describe('IndexNow', () => {
  const indexnowKey = '0123456789abcdef';

  test('gets just the changed URLs, and next time what it did not accept', async () => {
    const engine = await service();
    const run = await nightly(flat(paths(20)), { indexnowKey, indexnowUrl: engine.url('/indexnow') });
    await run.crawl();
    await run.night();
    expect([engine.posts, run.read(`${indexnowKey}.txt`)]).toEqual([[], indexnowKey]);

    Object.assign(run.site.pages, { '/p000': undefined, '/p001': ['/new'], '/new': [] });
    engine.status = 429;
    const refused = await run.night();
    expect([refused.outcome, ...warningsOf(refused)]).toEqual(['published', expect.stringMatching(/429.*next time/)]);
    run.site.pages['/p002'] = html('edited');
    engine.status = 202;
    await run.night();
    await run.night();
    const { url } = run.site;
    expect(engine.posts.slice(1)).toEqual([
      {
        host: new URL(url()).host,
        key: indexnowKey,
        keyLocation: url(`/${indexnowKey}.txt`),
        urlList: ['/new', '/p000', '/p001', '/p002'].map(url),
      },
    ]);
  });

  test.each([
    [403, /did not find the key.*key file/],
    [422, /does not take the key for the URLs/],
    [400, /Check --indexnow-url/],
  ])('%i is given its cause, and the URLs wait until it is mended', async (status, cause) => {
    const engine = Object.assign(await service(), { status });
    const run = await nightly(flat(paths(1)), { indexnowKey, indexnowUrl: engine.url() });
    await run.crawl();
    run.site.pages['/p000'] = html('edited');
    const warnings = warningsOf(await run.night());
    expect(warnings).toEqual([expect.stringMatching(cause)]);
    expect(warnings[0]).not.toMatch(new RegExp(`next time|${indexnowKey}`));
    engine.status = 200;
    await run.night();
    expect(engine.posts.at(1).urlList).toEqual([run.site.url('/p000')]);
  });

  test('is told after the command that deploys, and not if that fails', async () => {
    const [run, told] = [await nightly(flat(paths(1))), []];
    const deployed = join(run.folder, 'deployed');
    const engine = await serve({ '/': () => told.push(existsSync(deployed)) && { body: '' } });
    const options = { indexnowKey, indexnowUrl: engine.url() };
    await run.crawl(options);
    run.site.pages['/p000'] = html('edited');
    await run.night({ ...options, afterPublish: 'exit 1' });
    for (const _ of [1, 2]) await run.night({ ...options, afterPublish: `touch '${deployed}'` });
    expect(told).toEqual([true]);
  });

  test('a key in a subfolder is warned of on the first night, and then looked for where it would count', async () => {
    const engine = await service();
    const run = await nightly(flat(paths(1)), { indexnowKey, indexnowUrl: engine.url() });
    const sitemapUrl = run.site.url('/maps/');
    expect((await run.crawl({ sitemapUrl })).warnings).toContainEqual(expect.stringMatching(/key file.*not cover/));
    run.site.pages['/p000'] = html('edited');
    await run.night({ sitemapUrl });
    expect(engine.posts).toMatchObject([{ keyLocation: run.site.url(`/${indexnowKey}.txt`) }]);
  });

  test('hears nothing of a run that is held back', async () => {
    const engine = await service();
    const run = await nightly(flat(paths(9)), { indexnowKey, indexnowUrl: engine.url() });
    await run.crawl();
    run.site.pages = flat([]);
    await run.night();
    run.site.pages = flat(paths(9));
    await run.night();
    expect(engine.posts).toEqual([]);
  });

  test('gets at most 10,000 URLs at a time', async () => {
    const engine = await service();
    const db = openDatabase(join(scratch(), 'state.db'));
    const publicBase = 'https://site.test/';
    db.prepare('INSERT INTO notice SELECT value, 0 FROM json_each(?)').run(JSON.stringify(paths(10_001, publicBase)));
    await tellIndexNow(
      { indexnowKey, indexnowUrl: engine.url(), timeout: 30 },
      new Notices(db),
      publicBase,
      publicBase,
    );
    db.close();
    expect(engine.posts.map(({ urlList }) => urlList.length)).toEqual([10_000, 1]);
  });
});

describe('the webhook', () => {
  test("hears of a held-back and a failed run, of no other, and of none of the site's secrets", async () => {
    const hook = await service();
    const run = await nightly(flat(paths(9)), { webhook: hook.url('/hook?token=1'), header: ['X-Key: hunter2'] });
    await run.crawl();
    run.site.pages = { ...flat([]), '/sitemap.xml': run.read('sitemap.xml') };
    await run.night();
    run.site.pages = {};
    await expect(run.night({ url: run.site.url().replace('//', '//me:hunter2@') })).rejects.toThrow(/404/);
    expect(hook.posts).toMatchObject([
      { site: run.site.url(), outcome: 'held', message: expect.stringContaining('--force') },
      { site: run.site.url(), outcome: 'failed', message: expect.stringContaining('404') },
    ]);
    expect(hook.log.map(({ path }) => path)).toEqual(['/hook?token=1', '/hook?token=1']);
    expect(JSON.stringify([hook.posts, hook.log])).not.toMatch(/hunter2|authorization/);
  });

  test('of a chat service gets the body that it takes, in which a text stays text', () => {
    const alert = {
      site: 'https://site.test/',
      outcome: 'held',
      message: `[a](b) \`\`\` <!here> @all ${'x'.repeat(5000)}`,
    };
    const bodyFor = (address) => webhookBody(new URL(`https://${address}`), alert);
    const text = expect.stringMatching(/^crawlmap: .*held back.*‹!here> @\u200ball/);
    for (const address of ['hooks.slack.com/a', 'discord.com/api/webhooks/1/a/slack', 'discord.com.example/'])
      expect(bodyFor(address)).toEqual({ ...alert, text });
    const discord = bodyFor('discord.com/api/webhooks/1/a');
    expect(discord).toEqual({ content: expect.stringMatching(/^```\n[^`]+\n```$/), allowed_mentions: { parse: [] } });
    expect(discord.content.length).toBeLessThanOrEqual(2000);
    expect(bodyFor('chat.googleapis.com/v1/spaces/a/messages')).toEqual({ text });
    for (const host of ['a.webhook.office.com', 'a.b.logic.azure.com', 'a.environment.api.powerplatform.com']) {
      expect(bodyFor(host)).toMatchObject({
        type: 'message',
        attachments: [{ content: { type: 'AdaptiveCard', body: [{ inlines: [{ type: 'TextRun', text }] }] } }],
      });
    }
  });

  test('one that refuses is named without its path, beside the first error', async () => {
    const hook = Object.assign(await service(), { status: 403 });
    const run = await nightly({}, { webhook: hook.url('/secret') });
    const { message } = await run.crawl().catch((error) => error);
    expect(message).toMatch(/answered 404.*\n.*webhook was not told.*403/);
    expect(message).not.toContain('secret');
  });
});

describe('--after-publish', () => {
  test('runs once the files are there, with its values in the environment, and not after a held run', async () => {
    const run = await nightly(flat(paths(9)));
    const [out, log] = [join(run.folder, "a b'$HOME"), join(run.folder, 'log')];
    const afterPublish = `echo "$CRAWLMAP_SITE $CRAWLMAP_LISTED $CRAWLMAP_ADDED $CRAWLMAP_FILES_WRITTEN" $(wc -l < "$CRAWLMAP_OUT/urllist.txt") >> '${log}'`;
    await run.crawl({ out, afterPublish });
    await run.night({ out, afterPublish });
    run.site.pages = flat([]);
    await run.night({ out, afterPublish });
    expect(readFileSync(log, 'utf8')).toBe(`${run.site.url()} 10 10 3 10\n${run.site.url()} 10 0 0 10\n`);
  });

  test('one that fails is a warning with its last words, and the webhook hears of it', async () => {
    const hook = await service();
    const run = await nightly(flat([]), { afterPublish: 'echo no route >&2; exit 7', webhook: hook.url() });
    const warning = expect.stringMatching(/are published.*exited with 7\. no route/);
    expect(await run.crawl()).toMatchObject({ outcome: 'published', warnings: [warning] });
    expect(hook.posts).toMatchObject([{ outcome: 'failed', message: warning }]);
  });
});
