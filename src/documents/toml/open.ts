import { isRecord, type KeyPath, own } from '../../model/json.js';
import type { Editor } from '../editor.js';
import { type DocumentError, errorAt, MAX_DEPTH, prove, TOO_DEEP } from '../error.js';
import { isPatched, type Patch } from '../patch.js';
import { type Item, isPair } from '../steps.js';
import { editToml } from './edit.js';
import { parseToml } from './parse.js';
import { checkKeyLengths, TomlScanner } from './scan.js';

export function openToml(bytes: Buffer): Editor {
  const text = bytes.toString();
  checkKeyLengths(bytes, text);
  const root = parseToml(text);
  // The library limits only brackets, but dotted keys and headers nest too.
  const deepest = findPath(root, (value, depth) => depth > MAX_DEPTH && isNested(value));
  if (deepest) throw errorAt(bytes, offsetOf(bytes, deepest), TOO_DEEP);
  // It also takes any date that `Date` can make sense of, which the scanner does not.
  if (findPath(root, (value) => value instanceof Date)) new TomlScanner(bytes).statements();
  const notContainer = (keyPath: KeyPath): DocumentError =>
    errorAt(bytes, offsetOf(bytes, keyPath), 'a value is not a table');
  return {
    get(keyPath: KeyPath): unknown {
      let value: unknown = root;
      for (const [depth, key] of keyPath.entries()) {
        if (value === undefined) break;
        if (!isRecord(value)) throw notContainer(keyPath.slice(0, depth));
        value = own(value, key);
      }
      return value;
    },
    notContainer,
    edit(patch: Patch): Buffer {
      const edited = editToml(bytes, patch);
      prove(() => isPatched(root, openToml(edited).get([]), patch));
      return edited;
    },
  };
}

function isNested(value: unknown): value is Record<string, unknown> {
  return isRecord(value) || Array.isArray(value);
}

/** The keys that lead to the first value that passes a test. */
function findPath(value: unknown, test: (value: unknown, depth: number) => boolean, depth = 1): KeyPath | undefined {
  if (test(value, depth)) return [];
  if (!isNested(value)) return undefined;
  for (const key of Object.keys(value)) {
    const path = findPath(value[key], test, depth + 1);
    if (path) return Array.isArray(value) ? path : [key, ...path];
  }
  return undefined;
}

/** Where the value at a key path is first spelled. */
function offsetOf(bytes: Buffer, keyPath: KeyPath): number {
  const scanner = new TomlScanner(bytes);
  const search = (items: readonly Item[], keys: KeyPath): number | undefined => {
    const item = items.find(
      (each) =>
        (isPair(each) || each.path.length >= keys.length) &&
        each.path.every((key, depth) => depth >= keys.length || key === keys[depth]),
    );
    if (!isPair(item)) return item?.start;
    const rest = keys.slice(item.path.length);
    const isInside = rest.length > 0 && scanner.text[item.valueStart] === '{';
    return (isInside ? search(scanner.listAt(item.valueStart).items, rest) : undefined) ?? item.valueStart;
  };
  return search(scanner.statements(), keyPath) ?? 0;
}
