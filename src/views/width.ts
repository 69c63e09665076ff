// How many columns of a terminal a text takes: two for an emoji or a CJK character, none for a combining accent.

/** ASCII, and the ellipsis that `cut` adds. These need no library, which would slow every start. */
const ONE_COLUMN_EACH = /^[\x20-\x7e…]*$/;

export function widthOf(text: string): number {
  return ONE_COLUMN_EACH.test(text) ? text.length : (require('string-width') as typeof import('string-width'))(text);
}

/** The longest start of a text that fits. It never splits a character, nor an emoji that is made of several. */
export function startOf(text: string, width: number): string {
  if (ONE_COLUMN_EACH.test(text)) return text.slice(0, width);
  let used = 0;
  for (const { segment, index } of new Intl.Segmenter().segment(text)) {
    used += widthOf(segment);
    if (used > width) return text.slice(0, index);
  }
  return text;
}
