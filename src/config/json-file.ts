import { readFileSync } from 'node:fs';
import { decodeBuffer } from 'encoding-sniffer';
import { printParseErrorCode, visit } from 'jsonc-parser';
import { CrawlmapError, systemReason } from '../errors.js';
import { keyPath } from './check.js';

const BACKSLASH = 'a backslash in a text must be doubled; a path may use / instead';
const FAULTS: Record<string, string> = {
  InvalidCommentToken: 'JSON has no comments',
  InvalidEscapeCharacter: BACKSLASH,
  InvalidUnicode: BACKSLASH,
  InvalidSymbol: 'keys and texts must stand in straight double quotes',
  InvalidCharacter: 'a text holds a tab or another control character',
  UnexpectedEndOfString: 'a text lacks its closing quote',
  PropertyNameExpected: 'a key is missing, or there is a comma too many',
  ValueExpected: 'a value is missing, or there is a comma too many',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a } is missing',
  CloseBracketExpected: 'a ] is missing',
  EndOfFileExpected: 'there is more after the last }',
};

/** Reads JSON in UTF-8 or UTF-16. A fault is named by its line, and none of the text is quoted: it may be a secret. */
export function readJsonFile(file: string): unknown {
  let text: string;
  try {
    text = decodeBuffer(readFileSync(file), { defaultEncoding: 'utf-8', maxBytes: 4 });
  } catch (error) {
    throw new CrawlmapError('usage', `Cannot read the config ${file}: ${systemReason(error)}.`, { cause: error });
  }
  const refuse = (line: number, problem: string): never => {
    throw new CrawlmapError('usage', `${file}, line ${line + 1}: ${problem}.`);
  };
  const objects: Set<string>[] = [];
  visit(
    text,
    {
      onObjectBegin: () => void objects.push(new Set()),
      onObjectEnd: () => void objects.pop(),
      onObjectProperty(key, _offset, _length, line, _column, path) {
        if (objects.at(-1)?.has(key)) refuse(line, `${keyPath([...path(), key])} is given twice`);
        objects.at(-1)?.add(key);
      },
      onLiteralValue(value, _offset, _length, line) {
        if (String(value).includes('\ufffd')) refuse(line, 'this is not UTF-8. Save the file as UTF-8');
      },
      onError: (code, _offset, _length, line) =>
        refuse(line, `this is not JSON: ${FAULTS[printParseErrorCode(code)] ?? 'a value is malformed'}`),
    },
    { disallowComments: true },
  );
  return JSON.parse(text);
}
