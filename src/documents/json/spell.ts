import type { Json, KeyPath } from '../../model/json.js';
import type { Layout } from '../gaps.js';
import { isContainer, membersOf, type Patch } from '../patch.js';

/** For a file that shows no layout of its own. */
export const DEFAULT_LAYOUT: Layout = { multiline: true, indent: '', unit: '  ', lineEnd: '\n', space: ' ' };

export function spellJsonEntry(keyPath: KeyPath, value: Json): string {
  return spellJson(keyPath.slice(-1), value, DEFAULT_LAYOUT);
}

/** A value, after its key if it has one, for a line with this layout's indentation. */
export function spellJson([key]: KeyPath, value: Json | Patch, layout: Layout): string {
  const label = key === undefined ? '' : `${JSON.stringify(key)}:${layout.space}`;
  if (!Array.isArray(value) && !isContainer(value)) return label + JSON.stringify(value);
  const inner = { ...layout, indent: layout.indent + layout.unit };
  const items = Array.isArray(value)
    ? value.map((element) => spellJson([], element, inner))
    : membersOf(value).map(([name, member]) => spellJson([name], member, inner));
  const body =
    layout.multiline && items.length > 0
      ? items.map((item) => layout.lineEnd + inner.indent + item).join(',') + layout.lineEnd + layout.indent
      : items.join(`,${layout.space}`);
  return Array.isArray(value) ? `${label}[${body}]` : `${label}{${body}}`;
}
