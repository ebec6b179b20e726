import type { Reading } from '../model.js';
import type { Unreadable } from '../rules/decompress.js';
import type { ReadSettings, Source } from './read.js';

/** What passes between the main thread and one that reads for it. */

export interface ThreadData {
  settings: ReadSettings;
  shared: SharedArrayBuffer;
}

/** A source, with the place of its body in the memory that the two share. */
export interface Parcel extends Omit<Source, 'body'> {
  start: number;
  end: number;
}

export type Result = Reading | Unreadable;

/** Results as JSON, and their lists of numbers end to end, each after its length. Cloning them is slower. */
export type Packed = [json: string, numbers: Int32Array<ArrayBuffer>];

const LISTS = ['labels', 'blocks', 'places', 'phrases'] as const;

/** It takes the lists out of the results. */
export function packResults(results: Result[]): Packed {
  const lists: Int32Array[] = [];
  for (const result of results) {
    if ('fault' in result) continue;
    for (const name of LISTS) lists.push(result[name]);
    Object.assign(result, { labels: null, blocks: null, places: null, phrases: null });
  }
  const numbers = new Int32Array(lists.reduce((sum, { length }) => sum + length + 1, 0));
  let at = 0;
  for (const list of lists) {
    numbers[at++] = list.length;
    numbers.set(list, at);
    at += list.length;
  }
  return [JSON.stringify(results), numbers];
}

export function unpackResults([json, numbers]: Packed): Result[] {
  const results: Result[] = JSON.parse(json);
  let at = 0;
  for (const result of results) {
    if ('fault' in result) continue;
    for (const name of LISTS) {
      const start = at + 1;
      at = start + (numbers[at] as number);
      result[name] = numbers.subarray(start, at);
    }
  }
  return results;
}
