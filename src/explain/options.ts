import { z } from 'zod';
import { lookupShape, scopeShape, transportShape } from '../config/schema.js';
import { DAYS_KEPT } from '../rules/look-back.js';

const flag = (description: string): z.ZodDefault<z.ZodBoolean> => z.boolean().default(false).meta({ description });

/** Which of a site's stored crawls is explained. */
const crawlShape = {
  ...lookupShape,
  latest: flag(
    'read the latest crawl in place of the published one: a dry run, or one that is held back, stopped or going on',
  ),
  held: flag('the same, and fail unless it was held back'),
};

const GROUPS = [
  'listed',
  'left-out',
  'broken',
  'failing',
  'orphans',
  'added',
  'removed',
  'moved',
  'lost',
  'changed',
  'newly-broken',
] as const;

const days = (description: string): z.ZodOptional<z.ZodNumber> => {
  const error = `must be a whole number from 1 to ${DAYS_KEPT}: changes are kept for a week`;
  return z
    .number({ error })
    .int(error)
    .min(1, error)
    .max(DAYS_KEPT, error)
    .optional()
    .meta({ description, value: 'N' });
};

export const statusSchema = z.strictObject({
  ...lookupShape,
  days: days(`look back over the runs of the last N days, up to ${DAYS_KEPT}`),
});

export const whySchema = z.strictObject({
  ...crawlShape,
  site: z
    .string()
    .min(1, 'must not be empty')
    .optional()
    .meta({ description: 'the site to look in, for a bare path or a link to another host', value: 'URL' }),
  allLinks: flag('name every page that links to the URL'),
});

export const exportSchema = z.strictObject({
  ...crawlShape,
  reason: z.array(z.string()).default([]).meta({
    description: 'only the URLs left out for this reason, such as noindex, "soft 404", 404 or 5xx',
    value: 'REASON',
  }),
  only: z
    .enum(GROUPS, { error: `must be one of ${GROUPS.join(', ')}` })
    .optional()
    .meta({ description: `only these URLs: ${GROUPS.join(', ')}`, value: 'GROUP' }),
  match: scopeShape.include.meta({
    description: "only the URLs that match, such as a kind's pattern",
    value: 'PATTERN',
  }),
  days: days(`only what the crawls of the last N days changed, up to ${DAYS_KEPT}, with a row for each change`),
});

const { exclude, unlisted, include, allow, dropParam, alias, followNofollow, maxPages, maxDepth } = scopeShape;

/** The options of a crawl whose effect `kinds` works out from storage. */
export const adjustingShape = {
  exclude,
  unlisted,
  include,
  allow,
  dropParam,
  alias,
  followNofollow,
  maxPages,
  maxDepth,
};

export const reviewSchema = z.strictObject(crawlShape);

export const kindsShape = crawlShape;
export const kindsSchema = z.strictObject({ ...kindsShape, ...adjustingShape });

const { timeout, proxy, userAgent, insecure } = transportShape;
export const checkSchema = z.strictObject({ ...lookupShape, timeout, proxy, userAgent, insecure });

export type StatusOptions = z.input<typeof statusSchema>;
export type WhyOptions = z.input<typeof whySchema>;
export type ExportOptions = z.input<typeof exportSchema>;
export type ReviewOptions = z.input<typeof reviewSchema>;
export type KindsOptions = z.input<typeof kindsSchema>;
export type CheckOptions = z.input<typeof checkSchema> & { signal?: AbortSignal | undefined };
export type Adjustments = z.output<z.ZodObject<typeof adjustingShape>>;
