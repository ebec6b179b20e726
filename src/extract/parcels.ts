import type { Kind, Reading } from '../model.js';
import type { Unreadable } from '../rules/decompress.js';

/**
 * What passes between the main thread and a reading thread. Flat lists, since copying an object's keys, or a buffer for
 * each list of numbers, takes longer than all else in a message.
 */

/** A source, with the place of its body in the memory that the two share. */
export type Parcel = [
  key: string,
  contentType: string | undefined,
  length: string | undefined,
  now: number,
  start: number,
  end: number,
];

type Row = [
  kind: Kind,
  title: string | null,
  declared: string,
  links: string,
  texts: string,
  textHash: number,
  shapeHash: number,
  linkHash: number,
];

export interface Packed {
  rows: (Row | Unreadable)[];
  /** Each reading's lists, each after its length. */
  numbers: Int32Array<ArrayBuffer>;
}

export function pack(results: (Reading | Unreadable)[]): Packed {
  const lists = results.flatMap((one) =>
    'fault' in one ? [] : [one.labels, one.blocks, one.places, one.details, one.phrases],
  );
  const numbers = new Int32Array(lists.reduce((sum, list) => sum + list.length + 1, 0));
  let at = 0;
  for (const list of lists) {
    numbers[at++] = list.length;
    numbers.set(list, at);
    at += list.length;
  }
  const rowOf = (one: Reading): Row => [
    one.kind,
    one.title,
    JSON.stringify(one.declared),
    one.links,
    one.texts,
    one.textHash,
    one.shapeHash,
    one.linkHash,
  ];
  return { rows: results.map((one) => ('fault' in one ? one : rowOf(one))), numbers };
}

export function unpack({ rows, numbers }: Packed): (Reading | Unreadable)[] {
  let at = 0;
  const list = (): Int32Array => {
    const start = at + 1;
    at = start + (numbers[at] as number);
    return numbers.subarray(start, at);
  };
  return rows.map((row) => {
    if (!Array.isArray(row)) return row;
    const [kind, title, declared, links, texts, textHash, shapeHash, linkHash] = row;
    return {
      kind,
      title,
      declared: JSON.parse(declared),
      links,
      texts,
      labels: list(),
      textHash,
      shapeHash,
      linkHash,
      blocks: list(),
      places: list(),
      details: list(),
      phrases: list(),
    };
  });
}
