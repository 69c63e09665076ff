import type { Json, KeyPath } from '../model/json.js';
import type { Member, Patch } from './patch.js';
import type { Span } from './splice.js';

/** A key with its value, an element of an array (whose path is empty), or a TOML header (which has no value). */
export interface Item extends Span {
  /** TOML's dotted keys and headers make this longer than one key. */
  path: KeyPath;
  valueStart?: number;
}

export interface Pair extends Item {
  valueStart: number;
}

export interface Addition<T> {
  parent: KeyPath;
  /** The items that spell the parent now. */
  siblings: readonly T[];
  members: Member[];
}

export interface Steps<T> {
  removals: Set<T>;
  updates: [item: T & Pair, change: Json | Patch][];
  additions: Addition<T>[];
}

/** Matches a patch to the items that it touches, in time linear in both. */
export function stepsFor<T extends Item>(items: readonly T[], patch: Patch): Steps<T> {
  const steps: Steps<T> = { removals: new Set(), updates: [], additions: [] };
  const visit = (parent: KeyPath, siblings: readonly T[], changes: Patch): void => {
    const groups = groupByKey(siblings, parent.length);
    const members: Member[] = [];
    for (const [key, change] of changes) {
      const group = groups.get(key) ?? [];
      // Of duplicate JSON keys the last one counts, but all must go, or a removal would uncover another.
      const last = group.at(-1);
      if (change !== undefined && isPair(last) && last.path.length === parent.length + 1) {
        steps.updates.push([last, change]);
      } else if (last && change instanceof Map) {
        visit([...parent, key], group, change);
      } else {
        for (const item of group) steps.removals.add(item);
        if (change !== undefined) members.push([key, change]);
      }
    }
    if (members.length > 0) steps.additions.push({ parent, siblings, members });
  };
  visit([], items, patch);
  return steps;
}

export function isPair<T extends Item>(item: T | undefined): item is T & Pair {
  return item?.valueStart !== undefined;
}

function groupByKey<T extends Item>(items: readonly T[], depth: number): Map<string | undefined, T[]> {
  const groups = new Map<string | undefined, T[]>();
  for (const item of items) {
    const group = groups.get(item.path[depth]);
    if (group) group.push(item);
    else groups.set(item.path[depth], [item]);
  }
  return groups;
}
