import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import type { Command } from 'commander';
import { writeSchema } from '../../config/schema.js';
import { CrawlmapError, systemReason } from '../../errors.js';
import { addOptions, addOutputFlags, checkOptions, type OutputFlags } from '../options.js';
import { showWritten } from '../summary.js';

/** Far over the longest URL, so that a file without line breaks is refused without being read whole. */
const LONGEST_LINE = 100_000;

/** A file's lines, a chunk's worth at a time. */
async function* linesOf(file: string): AsyncGenerator<string[]> {
  const { DecodeStream } = await import('encoding-sniffer');
  const input = file === '-' ? process.stdin : createReadStream(file);
  let rest = '';
  try {
    for await (const chunk of pipeline(input, new DecodeStream({ defaultEncoding: 'utf-8', maxBytes: 4 }), () => {})) {
      // A CR at the end of a chunk may be half of a line break.
      const lines = (rest + chunk).split(/\r\n|\n|\r(?!$)/);
      rest = lines.pop() as string;
      yield rest.length > LONGEST_LINE ? [...lines, rest] : lines;
    }
  } catch (error) {
    throw new CrawlmapError('usage', `Cannot read the list ${file}: ${systemReason(error)}.`, { cause: error });
  }
  yield [rest];
}

export function register(program: Command): void {
  const command = program
    .command('write')
    .description("publish a given list of one site's URLs, without crawling")
    .argument('<file>', 'one URL a line, in UTF-8 or UTF-16; - for standard input');
  addOutputFlags(addOptions(command, writeSchema.shape)).action(
    async (file: string, { json, quiet, ...given }: OutputFlags) => {
      const options = checkOptions(writeSchema, given);
      const { writeUrls } = await import('../../run/write.js');
      showWritten('Published', await writeUrls(linesOf(file), options, { isFile: true }), { json, quiet });
    },
  );
}
