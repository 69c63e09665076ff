/** `obvious` is a small class that never grows. An `unsure` value only looks like a credential. */
export type Certainty = 'obvious' | 'likely' | 'unsure';

/** A stretch of a text. `end` is one past its last character. */
export interface Range {
  start: number;
  end: number;
}

/** A literal credential inside a text. */
export interface Span extends Range {
  certainty: Certainty;
  /** What to call it when nothing else gives it a name. */
  kind: 'token' | 'password' | 'path' | 'bearer';
  /** The name that it follows inside the text, as in `name=value`. */
  key?: string;
  /** Whether `key` itself speaks of a credential. */
  named?: boolean;
}

export function moved<R extends Range>(range: R, by: number): R {
  return { ...range, start: range.start + by, end: range.end + by };
}

/** `ranges` are in order, and do not overlap. */
export function replaceRanges<R extends Range>(
  text: string,
  ranges: readonly R[],
  replace: (range: R) => string,
): string {
  let result = '';
  let done = 0;
  for (const range of ranges) {
    result += text.slice(done, range.start) + replace(range);
    done = range.end;
  }
  return result + text.slice(done);
}
