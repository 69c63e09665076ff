import { type Json, type KeyPath, same } from '../model/json.js';
import type { Layout } from './gaps.js';
import { type List, layoutOf, type Rearrangement, rearrange } from './list.js';
import { isContainer, membersOf, type Patch } from './patch.js';
import type { Splice } from './splice.js';
import { type Pair, type Steps, stepsFor } from './steps.js';

/** What JSON and TOML's inline values do differently. */
export interface Syntax {
  bytes: Buffer;
  /** The list whose opening bracket is at this offset. */
  listAt(start: number): List;
  read(pair: Pair): unknown;
  /** A value, after its key unless the path is empty. */
  spell(path: KeyPath, value: Json | Patch, layout: Layout): string;
  /** Whether a new value may take several lines, which an inline table of TOML 1.0 may not. */
  breaksLines: boolean;
  sorted: boolean;
}

type ListSteps = Pick<Steps<Pair>, 'removals' | 'updates'> & Pick<Rearrangement, 'insertions'>;

/** Changes one value, keeping as much of its text as it can. `outer` is the layout of the list that holds it. */
export function rewrite(syntax: Syntax, pair: Pair, change: Json | Patch, outer: Layout): Splice[] {
  const { bytes } = syntax;
  const bracket = String.fromCharCode(bytes[pair.valueStart] ?? 0);
  const isObject = bracket === '{' && isContainer(change);
  if (!isObject && !(bracket === '[' && Array.isArray(change))) {
    return [{ start: pair.valueStart, end: pair.end, text: syntax.spell([], change, outer) }];
  }
  const list = syntax.listAt(pair.valueStart);
  const layout = layoutOf(bytes, list, { ...outer, multiline: outer.multiline && syntax.breaksLines });
  const steps = Array.isArray(change)
    ? arraySteps(syntax, list, change, layout)
    : objectSteps(syntax, list, change, layout);
  const space = isObject && !syntax.breaksLines ? ' ' : '';
  const padding: [string, string] = layout.multiline
    ? [layout.lineEnd + layout.indent, layout.lineEnd + outer.indent]
    : [space, space];
  return [
    ...rearrange(bytes, list, { ...steps, layout, padding }),
    ...steps.updates.flatMap(([item, inner]) => rewrite(syntax, item, inner, layout)),
  ];
}

function objectSteps(syntax: Syntax, { items }: List, change: Patch | Record<string, Json>, layout: Layout): ListSteps {
  // Anything but a patch replaces the whole object, so it removes the keys that it lacks.
  const removeAll = (): Patch => new Map(items.map(({ path }) => [path[0] ?? '', undefined]));
  const patch = change instanceof Map ? change : new Map([...removeAll(), ...membersOf(change)]);
  const { removals, updates, additions } = stepsFor(items, patch);
  const insertions = new Map<number, string[]>();
  // A sorted patch has its keys in order, so one pass over the items finds every place.
  let index = syntax.sorted ? 0 : items.length;
  for (const { parent, members } of additions) {
    for (const [key, value] of members) {
      while (index < items.length && (items[index]?.path[0] ?? '') < key) index++;
      const texts = insertions.get(index) ?? [];
      texts.push(syntax.spell([...parent, key], value, layout));
      insertions.set(index, texts);
    }
  }
  return { removals, updates, insertions };
}

/** Keeps the elements that are the same at either end, and with them their comments. */
function arraySteps(syntax: Syntax, { items }: List, values: readonly Json[], layout: Layout): ListSteps {
  const matches = (item: Pair | undefined, value: Json | undefined): boolean =>
    item !== undefined && same(syntax.read(item), value);
  const shorter = Math.min(items.length, values.length);
  let [head, tail] = [0, 0];
  while (head < shorter && matches(items[head], values[head])) head++;
  while (head + tail < shorter && matches(items.at(-1 - tail), values.at(-1 - tail))) tail++;
  const paired = shorter - tail;
  const updates = items.slice(head, paired).flatMap((item, index): Steps<Pair>['updates'] => {
    const value = values[head + index] ?? null;
    return matches(item, value) ? [] : [[item, value]];
  });
  const added = values.slice(paired, values.length - tail).map((value) => syntax.spell([], value, layout));
  return {
    removals: new Set(items.slice(paired, items.length - tail)),
    updates,
    insertions: new Map(added.length > 0 ? [[paired, added]] : []),
  };
}
