import { z } from 'zod';
import { cronProblem, isTimeZone } from './cron.js';
import { crawlSchema, settingsShape } from './schema.js';
import { SECRET_OPTIONS, VARIABLE } from './variables.js';

/** A value with a variable in it is checked once the variable is filled in. */
const orVariable = (schema: z.ZodType): z.ZodType => {
  const error = (issue: { input?: unknown }): string | undefined =>
    schema.safeParse(issue.input).error?.issues[0]?.message;
  return z.union([schema, z.string().regex(VARIABLE)], { error });
};

/** An option as a file has it: left out unless it is given, so that a site's default cannot hide one of `defaults`. */
function inFile(key: string, option: z.ZodType): z.ZodType {
  let value = (option as z.ZodOptional<z.ZodType>).unwrap();
  if (SECRET_OPTIONS.some((name) => name === key))
    value = value instanceof z.ZodArray ? z.array(orVariable(value.element as z.ZodType)) : orVariable(value);
  return value.optional().meta({ description: option.description, default: option.parse(undefined) });
}

const sharedShape = {
  schedule: z
    .string()
    .superRefine((line, context) => {
      const problem = cronProblem(line);
      if (problem) context.addIssue(problem);
    })
    .optional()
    .meta({ description: 'when `crawlmap schedule` crawls the site: a cron line such as "0 3 * * *"' }),
  timezone: z
    .string()
    .refine(isTimeZone, 'must be a time zone such as Europe/Berlin or UTC')
    .optional()
    .meta({ description: "the time zone of the schedule, such as Europe/Berlin (default: the machine's)" }),
  ...Object.fromEntries(Object.entries(settingsShape).map(([key, option]) => [key, inFile(key, option)])),
};

export const configSchema = z
  .strictObject({
    $schema: z.string().optional().meta({ description: 'where an editor finds this schema' }),
    defaults: z.strictObject(sharedShape).optional().meta({ description: 'options for each site that lacks them' }),
    sites: z
      .array(z.strictObject({ url: crawlSchema.shape.url, ...sharedShape }))
      .min(1, 'must name at least one site'),
  })
  .meta({ title: 'crawlmap config' });

/** The text of config/crawlmap.schema.json. */
export const jsonSchemaText = (): string =>
  `${JSON.stringify(z.toJSONSchema(configSchema, { target: 'draft-7', io: 'input' }), null, 2)}\n`;
