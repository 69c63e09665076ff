// What `--plain` frees. It is wider than what would be refused, so that a name in a lock keeps its effect
// when the same value comes to be recognised by another sign.
import { matchAt } from './pairs.js';
import { placesIn } from './places.js';
import { tokenSpans } from './shapes.js';
import type { Range } from './span.js';

export type IsExempt = (name: string | undefined) => boolean;

const NAME =
  /(?<![\w-])([\w-]+)(?:(=["']?(?:Bearer |Basic )?)|\\?["']?: ?\\?["']?(?:\w{1,32} (?=\S))?|(?<=--[\w-]{1,128}) +["']?)/g;

/** The values of the exempt names inside a text, and the places and tokens that go by an exempt label or kind. */
export function exemptRanges(text: string, label: string, isExempt: IsExempt): Range[] {
  const ranges: Range[] = [];
  let done = 0;
  NAME.lastIndex = 0;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const [, name = '', equals] = match;
    const start = NAME.lastIndex;
    NAME.lastIndex = match.index + name.length;
    if (!isExempt(name.replace(/^-+/, ''))) continue;
    // No part of the text is read twice.
    const from = Math.max(start, done);
    done = from + matchAt(equals ? /[^\s&;"'#]*/y : /[^\s"']*/y, text, from).length;
    if (done > start) ranges.push({ start, end: done });
  }
  // In a URL, a token may also be known by its place there.
  const inUrl = !label && text.includes('://') && (isExempt('path') || isExempt('password'));
  const tokens = inUrl || isExempt(label || 'token') ? tokenSpans(text) : [];
  return [...ranges, ...tokens, ...placesIn(text).filter(({ kind }) => isExempt(label || kind))];
}
