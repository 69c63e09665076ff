/** `obvious` is a small class that never grows. An `unsure` value only looks like a credential. */
export type Certainty = 'obvious' | 'likely' | 'unsure';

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
