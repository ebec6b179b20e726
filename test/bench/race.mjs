import { release } from './harness/owned.mjs';

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Calls `round(time)` `runs` times. A round passes each of its contenders to `time(name, run)`, so they take turns,
 * and a busy spell of the machine falls on all alike. Gives, by name, the median `seconds` and the highest `megabytes`.
 */
export async function race(runs, round) {
  const samples = new Map();
  async function time(name, run) {
    const result = await run().catch((cause) => {
      throw new Error(`${name}: ${cause.message}`, { cause });
    });
    console.error(`  ${name}: ${result.seconds.toFixed(3)} s, ${result.megabytes.toFixed(0)} MB`);
    samples.set(name, [...(samples.get(name) ?? []), { seconds: result.seconds, megabytes: result.megabytes }]);
    return result;
  }
  for (let run = 0; run < runs; run++) await round(time);

  const summary = (results) => ({
    seconds: median(results.map(({ seconds }) => seconds)),
    megabytes: Math.max(...results.map(({ megabytes }) => megabytes)),
  });
  return Object.fromEntries([...samples].map(([name, results]) => [name, summary(results)]));
}

/** The rows of `work`, or one failed row if it throws. Stops the servers that it started. */
export async function attempt(name, work) {
  try {
    return await work();
  } catch (error) {
    console.error(`  FAILED ${error.message}`);
    return [{ work: name, result: 'FAILED', failed: true }];
  } finally {
    await release();
  }
}
