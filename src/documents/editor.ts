import type { KeyPath } from '../model/json.js';
import type { DocumentError } from './error.js';
import type { Patch } from './patch.js';

/** What each format provides, over valid UTF-8 with no byte order mark. */
export interface Editor {
  get(keyPath: KeyPath): unknown;
  /** The error for a value that is there, but is not an object or table. */
  notContainer(keyPath: KeyPath): DocumentError;
  /** Gives the new bytes only once they are proved. */
  edit(patch: Patch, sorted: boolean): Buffer;
}
