import { z } from 'zod';
import { settingsShape } from './schema.js';

const error = 'must be a whole number from 1 to 256';

/** The option of the commands that crawl many sites. */
export const parallelShape = (fallback: number): { parallel: z.ZodDefault<z.ZodNumber> } => ({
  parallel: z
    .number({ error })
    .int({ error })
    .min(1, { error })
    .max(256, { error })
    .default(fallback)
    .meta({ description: 'the most sites at once', value: 'N' }),
});

export const runSchema = z.strictObject({
  only: z.array(z.string()).default([]).meta({ description: "crawl only this one of the file's sites", value: 'URL' }),
  force: settingsShape.force,
  dryRun: settingsShape.dryRun,
  ...parallelShape(1),
});

const { proxy, webhook, afterPublish, browser } = settingsShape;

/** What a worker may add to any job: none of it is sent to the site that a job names. */
const secretsShape = { proxy, webhook, afterPublish, browser };

export const workerSchema = z.strictObject({
  config: z.string().min(1, 'must not be empty').optional().meta({
    description: "run only this file's sites, with the options and secrets that it gives them",
    value: 'FILE',
  }),
  ...parallelShape(1),
  takeover: z
    .number({ error: 'must be a number of seconds from 1 to 3600' })
    .min(1, 'must be at least 1 second')
    .max(3600, 'must be at most 3600 seconds')
    .default(45)
    .meta({ description: 'how long this worker may be silent before it loses its sites', value: 'SECONDS' }),
  ...secretsShape,
});

export type WorkerOptions = z.output<typeof workerSchema>;
export type WorkerSecrets = Pick<WorkerOptions, keyof typeof secretsShape>;
