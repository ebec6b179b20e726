import { z } from 'zod';
import { transportShape, writerShape } from '../config/schema.js';
import type { Finding } from './findings.js';

const { concurrency, timeout, proxy, userAgent, insecure } = transportShape;
const COUNT = { error: 'must be a whole number, 0 or more' };

export const validateSchema = z.strictObject({
  sitemapUrl: writerShape.sitemapUrl.meta({
    description: 'the folder that the files are served from, for checking a copy that lies elsewhere',
    value: 'URL',
  }),
  indexOnly: z.boolean().default(false).meta({ description: 'check an index without its shards' }),
  fetchShards: z.boolean().default(false).meta({ description: 'request the shards that are not beside a local index' }),
  checkUrls: z.boolean().default(false).meta({
    description: 'request the listed URLs, and name those that redirect, fail, are noindex or are blocked',
  }),
  maxFindings: z.number(COUNT).int(COUNT).min(0, COUNT).default(100).meta({
    description: 'the most errors, and the most notes, to show for each rule; all are counted',
    value: 'N',
  }),
  concurrency,
  timeout,
  proxy,
  userAgent,
  insecure,
});

export interface Hooks {
  /** Stops the work, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Hears every finding as it is made. `kept` says whether it is within `maxFindings`, and so in the result. */
  onFinding?: ((finding: Finding, kept: boolean) => void) | undefined;
}

export type ValidateOptions = z.input<typeof validateSchema> & Hooks;

/** Checked, with the defaults filled in. */
export type Settings = z.output<typeof validateSchema> & Hooks;
