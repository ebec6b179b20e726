import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { CrawlmapError } from '../../errors.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];

/** Installers on these systems leave PATH alone. */
const USUAL_PLACES: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['Google Chrome', 'Chromium'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
  win32: ['C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe'],
};

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

const onPath = (names: string[]): string[] =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .flatMap((folder) => names.map((name) => join(folder, name)));

/** The browser's file: the one that the user gave, as a path or as a name on PATH, or else the first that is installed. */
export function findBrowser(given?: string): string {
  const candidates =
    given === undefined
      ? [...onPath(NAMES), ...(USUAL_PLACES[process.platform] ?? [])]
      : [...(basename(given) === given ? onPath([given]) : []), given];
  const found = candidates.find(isProgram);
  if (found !== undefined) return resolve(found);
  throw given === undefined
    ? new CrawlmapError(
        'failed',
        '--render needs Chromium or Chrome, and neither is on PATH. Install one (Debian: apt install chromium; others: https://www.google.com/chrome/), or name its file with --browser.',
      )
    : new CrawlmapError(
        'usage',
        `--browser ${given} is not a program that can be run. Name the file of Chromium or Chrome, or leave the option out to search PATH.`,
      );
}
