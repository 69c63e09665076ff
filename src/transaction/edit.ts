import { type Document, DocumentError, type Edit, type Format, parseDocument } from '../documents/document.js';
import { Failure } from '../model/errors.js';
import { same } from '../model/json.js';

export interface EntryEdits {
  format: Format;
  sorted?: boolean;
  edits: Edit[];
}

/** One file's part in a plan. Undefined bytes mean that there is no such file. */
export interface FileEdit {
  /** The real path. */
  path: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
  /** Whether a new file, and the folders made for it, are for their owner alone. */
  isPrivate: boolean;
  /** The same change entry by entry, to make or reverse on a file that has moved on. */
  entries?: EntryEdits;
  /** The path beside which the file's own program takes its lock. */
  lockedAs?: string;
}

/** Runs work on a file's document, and says where the file is broken if it is. */
export function inFile<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    throw new Failure(
      'MALFORMED_STATE',
      `Cannot read ${path}, line ${error.line}, column ${error.column}: ${error.message}.`,
      'Fix the file or restore a backup of it, then run the command again.',
    );
  }
}

export function openDocument(path: string, bytes: Buffer | undefined, format: Format): Document {
  return inFile(path, () => parseDocument(bytes ?? Buffer.alloc(0), format));
}

export function changedMeanwhile(path: string): Failure {
  return new Failure(
    'CONCURRENT_OPERATION',
    `Another program changed ${path} while this command ran.`,
    'Run the command again, to plan from the files as they are now.',
  );
}

/** The same edit on what the file holds now. Only unrelated content may have moved. */
export function rebase(edit: FileEdit, current: Buffer | undefined): FileEdit {
  const { path, entries } = edit;
  // A file that has just become empty or gone is being rewritten, and would lose to our copy.
  if (!entries || !current?.length) throw changedMeanwhile(path);
  const planned = openDocument(path, edit.before, entries.format);
  const now = openDocument(path, current, entries.format);
  return inFile(path, () => {
    if (!entries.edits.every(({ keyPath }) => same(planned.get(keyPath), now.get(keyPath)))) {
      throw changedMeanwhile(path);
    }
    return { ...edit, before: current, after: now.edit(entries.edits, entries) };
  });
}
