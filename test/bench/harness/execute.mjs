import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { inScratch, launch } from './owned.mjs';

const GNU_TIME = '/usr/bin/time';

/** Runs `[command, ...args]` to its end. Throws on an exit code outside `accept`, and past `limitSeconds`. */
export async function execute([command, ...args], { accept = [0], limitSeconds = 3600, ...options } = {}) {
  const started = performance.now();
  const child = launch(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const timer = setTimeout(() => child.signal('SIGKILL'), limitSeconds * 1000);
  const [code, stdout, stderr] = await Promise.all([child.ended, text(child.stdout), text(child.stderr)]);
  clearTimeout(timer);
  const seconds = (performance.now() - started) / 1000;
  if (accept.includes(code)) return { seconds, stdout, stderr };
  const outcome = seconds >= limitSeconds ? `did not end within ${limitSeconds} s` : `ended with ${code}`;
  throw new Error(`${[command, ...args].join(' ')} ${outcome}\n${(stderr || stdout).slice(-1500).trim()}`);
}

/** As `execute`, with the peak resident memory as the kernel counted it. */
export function measure(command, options) {
  if (!existsSync(GNU_TIME)) throw new Error(`${GNU_TIME} is needed to read peak memory (Debian: time)`);
  return inScratch(async (folder) => {
    const file = join(folder, 'peak');
    const result = await execute([GNU_TIME, '--quiet', '--format=%M', `--output=${file}`, ...command], options);
    return { ...result, megabytes: (Number(readFileSync(file, 'utf8')) * 1024) / 1e6 };
  });
}
