import { type Command, Option } from 'commander';
import type { z } from 'zod';
import { check } from '../config/check.js';

const flagOf = (key: PropertyKey | undefined): string =>
  `--${String(key).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** Adds a command-line option for each option of the schema. Values stay unchecked until `checkOptions`. */
export function addOptions(command: Command, shape: Record<string, z.ZodType>, heading = 'Options'): Command {
  for (const [key, schema] of Object.entries(shape)) {
    const { description = '', value, without, separator } = (schema.meta() ?? {}) as Record<string, string | undefined>;
    const { type } = (schema as z.ZodOptional<z.ZodType>).unwrap();
    const fallback = schema.parse(undefined);
    const note =
      type === 'array' ? '; repeatable' : fallback === undefined || type === 'boolean' ? '' : ` (default: ${fallback})`;
    const flags = without ? flagOf(`no-${key}`) : flagOf(key) + (value ? ` <${value}>` : '');
    const option = new Option(flags, without ?? description + note).helpGroup(`${heading}:`);
    const itemsIn = (text: string): string[] => (separator ? text.split(separator).map((item) => item.trim()) : [text]);
    if (type === 'array') option.argParser((text, items: string[] = []) => [...items, ...itemsIn(text)]);
    if (type === 'number')
      option.argParser((text) => (/^\d{1,3}([,_]\d{3})+$/.test(text) ? Number(text.replace(/\D/g, '')) : Number(text)));
    if (key === 'config' && 'storage' in shape) option.conflicts(['storage', 'redis']);
    command.addOption(option);
  }
  return command;
}

/** Checks a command's options, naming wrong ones as they are typed. */
export const checkOptions = <Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> =>
  check(schema, given, ([key]) => (key === 'url' ? 'the start URL' : flagOf(key)));

export interface OutputFlags {
  json?: boolean;
  quiet?: boolean;
}

export function addOutputFlags(command: Command): Command {
  return command
    .addOption(new Option('--json', 'print the summary as one JSON object').helpGroup('Output:'))
    .addOption(new Option('--quiet', 'print only errors and new warnings').helpGroup('Output:'));
}
