import { CrawlmapError } from '../errors.js';

/** A failure of our own means, not of the site, that is likely to be gone soon. A worker tries such a job again. */
export class PassingError extends CrawlmapError {
  constructor(message: string, options?: ErrorOptions) {
    super('failed', message, options);
  }
}

export const isPassing = (error: unknown): boolean =>
  error instanceof PassingError || (error instanceof Error && isPassing(error.cause));
