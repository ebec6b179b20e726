#!/usr/bin/env node

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

// Answered before anything else is loaded.
if (process.argv.length === 3 && process.argv[2] === '--version') {
  process.stdout.write(`${(await import('../version.js')).VERSION}\n`);
} else if (major < 20 || (major === 20 && minor < 19)) {
  process.stderr.write(`crawlmap: Node.js 20.19 or later is needed, and ${process.execPath} is ${process.version}.\n`);
  process.exitCode = 1;
} else {
  (await import('./engine.js')).tuneV8();
  const { loadPacked, saveCache } = await import('./packed.js');
  // A run that fails has compiled little of what the next will need.
  process.once('exit', (code) => code === 0 && saveCache());
  await (loadPacked('packed-program.cjs') as typeof import('./program.js')).main(process.argv);
}
