import { CRAWLMAP, flags, foldersIn } from '../bench/harness/crawlmap.mjs';
import { execute } from '../bench/harness/execute.mjs';
import { scratch } from '../bench/harness/owned.mjs';
import { publishedUrls } from '../bench/harness/published.mjs';

// A crawl that has not ended by then is taken to be endless.
const LIMIT_SECONDS = 600;

/**
 * One crawl of `server` with default options. `judge` gets `{ urls, requests, out }` and throws on a fault.
 * Returns the crawl's figures, which a fault's message carries too. Further `settings` are those of `execute`.
 */
export async function night(server, judge, { folder = scratch(), command = CRAWLMAP, ...settings } = {}) {
  const folders = foldersIn(folder);
  server.requests();
  const { seconds } = await execute([...command, server.url, ...flags(folders)], {
    cwd: folder,
    limitSeconds: LIMIT_SECONDS,
    ...settings,
  }).catch((cause) => {
    throw new Error(`after ${server.requests().length} requests, ${cause.message}`, { cause });
  });

  const [urls, requests] = [publishedUrls(folders.out), server.requests()];
  const figures = `${urls.length} pages listed, ${requests.length} requests, ${seconds.toFixed(1)} s`;
  try {
    await judge({ urls, requests, out: folders.out });
  } catch (cause) {
    throw new Error(`${figures}\n${cause.message}`, { cause });
  }
  return figures;
}
