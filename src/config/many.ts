import { z } from 'zod';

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
