// Serves the demo site on loopback, crawls it, and shows what came out.
// With --serve [PORT] it only serves, until Ctrl-C, and has a web root to publish in: see docs/start.md.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { demoServer, ROBOTS } from './demo-site.mjs';

const BIN = fileURLToPath(new URL('../dist/cli/bin.js', import.meta.url));
const FOLDER = fileURLToPath(new URL('../storage/demo', import.meta.url));
const WEB_ROOT = `${FOLDER}/www`;

const [mode, port = 8642] = process.argv.slice(2);
const server = demoServer(WEB_ROOT);
await once(server.listen(mode === '--serve' ? Number(port) : 0, '127.0.0.1'), 'listening');
const site = `http://127.0.0.1:${server.address().port}/`;
rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(WEB_ROOT, { recursive: true });
writeFileSync(`${WEB_ROOT}/robots.txt`, ROBOTS);

async function crawlmap(...args) {
  console.log(`\n$ crawlmap ${args.join(' ')}`);
  const child = spawn(process.execPath, [BIN, ...args, '--storage', `${FOLDER}/state`], {
    stdio: 'inherit',
    env: { ...process.env, no_proxy: '*' },
  });
  const [code] = await once(child, 'exit');
  process.exitCode ||= code;
}

if (mode === '--serve') console.log(`The demo site is at ${site}, and its web root is ${WEB_ROOT}. Ctrl-C ends it.`);
else {
  await crawlmap(site, '--out', WEB_ROOT);
  server.close();
  await crawlmap('kinds', site);
  await crawlmap('why', `${site}index.html`);
}
