import { decodeHTML } from 'entities/decode';

const ENTITY = /^&#?\w+;?/;
const decoded = new Map<string, Buffer>();

/** The entity that begins at `at`, as it is written. */
export const entityAt = (bytes: Buffer, at: number, end: number): string | undefined =>
  ENTITY.exec(bytes.toString('latin1', at, Math.min(end, at + 12)))?.[0];

/** What it stands for, as UTF-8. */
export function entityBytes(entity: string): Buffer {
  let bytes = decoded.get(entity);
  if (!bytes) {
    bytes = Buffer.from(decodeHTML(entity));
    if (decoded.size < 10_000) decoded.set(entity, bytes);
  }
  return bytes;
}
