// A gap is the text between two items in brackets, or between an item and a bracket: spaces, line ends, comments and
// at most one comma. `joinGaps` undoes `splitGap`, which is why adding and then removing gives back the same bytes.

/** How the items between one pair of brackets are set out. */
export interface Layout {
  /** Whether items have lines of their own. */
  multiline: boolean;
  /** Of the lines that the items are on. */
  indent: string;
  /** One level of indentation. */
  unit: string;
  lineEnd: string;
  /** What follows a comma or a colon within a line: nothing, in a minified file. */
  space: string;
}

const COMMENT = /\/\*[\s\S]*?\*\/|(?:\/\/|#)[^\r\n]*/g;
const REST_OF_LINE = /^[ \t]*(\r\n?|\n)/;
const LINE_END = /(?:\r\n?|\n)$/;

/** Makes room for a new item, and gives the gaps before and after it. A comment stays on the line it was on. */
export function splitGap(gap: string, layout: Layout, isLast: boolean): [before: string, after: string] {
  const masked = mask(gap);
  const kept = /^(?:[^,]*,)?(?:[ \tBL]*[BL])?/.exec(masked)?.[0] ?? '';
  const [head, rest] = [gap.slice(0, kept.length), gap.slice(kept.length)];
  const [restOfLine, lineEnd] = REST_OF_LINE.exec(rest) ?? [];
  if (restOfLine && (layout.multiline || kept.endsWith('L'))) {
    return [head + restOfLine + layout.indent, lineEnd + rest.slice(restOfLine.length)];
  }
  if (!isLast) return [gap, layout.space];
  return [head + (layout.multiline ? layout.lineEnd + layout.indent : layout.space), rest];
}

/** The one gap that is left when the item between two is removed. Every comment is kept. */
export function joinGaps(before: string, afterItem: string, isLast: boolean): string {
  const after = withComma(afterItem, false);
  const trimmed = trimSpaces(before);
  const restOfLine = REST_OF_LINE.exec(after)?.[0];
  if (restOfLine) return trimmed + (endsLine(trimmed) ? after.slice(restOfLine.length) : after);
  if (!isLast || trimSpaces(after) !== '') return before + after.replace(/^[ \t]+/, '');
  // The closing bracket moves up a line, unless that would put it in a comment.
  const joined = trimmed.replace(LINE_END, '');
  return (mask(joined).endsWith('L') ? trimmed : joined) + after;
}

export function hasComma(gap: string): boolean {
  return mask(gap).includes(',');
}

export function withComma(gap: string, wanted: boolean): string {
  const comma = mask(gap).indexOf(',');
  if (comma === -1) return wanted ? `,${gap}` : gap;
  return wanted ? gap : gap.slice(0, comma) + gap.slice(comma + 1);
}

/** How the line of the next item starts, if that item is the first thing on it. */
export function lineStartIn(gap: string): Pick<Layout, 'lineEnd' | 'indent'> | undefined {
  const trimmed = trimSpaces(gap);
  const lineEnd = LINE_END.exec(trimmed.slice(-2))?.[0];
  return lineEnd ? { lineEnd, indent: gap.slice(trimmed.length) } : undefined;
}

/** Overwrites block comments with B and line comments with L, so that what they hold is not taken for syntax. */
function mask(gap: string): string {
  return gap.replace(COMMENT, (comment) => (comment.startsWith('/*') ? 'B' : 'L').repeat(comment.length));
}

function endsLine(text: string): boolean {
  return text.endsWith('\n') || text.endsWith('\r');
}

/** A loop, since a pattern anchored at the end takes quadratic time. */
function trimSpaces(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ' || text[end - 1] === '\t') end--;
  return text.slice(0, end);
}
