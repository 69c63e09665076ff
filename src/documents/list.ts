import { hasComma, joinGaps, type Layout, lineStartIn, splitGap, withComma } from './gaps.js';
import type { Span, Splice } from './splice.js';
import type { Pair } from './steps.js';

/** Items between brackets, with commas: a JSON object, a TOML inline table, or an array of either format. */
export interface List extends Span {
  items: readonly Pair[];
}

export interface Rearrangement {
  removals: ReadonlySet<Pair>;
  /** The text of new items, by the index of the item that they go before. */
  insertions: ReadonlyMap<number, readonly string[]>;
  layout: Layout;
  /** The gaps around the first item of a list that is a bare pair of brackets. */
  padding: [before: string, after: string];
}

/** An item, old or new, with the gap that follows it. The opening bracket counts as an old item. */
interface Slot {
  item: Span | string;
  gap: string;
  removed?: boolean;
}

/** Reads the layout from the items. What they do not show is taken from the list around this one. */
export function layoutOf(bytes: Buffer, list: List, outer: Layout): Layout {
  const { items } = list;
  const last = items.at(-1);
  if (!last) {
    const multiline = outer.multiline || gapBefore(bytes, list, 0).includes('\n');
    return { ...outer, multiline, indent: outer.indent + outer.unit };
  }
  const sample = last.path.length > 0 || items.length > 1 ? bytes[last.valueStart - 1] : undefined;
  const space = sample === undefined ? outer.space : sample <= 0x20 ? ' ' : '';
  for (let index = items.length - 1; index >= 0; index--) {
    const line = lineStartIn(gapBefore(bytes, list, index));
    if (!line) continue;
    const unit = line.indent.startsWith(outer.indent) ? line.indent.slice(outer.indent.length) : outer.unit;
    return { ...line, multiline: true, unit, space };
  }
  return { ...outer, multiline: false, space };
}

/** Adds and removes items. Only gaps are rewritten, so the items that stay are never read or copied. */
export function rearrange(bytes: Buffer, list: List, rearrangement: Rearrangement): Splice[] {
  if (rearrangement.removals.size === 0 && rearrangement.insertions.size === 0) return [];
  const trailingComma = hasComma(gapBefore(bytes, list, list.items.length));
  const cells = withoutRemoved(withInserted(bytes, list, rearrangement));
  const splices: Splice[] = [];
  let pending = { start: list.start, text: '' };
  const flush = (end: number): void => {
    if (pending.text !== bytes.toString('utf8', pending.start, end)) splices.push({ ...pending, end });
  };
  for (const [index, { item, gap }] of cells.entries()) {
    if (typeof item === 'string') {
      pending.text += item;
    } else {
      flush(item.start);
      pending = { start: item.end, text: '' };
    }
    pending.text += withComma(gap, index > 0 && (trailingComma || index < cells.length - 1));
  }
  // An emptied list closes up, as it was before its first item.
  if (cells.length === 1 && /^[ \t]*(?:\r?\n[ \t]*)?$/.test(pending.text)) pending.text = '';
  flush(list.end - 1);
  return splices;
}

function withInserted(bytes: Buffer, list: List, { removals, insertions, layout, padding }: Rearrangement): Slot[] {
  const cells: Slot[] = [];
  for (let index = 0; index <= list.items.length; index++) {
    const item = list.items[index - 1];
    let cell: Slot = {
      item: item ?? { start: list.start, end: list.start + 1 },
      gap: gapBefore(bytes, list, index),
      removed: item && removals.has(item),
    };
    for (const text of insertions.get(index) ?? []) {
      const bare = list.items.length === 0 && cells.length === 0 && /^[ \t]*$/.test(cell.gap);
      const [before, after] = bare
        ? [cell.gap + padding[0], padding[1]]
        : splitGap(cell.gap, layout, index === list.items.length);
      cells.push({ ...cell, gap: before });
      cell = { item: text, gap: after };
    }
    cells.push(cell);
  }
  return cells;
}

function withoutRemoved(cells: readonly Slot[]): Slot[] {
  const kept: Slot[] = [];
  for (const cell of cells) {
    const previous = kept.at(-1);
    if (cell.removed && previous) previous.gap = joinGaps(previous.gap, cell.gap, cell === cells.at(-1));
    else kept.push(cell);
  }
  return kept;
}

function gapBefore(bytes: Buffer, { start, end, items }: List, index: number): string {
  return bytes.toString('utf8', items[index - 1]?.end ?? start + 1, items[index]?.start ?? end - 1);
}
