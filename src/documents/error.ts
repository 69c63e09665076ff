export const MAX_DEPTH = 200;
export const TOO_DEEP = `it is nested more than ${MAX_DEPTH} levels deep`;
export const CUT_SHORT = 'it ends in mid-value';
/** Text copied from a web page often has these, and they look like any other space. */
export const NO_BREAK_SPACE = 'it has a no-break space, where only a plain one may stand';

/** The message is the cause in plain words. It never quotes the file, which may hold secrets. */
export class DocumentError extends Error {
  constructor(
    cause: string,
    readonly line: number = 1,
    readonly column: number = 1,
  ) {
    super(cause);
  }
}

export function errorAt(bytes: Buffer, offset: number, cause: string): DocumentError {
  let line = 1;
  let lineStart = 0;
  for (let end = bytes.indexOf(0x0a); end !== -1 && end < offset; end = bytes.indexOf(0x0a, lineStart)) {
    line++;
    lineStart = end + 1;
  }
  return new DocumentError(cause, line, bytes.toString('utf8', lineStart, offset).length + 1);
}

/** Throws unless the proof of an edit holds. A result that does not parse is our fault, so its cause is not passed on. */
export function prove(proof: () => boolean): void {
  try {
    if (proof()) return;
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
  }
  throw new DocumentError('the edit could not be proved safe');
}
