import { isRecord, type Json, type KeyPath } from '../model/json.js';
import { checkEncoding } from './encoding.js';
import { openJson } from './json/open.js';
import { spellJsonEntry } from './json/spell.js';
import { type Edit, patchOf } from './patch.js';
import { openToml } from './toml/open.js';
import { spellTomlEntry } from './toml/spell.js';

export { DocumentError } from './error.js';
export type { Edit };

/** `json` is strict: it refuses the comments and trailing commas that `jsonc` allows. */
export type Format = 'json' | 'jsonc' | 'toml';

export interface Document {
  /** Undefined when absent. Throws when the root, or a value on the way, is not an object or table. */
  get(keyPath: KeyPath): unknown;
  /** Like `get`, for a container: empty when absent, and it throws when this is not an object or table. */
  members(keyPath: KeyPath): Record<string, unknown>;
  /**
   * Makes all the edits at once and gives the new bytes, already proved. `sorted` puts a new key of a JSON object in
   * code-unit order among its siblings, instead of last.
   */
  edit(edits: readonly Edit[], options?: { sorted?: boolean }): Buffer;
}

const BYTE_ORDER_MARK = Buffer.from([0xef, 0xbb, 0xbf]);

/** Throws a `DocumentError` for a file that cannot be edited safely. A blank file is an empty document. */
export function parseDocument(bytes: Buffer, format: Format): Document {
  const marked = BYTE_ORDER_MARK.equals(bytes.subarray(0, BYTE_ORDER_MARK.length));
  const body = marked ? bytes.subarray(BYTE_ORDER_MARK.length) : bytes;
  checkEncoding(body);
  const source = format === 'toml' ? openToml(body) : openJson(body, format === 'jsonc');
  return {
    get: source.get,
    members(keyPath: KeyPath): Record<string, unknown> {
      const value = source.get(keyPath);
      if (value === undefined) return {};
      if (!isRecord(value)) throw source.notContainer(keyPath);
      return value;
    },
    edit(edits: readonly Edit[], { sorted = false } = {}): Buffer {
      const patch = patchOf(edits, source.get, sorted);
      if (patch.size === 0) return bytes;
      const edited = source.edit(patch, sorted);
      return marked ? Buffer.concat([BYTE_ORDER_MARK, edited]) : edited;
    },
  };
}

/** One entry as the format spells it, with no final line end: for diffs, and for a person to add by hand. */
export function renderEntry(format: Format, keyPath: KeyPath, value: Json): string {
  return format === 'toml' ? spellTomlEntry(keyPath, value) : spellJsonEntry(keyPath, value);
}
