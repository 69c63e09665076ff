import { DocumentError } from './error.js';

/** Byte offsets; the end is excluded. */
export interface Span {
  start: number;
  end: number;
}

export interface Splice extends Span {
  text: string;
}

/** Copies the bytes once, however many splices there are. Insertions at one offset keep their order. */
export function applySplices(bytes: Buffer, splices: readonly Splice[]): Buffer {
  const pieces: Buffer[] = [];
  let copied = 0;
  for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (start < copied) throw new DocumentError('two parts of the edit overlap');
    pieces.push(bytes.subarray(copied, start), Buffer.from(text));
    copied = end;
  }
  pieces.push(bytes.subarray(copied));
  return Buffer.concat(pieces);
}

/** The line end of the first line. */
export function lineEndOf(bytes: Buffer): string {
  return bytes[bytes.indexOf(0x0a) - 1] === 0x0d ? '\r\n' : '\n';
}

export function lacksFinalLineEnd(bytes: Buffer): boolean {
  return bytes.length > 0 && bytes.at(-1) !== 0x0a;
}
