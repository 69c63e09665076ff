import { CUT_SHORT, type DocumentError, errorAt, NO_BREAK_SPACE } from '../error.js';

// Each function here checks one token, and gives the offset just past it. They work on bytes, since decoding a huge
// file would cost more time and memory than all the rest.

export const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SLASH = 0x2f;
const WORDS = ['true', 'false', 'null'];

/** Whatever was expected, at the end of the file the cause is that it was cut short. */
export function unexpected(bytes: Buffer, at: number, cause: string): DocumentError {
  if (bytes[at] === 0xc2 && bytes[at + 1] === 0xa0) return errorAt(bytes, at, NO_BREAK_SPACE);
  return at < bytes.length ? errorAt(bytes, at, cause) : errorAt(bytes, bytes.length, CUT_SHORT);
}

/** Skips white space, and comments where they are allowed. */
export function skipBlank(bytes: Buffer, start: number, lenient: boolean): number {
  let at = start;
  while (at < bytes.length) {
    const byte = bytes[at];
    if (byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09) at++;
    else if (byte === SLASH && (bytes[at + 1] === SLASH || bytes[at + 1] === 0x2a))
      at = skipComment(bytes, at, lenient);
    else break;
  }
  return at;
}

export function skipString(bytes: Buffer, start: number): number {
  const { length } = bytes;
  let at = start + 1;
  while (at < length) {
    const byte = bytes[at] as number;
    if (byte === QUOTE) return at + 1;
    if (byte < 0x20) break;
    at = byte === BACKSLASH ? skipEscape(bytes, at) : at + 1;
  }
  const endsLine = bytes[at] === 0x0a || bytes[at] === 0x0d;
  throw unexpected(bytes, at, endsLine ? 'a string is not closed' : 'a string holds a control character');
}

/** A number, `true`, `false` or `null`. */
export function skipLiteral(bytes: Buffer, start: number): number {
  const first = bytes[start];
  if (first === 0x2d || isDigit(first)) return skipNumber(bytes, start);
  const word = WORDS[first === 0x74 ? 0 : first === 0x66 ? 1 : 2] as string;
  for (let index = 0; index < word.length; index++) {
    if (bytes[start + index] !== word.charCodeAt(index)) {
      throw unexpected(bytes, start + index < bytes.length ? start : bytes.length, 'a value is missing or not valid');
    }
  }
  return start + word.length;
}

function skipComment(bytes: Buffer, start: number, lenient: boolean): number {
  if (!lenient) throw errorAt(bytes, start, 'it has a comment, which plain JSON does not allow');
  let at = start + 2;
  if (bytes[start + 1] === SLASH) {
    while (at < bytes.length && bytes[at] !== 0x0a && bytes[at] !== 0x0d) at++;
    return at;
  }
  at = bytes.indexOf('*/', at);
  if (at === -1) throw errorAt(bytes, start, 'a comment is not closed');
  return at + 2;
}

function skipEscape(bytes: Buffer, start: number): number {
  const letter = String.fromCharCode(bytes[start + 1] ?? 0);
  if (letter === 'n' || letter === '"' || '\\/bfrt'.includes(letter)) return start + 2;
  let at = start + 1;
  if (letter === 'u') {
    do at++;
    while (at < start + 6 && isHexDigit(bytes[at]));
    if (at === start + 6) return at;
  }
  throw unexpected(bytes, at, 'a backslash starts no valid escape');
}

function skipNumber(bytes: Buffer, start: number): number {
  const whole = bytes[start] === 0x2d ? start + 1 : start;
  let at = skipDigits(bytes, whole);
  if (bytes[whole] === 0x30 && at > whole + 1) throw errorAt(bytes, start, 'a number starts with a zero');
  if (bytes[at] === 0x2e) at = skipDigits(bytes, at + 1);
  if (bytes[at] !== 0x65 && bytes[at] !== 0x45) return at;
  return skipDigits(bytes, bytes[at + 1] === 0x2b || bytes[at + 1] === 0x2d ? at + 2 : at + 1);
}

function skipDigits(bytes: Buffer, start: number): number {
  let at = start;
  while (isDigit(bytes[at])) at++;
  if (at === start) throw unexpected(bytes, at, 'a number is not valid');
  return at;
}

function isDigit(byte = 0): boolean {
  return byte >= 0x30 && byte <= 0x39;
}

function isHexDigit(byte = 0): boolean {
  return isDigit(byte) || ((byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x66);
}
