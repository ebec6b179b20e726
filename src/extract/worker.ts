import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { type Parcel, pack } from './parcels.js';
import type { ThreadData } from './pool.js';
import { Reader } from './read.js';

/** The thread that pool.ts starts. It answers each batch of parcels with their readings, in order. */

const { settings, shared }: ThreadData = workerData;
const reader = new Reader(settings);
const port = parentPort as MessagePort;
let turn = Promise.resolve();

async function answer(parcels: Parcel[]): Promise<void> {
  const readings = [];
  for (const [key, contentType, length, now, start, end] of parcels)
    readings.push(await reader.read({ key, contentType, body: Buffer.from(shared, start, end - start), length, now }));
  // Not transferred: once any buffer has been detached, V8 checks every access to a typed array, and reading takes an eighth longer.
  port.postMessage(pack(readings));
}

port.on('message', (parcels: Parcel[]) => {
  turn = turn.then(() => answer(parcels));
});
