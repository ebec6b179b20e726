import '../support/short-waits.js';
import { expect, test } from 'vitest';
import { tellIndexNow, tellWebhook } from '../../dist/output/notify.js';
import { serve } from '../support/server.js';

test.each([
  ['a passing 429', [429, 429, 200], {}, undefined],
  ['a lasting 429', Array(7).fill(429), {}, /answered 429/],
  ['a wait of an hour', [429], { 'retry-after': '3600' }, /answered 429/],
  ['a 404', [404], {}, /answered 404/],
])('a webhook that answers with %s is asked as often as may help', async (_, statuses, headers, warning) => {
  const hook = await serve({ '*': () => ({ status: statuses[hook.log.length - 1], headers, body: '' }) });
  const result = await tellWebhook({ webhook: hook.url('/hook'), timeout: 5 }, 'site.test', 'failed', 'It is down.');
  expect([hook.log.length, result]).toEqual([statuses.length, warning && expect.stringMatching(warning)]);
});

test('IndexNow that is still verifying the key is not said to miss it', async () => {
  const engine = await serve({ '*': { status: 403, body: '{"errorCode":"SiteVerificationNotCompleted"}' } });
  const [options, base] = [{ indexnowUrl: engine.url(), indexnowKey: 'abcdef12', timeout: 5 }, 'https://site.test/'];
  const warning = await tellIndexNow(options, { waiting: () => [base] }, base, base);
  expect(warning).toMatch(/403\)\. It is still verifying.*next time/);
});
