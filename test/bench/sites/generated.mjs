import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { launch } from '../harness/owned.mjs';
import { kinds, pathOf } from './kinds.mjs';
import { times } from './text.mjs';

const GENERATOR = fileURLToPath(new URL('generator.mjs', import.meta.url));

/** Starts a computed site in a process of its own. `replies()` counts, by status, those since the last call. */
export async function generated(kind, size, { delayMs = 0 } = {}) {
  const child = launch(process.execPath, [GENERATOR, kind, size, delayMs], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  async function message() {
    const received = await Promise.race([once(child, 'message'), child.ended]);
    if (!Array.isArray(received)) throw new Error(`The server of the ${kind} site ended with ${received}`);
    return received[0];
  }

  const origin = await message();
  const { pages, listed = () => true, pathOf: addressOf = pathOf } = kinds[kind](size);
  return {
    url: `${origin}/`,
    urls: times(pages, (n) => n)
      .filter(listed)
      .map((n) => origin + addressOf(n)),
    replies() {
      child.send('count');
      return message();
    },
  };
}
