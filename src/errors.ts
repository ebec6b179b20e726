import { getSystemErrorMap } from 'node:util';

/** `usage`: the options or the input are wrong. `failed`: the job could not be done. */
export type ErrorKind = 'usage' | 'failed';

/** An expected failure. Its message names the cause and the way out, and is fit to show to the user. */
export class CrawlmapError extends Error {
  override readonly name = 'CrawlmapError';
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/** What the system said of a file, without its code and the name of the call: "no such file or directory". */
export function systemReason(error: unknown): string {
  const { errno = 0, code, message } = error as NodeJS.ErrnoException;
  return code === 'EISDIR' ? 'it is a folder' : (getSystemErrorMap().get(errno)?.[1] ?? message);
}
