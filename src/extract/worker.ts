import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Parcel } from './pool.js';
import { Reader } from './read.js';

/** The thread that pool.ts starts. It answers each parcel of bodies with their readings, in order. */

const reader = new Reader(workerData);
const port = parentPort as MessagePort;
let turn = Promise.resolve();

async function answer({ bytes, sources }: Parcel): Promise<void> {
  const readings = [];
  let at = 0;
  for (const source of sources) {
    readings.push(await reader.read(Object.assign({}, source, { body: Buffer.from(bytes, at, source.body) })));
    at += source.body;
  }
  port.postMessage(readings);
}

port.on('message', (parcel: Parcel) => {
  turn = turn.then(() => answer(parcel));
});
port.postMessage([]);
