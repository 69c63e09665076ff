import { isUtf8 } from 'node:buffer';
import { DocumentError, errorAt } from './error.js';

/** Refuses anything but UTF-8 text, since no other bytes would survive being decoded and written again. */
export function checkEncoding(bytes: Buffer): void {
  if (isUtf16(bytes)) throw new DocumentError('it is UTF-16; save it as UTF-8');
  const nul = bytes.indexOf(0);
  if (nul !== -1) throw errorAt(bytes, nul, 'it holds a NUL byte');
  if (!isUtf8(bytes)) throw errorAt(bytes, firstInvalid(bytes), 'it is not valid UTF-8');
}

/** Known by its byte order mark, or by two ASCII characters that are each paired with a zero. */
function isUtf16(bytes: Buffer): boolean {
  return /^(?:\xff\xfe|\xfe\xff|(?:[^\0]\0){2}|(?:\0[^\0]){2})/.test(bytes.toString('latin1', 0, 4));
}

/** Bisects between characters, so that a huge file is not decoded just to be refused. */
function firstInvalid(bytes: Buffer): number {
  const continues = (at: number): boolean => ((bytes[at] ?? 0) & 0xc0) === 0x80;
  let [low, high] = [0, bytes.length];
  for (;;) {
    let middle = (low + high) >>> 1;
    while (middle > low && continues(middle)) middle--;
    if (middle === low) middle++;
    while (middle < high && continues(middle)) middle++;
    if (middle >= high) return low;
    if (isUtf8(bytes.subarray(low, middle))) low = middle;
    else high = middle;
  }
}
