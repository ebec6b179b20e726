import { z } from 'zod';
import { placeShape } from '../config/schema.js';

const { storage } = placeShape;
const held = z
  .boolean()
  .default(false)
  .meta({ description: 'read the latest run, which was held back, and not the published one' });

const GROUPS = ['listed', 'left-out', 'broken', 'failing', 'orphans', 'lost'] as const;

export const statusSchema = z.strictObject({ storage });

export const whySchema = z.strictObject({
  storage,
  held,
  site: z
    .string()
    .min(1, 'must not be empty')
    .optional()
    .meta({ description: 'the site to look in, for a bare path or a link to another host', value: 'URL' }),
  allLinks: z.boolean().default(false).meta({ description: 'name every page that links to the URL' }),
});

export const exportSchema = z.strictObject({
  storage,
  held,
  reason: z.array(z.string()).default([]).meta({
    description: 'only the URLs left out for this reason, such as noindex, "soft 404", 404 or 5xx',
    value: 'REASON',
  }),
  only: z
    .enum(GROUPS, { error: `must be one of ${GROUPS.join(', ')}` })
    .optional()
    .meta({ description: `only these URLs: ${GROUPS.join(', ')} (what a held-back run would remove)`, value: 'GROUP' }),
});

export type StatusOptions = z.input<typeof statusSchema>;
export type WhyOptions = z.input<typeof whySchema>;
export type ExportOptions = z.input<typeof exportSchema>;
