import { extname } from 'node:path';

/** A `.gz` is a gzip file, not an encoding of another type: clients must get its bytes as they are. */
const TYPES: Record<string, string> = {
  '.xml': 'application/xml; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.gz': 'application/gzip',
  '.xsl': 'text/xsl; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
};

export const contentType = (name: string): string => TYPES[extname(name)] ?? 'application/octet-stream';
