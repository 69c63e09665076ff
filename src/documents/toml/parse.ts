import { parse, TomlError } from 'smol-toml';
import { CUT_SHORT, DocumentError, MAX_DEPTH, NO_BREAK_SPACE, TOO_DEEP } from '../error.js';

/** The library's own messages quote the file, so they are only ever matched, never passed on. */
const CAUSES: readonly [reason: string, cause: string][] = [
  ['already defined', 'a key is defined twice'],
  ['excessively nested', TOO_DEEP],
  ['expected comma', 'a comma or a closing bracket is missing'],
  ['end-of-line', 'there is more text where the line should end'],
  ['control characters are not allowed in strings', 'a string is not closed, or holds a control character'],
  ['control characters', 'a comment holds a control character'],
  ['escape', 'a backslash starts no valid escape'],
  ['date', 'a date is not valid'],
  ['numeric', 'a number is not valid'],
  ['underscore', 'a number is not valid'],
  ['leading zero', 'a number starts with a zero'],
  ['unfinished', CUT_SHORT],
  ['cannot find end of key', 'it ends in mid-key'],
  ['key', 'a key is not valid, or is not closed by an equals sign or a bracket'],
  ['table array', 'a closing bracket is missing'],
  ['invalid value', 'a value is missing or not valid'],
];

export function parseToml(text: string): Record<string, unknown> {
  // The library would skip this, but the one mark that a file may have has been set aside already.
  if (text.startsWith('\ufeff')) throw new DocumentError('it has two byte order marks');
  try {
    return parse(text, { integersAsBigInt: 'asNeeded', maxDepth: MAX_DEPTH });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new DocumentError(causeOf(error, text), error.line, error.column);
  }
}

export function parseTomlValue(text: string): unknown {
  return parseToml(`value = ${text}`).value;
}

function causeOf({ message, line, column }: TomlError, text: string): string {
  const [said = ''] = message.split('\n', 1);
  const written = text.split('\n', line).at(-1) ?? '';
  if (written[column - 1] === '\u00a0') return NO_BREAK_SPACE;
  if (written[column - 1] === '\r' && column < written.length) return 'a line ends in a carriage return alone';
  const isHeader = written.trimStart().startsWith('[');
  if (isHeader && said.includes('already defined table')) return 'a table is defined twice';
  return CAUSES.find(([reason]) => said.includes(reason))?.[1] ?? 'it is not valid TOML';
}
