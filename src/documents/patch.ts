import { byText, isRecord, type Json, type JsonObject, type KeyPath, own, same } from '../model/json.js';
import { DocumentError } from './error.js';

export interface Edit {
  keyPath: KeyPath;
  /** Undefined removes the key. */
  value: Json | undefined;
}

/** What becomes of each key of one container. Keys that are not named stay as they are. */
export type Patch = Map<string, PatchValue>;

/** A value to write, changes inside a container (which is created if it is absent), or undefined to remove. */
export type PatchValue = Json | Patch | undefined;

export type Member = [key: string, value: Json | Patch];

type Read = (keyPath: KeyPath) => unknown;

/** Merges edits, in order, into one tree that names only what really differs from the document. */
export function patchOf(edits: readonly Edit[], read: Read, sorted: boolean): Patch {
  const reduce = (change: PatchValue, path: KeyPath): PatchValue | typeof UNCHANGED => {
    if (!(change instanceof Map)) return difference(read(path), change);
    return changedOnly([...change].map(([key, inner]) => [key, reduce(inner, [...path, key])]));
  };
  const merged = edits.reduce<PatchValue>((change, { keyPath, value }) => merge(change, keyPath, value), new Map());
  const patch = reduce(merged, []);
  if (patch === UNCHANGED) return new Map();
  if (!(patch instanceof Map)) throw new DocumentError('the top level cannot be replaced');
  return sorted ? inKeyOrder(patch) : patch;
}

/** Whether `after` is `before` with the patch and nothing else. An emptied container may be gone, as in TOML. */
export function isPatched(before: unknown, after: unknown, patch: Patch): boolean {
  if (!isRecord(before) || !isRecord(after)) return false;
  return [...new Set([...Object.keys(before), ...Object.keys(after), ...patch.keys()])].every((key) => {
    const change = patch.get(key);
    if (change instanceof Map) return isPatched(own(before, key) ?? {}, own(after, key) ?? {}, change);
    return same(own(after, key), patch.has(key) ? change : own(before, key));
  });
}

export function isContainer(change: PatchValue): change is JsonObject | Patch {
  return isRecord(change);
}

/** The members to write for a new container. */
export function membersOf(container: JsonObject | Patch): Member[] {
  const entries = container instanceof Map ? [...container] : Object.entries(container);
  return entries.filter((entry): entry is Member => entry[1] !== undefined);
}

const UNCHANGED = Symbol('unchanged');

function merge(earlier: PatchValue, [key, ...rest]: KeyPath, value: Json | undefined): PatchValue {
  if (key === undefined) return value;
  if (earlier instanceof Map) {
    return earlier.set(key, merge(earlier.has(key) ? earlier.get(key) : new Map(), rest, value));
  }
  // An earlier edit gave this whole value, so this one changes a copy of that.
  if (!isContainer(earlier) && value === undefined) return earlier;
  const whole = isContainer(earlier) ? earlier : {};
  return { ...whole, [key]: merge(own(whole, key), rest, value) as Json };
}

function difference(old: unknown, value: Json | undefined): PatchValue | typeof UNCHANGED {
  // An empty object is written out, because a TOML table with no header would vanish with its last key.
  if (!isRecord(old) || !isContainer(value) || membersOf(value).length === 0) {
    return same(old, value) ? UNCHANGED : value;
  }
  const keys = new Set([...Object.keys(old), ...Object.keys(value)]);
  return changedOnly([...keys].map((key) => [key, difference(own(old, key), own(value, key))]));
}

function changedOnly(entries: [string, PatchValue | typeof UNCHANGED][]): Patch | typeof UNCHANGED {
  const changed = entries.filter((entry): entry is [string, PatchValue] => entry[1] !== UNCHANGED);
  return changed.length > 0 ? new Map(changed) : UNCHANGED;
}

function inKeyOrder(patch: Patch): Patch {
  const entries = [...patch].sort(([a], [b]) => byText(a, b));
  return new Map(entries.map(([key, change]) => [key, change instanceof Map ? inKeyOrder(change) : change]));
}
