import { z } from 'zod';
import { lookupShape, scopeShape, transportShape } from '../config/schema.js';
import { validateSchema } from '../validate/options.js';

const { concurrency, timeout, proxy, header, userAgent, insecure } = transportShape;
const COUNT = { error: 'must be a whole number, 1 or more' };

export const comparingShape = {
  ...lookupShape,
  latest: z.boolean().default(false).meta({ description: 'compare with the latest crawl, such as a dry run' }),
  check: z.boolean().default(false).meta({ description: 'request each missing address, and tell where it ends' }),
  match: scopeShape.include.meta({ description: 'only the URLs that match', value: 'PATTERN' }),
  alias: scopeShape.alias.meta({
    description: "read this host's addresses as the site's own, such as its former name; it is never contacted",
    value: 'HOST',
  }),
  hitsColumn: z
    .string()
    .min(1, 'must not be empty')
    .optional()
    .meta({ description: "the heading of an export's column of clicks or views", value: 'NAME' }),
  fetchShards: validateSchema.shape.fetchShards,
  maxRows: z.number(COUNT).int(COUNT).min(1, COUNT).default(50_000).meta({
    description: 'the most missing URLs, and the most unvisited ones, to give and to check; all are counted',
    value: 'N',
  }),
};

export const askingShape = { concurrency, timeout, proxy, header, userAgent, insecure };

export const compareSchema = z.strictObject({ ...comparingShape, ...askingShape });

interface Hooks {
  /** Stops the work, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Hears how far `check` has come. */
  onProgress?: ((progress: { done: number; queued: number }) => void) | undefined;
}

export type CompareOptions = z.input<typeof compareSchema> & Hooks;

/** Checked, with the defaults filled in. */
export type Settings = z.output<typeof compareSchema> & Hooks;
