import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium, type LaunchOptions, type Page } from 'playwright-core';
import { CrawlmapError } from '../../errors.js';
import { loadCrawlee } from './crawlee.js';

const { BrowserPool, PlaywrightPlugin } = loadCrawlee();

/** Chromium grows with use, so it is replaced after this many tabs. */
const TABS_PER_BROWSER = 48;
/** A browser that takes longer to start, or to open a tab, has hung. */
const OPEN_SECONDS = 60;
const CLOSE_MS = 5_000;
const NEVER_SECONDS = 2_000_000;

const DISABLED_FEATURES = [
  // A new frame and compositor for each page, and processes kept ready for windows that nobody sees.
  'RenderDocument,ProactivelySwapBrowsingInstance,BackForwardCache,SpareRendererForSitePerProcess',
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI',
  // This list replaces Playwright's, so it repeats those of Playwright's that matter here.
  'AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable',
  'LensOverlay,MediaRouter,PaintHolding,AvoidCorsURLLoaderRestartOnRedirect,OptimizationHints,Translate',
];

const ARGUMENTS = [
  // The browser has no network. All that a page gets is handed to it, so what is not intercepted (sockets, prefetches,
  // popups, the browser's own services) cannot leave it.
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--no-proxy-server',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  // Unlike refusing each image, this fires no error event, on which pages put a placeholder in its place.
  '--blink-settings=imagesEnabled=false',
  '--disable-gpu',
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
];

/** Playwright keeps the process to itself, and waits half a minute for one that has hung. */
async function launch(options: LaunchOptions): Promise<[Browser, ChildProcess | undefined]> {
  const mark = `--crawlmap=${randomUUID()}`;
  const spawned: ChildProcess[] = [];
  const listen = (message: unknown): void => void spawned.push((message as { process: ChildProcess }).process);
  subscribe('child_process', listen);
  try {
    const browser = await chromium.launch({ ...options, args: [...(options.args ?? []), mark] });
    return [browser, spawned.find(({ spawnargs }) => spawnargs.includes(mark))];
  } finally {
    unsubscribe('child_process', listen);
  }
}

function launchFailure(file: string, cause: Error): CrawlmapError {
  const advice = /sandbox/i.test(cause.message.replaceAll('--no-sandbox', ''))
    ? 'Its sandbox does not work here. Allow user namespaces, or give --browser a script that runs it with --no-sandbox.'
    : 'Check that it is Chromium or Chrome and starts by itself, or name another with --browser.';
  const said = /\[err\] (.+)/.exec(cause.message)?.[1] ?? cause.message.split('\n', 1)[0];
  return new CrawlmapError('failed', `The browser ${file} did not start (${said?.slice(0, 300)}). ${advice}`, {
    cause,
  });
}

/** Crawlee's pool of browsers. Each is driven through a pipe and exits when that closes, so none outlives this process. */
export class Browsers {
  readonly #pool;
  readonly #userAgent: string;
  readonly #processes = new Map<Browser, ChildProcess | undefined>();
  readonly #opening = new Set<Promise<unknown>>();
  #isClosed = false;

  constructor(file: string, userAgent: string) {
    this.#userAgent = userAgent;
    const start = async (options: LaunchOptions): Promise<Browser> => {
      if (this.#isClosed) throw new Error('the run has ended');
      const [browser, child] = await launch(options).catch((error) => Promise.reject(launchFailure(file, error)));
      this.#processes.set(browser, child);
      browser.on('disconnected', () => {
        for (const controller of this.#pool.activeBrowserControllers)
          if ((controller as { browser: unknown }).browser === browser) this.#pool.retireBrowserController(controller);
        void this.#kill(browser);
      });
      if (this.#isClosed) await this.#kill(browser);
      return browser;
    };
    // Crawlee's own launch would send the browser through its proxy. Its types are those of the full `playwright`
    // package, which is not installed: hence the casts.
    class Plugin extends PlaywrightPlugin {
      protected override _launch({ launchOptions }: { launchOptions?: unknown }): Promise<never> {
        return start(launchOptions as LaunchOptions) as Promise<never>;
      }
    }
    const launchOptions = {
      executablePath: file,
      headless: true,
      args: [...ARGUMENTS, `--user-agent=${userAgent}`],
      // Chromium does not start as root with its sandbox on.
      chromiumSandbox: process.getuid?.() !== 0,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: OPEN_SECONDS * 1000,
    };
    this.#pool = new BrowserPool({
      browserPlugins: [new Plugin(chromium as never, { launchOptions, useIncognitoPages: true })],
      useFingerprints: false,
      maxOpenPagesPerBrowser: TABS_PER_BROWSER,
      retireBrowserAfterPageCount: TABS_PER_BROWSER,
      operationTimeoutSecs: 2 * OPEN_SECONDS,
      // The pool takes a browser that opens no new tab for idle, but tabs are used for many pages.
      closeInactiveBrowserAfterSecs: NEVER_SECONDS,
      retireInactiveBrowserAfterSecs: NEVER_SECONDS,
    });
  }

  /** Opens a page with cookies and storage of its own, and has `prepare` make it ready. */
  async openTab<Tab>(prepare: (page: Page) => Promise<Tab>): Promise<Tab> {
    const pageOptions = { userAgent: this.#userAgent, acceptDownloads: false, serviceWorkers: 'block' };
    const opening = this.#pool.newPage({ pageOptions: pageOptions as never });
    this.#opening.add(opening);
    // The pool's own time limit would leave a hung browser running, and does not cover the preparation.
    const watchdog = setTimeout(() => void this.#killAll(), OPEN_SECONDS * 1000);
    try {
      return await prepare((await opening) as unknown as Page);
    } finally {
      clearTimeout(watchdog);
      this.#opening.delete(opening);
    }
  }

  /** If the page does not close, the whole browser has hung, and is ended. */
  async closePage(page: Page): Promise<void> {
    const browser = page.context().browser();
    const isClosed = await Promise.race([page.close().then(() => true), sleep(CLOSE_MS, false, { ref: false })]);
    if (!isClosed && browser) await this.#kill(browser);
  }

  /** Its profile is temporary, so there is nothing to shut down in good order. */
  async #kill(browser: Browser): Promise<void> {
    const child = this.#processes.get(browser);
    try {
      // Playwright gives the browser a process group of its own.
      if (child?.pid && child.exitCode === null && child.signalCode === null)
        process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
    await browser.close().catch(() => {});
    this.#processes.delete(browser);
  }

  async #killAll(): Promise<void> {
    await Promise.all([...this.#processes.keys()].map((browser) => this.#kill(browser)));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#killAll();
    await Promise.allSettled(this.#opening);
    await this.#pool.destroy();
  }
}
