#!/usr/bin/env node

// Answered before anything else is loaded.
if (process.argv.length === 3 && process.argv[2] === '--version') {
  process.stdout.write(`${(await import('../version.js')).VERSION}\n`);
} else {
  const { loadPacked, saveCache } = await import('./packed.js');
  (await import('./heap.js')).paceHeap();
  // A run that fails has compiled little of what the next will need.
  process.once('exit', (code) => code === 0 && saveCache());
  await (loadPacked('packed-program.cjs') as typeof import('./program.js')).main(process.argv);
}
