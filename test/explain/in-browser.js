import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { CHROMIUM, launch } from './browser.js';

if (!CHROMIUM) console.warn('Skipped: the tests of report.html in a browser, since no Chromium is on PATH.');

/** Starts a browser for a group of tests, and gives the function that opens a report in it. */
export function reports() {
  let browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  /** Its test fails if the page logs an error, or asks for anything but what the reader goes to. */
  return async ({ report }, { now, ...options } = {}) => {
    const page = await browser.newPage(options);
    const trouble = [];
    const isReport = () => page.url().startsWith('file:');
    page.on('console', (message) => isReport() && trouble.push(message.text()));
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('request', (request) => request.isNavigationRequest() || !isReport() || trouble.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(trouble).toEqual([]);
    });
    if (now) await page.clock.setFixedTime(now);
    await page.goto(report.startsWith('http') ? report : pathToFileURL(report).href);
    if (options.javaScriptEnabled !== false && (await page.locator('.data').count()) > 0) await loaded(page);
    return page;
  };
}

export const loaded = (page) => page.locator('#found', { hasNotText: 'Loading' }).waitFor();

export const shownUrls = (page) => page.locator('#rows td:first-child > .url').allTextContents();

export const rowsOf = async (page, selector) =>
  (await page.locator(selector).allInnerTexts()).map((text) => text.trim().replace(/\s+/g, ' '));

/** The words of a command that the report gives, as a shell reads them. */
export const wordsOf = (line) => line.match(/'[^']*'|\S+/g).map((word) => word.replace(/^'(.*)'$/, '$1'));
