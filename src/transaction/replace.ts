import fs from 'node:fs';
import path from 'node:path';
import { digest } from '../model/digest.js';
import { Failure, systemCode } from '../model/errors.js';
import { canSeeAttributes, copyAttributes } from '../system/attributes.js';
import { inspectFile, MAX_FILE_BYTES, readBytes, sameBytes, TOO_LARGE } from '../system/files.js';
import {
  createFile,
  createFileLike,
  makeFoldersFor,
  missingFolders,
  needsInPlace,
  onBehalfOf,
  overwriteFile,
  removeFile,
} from '../system/writing.js';
import type { FileEdit } from './edit.js';
import { digestOf, type FileRecord, type Journal } from './journal.js';

/** How often a file may change under our hands before we give up. */
export const MAX_TRIES = 8;

export function recordOf(edit: FileEdit, earlier?: FileRecord): FileRecord {
  const { entries } = edit;
  // Neither a rollback nor any later command could read it.
  if (edit.after && edit.after.length > MAX_FILE_BYTES) {
    throw new Failure(
      'LIMIT_EXCEEDED',
      `${edit.path} would become ${TOO_LARGE}.`,
      'Make it smaller, then run the command again.',
    );
  }
  return {
    path: edit.path,
    before: digestOf(edit.before),
    after: digestOf(edit.after),
    inPlace: earlier?.inPlace || (edit.after !== undefined && mustWriteInPlace(edit)),
    folders: earlier?.folders ?? missingFolders(edit.path),
    isPrivate: edit.isPrivate,
    lockedAs: edit.lockedAs,
    entries: entries && {
      format: entries.format,
      sorted: entries.sorted,
      written: entries.edits.map(({ keyPath, value }) => ({ keyPath, digest: digest(value) })),
    },
  };
}

/** Whether it is known beforehand that a rename would lose something of the file's. */
export function mustWriteInPlace(file: FileEdit | FileRecord): boolean {
  // Our own records lie in a private folder, and a running guard must never read one half written.
  const isOwnRecord = file.isPrivate && !file.entries;
  return needsInPlace(file.path) || (!isOwnRecord && fs.existsSync(file.path) && !canSeeAttributes());
}

/** Named for the operation, so that recovery deletes this file and no other. */
export function stagedPath(id: string, record: FileRecord): string {
  return path.join(path.dirname(record.path), `.${path.basename(record.path)}.agents-pack-${id}`);
}

/** Keeps what a reversal needs. Only a torn file has to be compared with its new bytes. Gives the paths to sync. */
export function takeSnapshots(
  journal: Journal,
  record: FileRecord,
  before: Buffer | undefined,
  after: Buffer | undefined,
): string[] {
  return [
    ...(before && record.before ? [journal.snapshot(record.before, before)] : []),
    ...(after && record.after && record.inPlace ? [journal.snapshot(record.after, after)] : []),
  ];
}

/**
 * Writes the new bytes beside the file, where a full disk harms nothing. Gives the paths to sync.
 * It leaves no copy if that cannot have the file's attributes.
 */
export function stage(id: string, record: FileRecord, bytes: Buffer | undefined): string[] {
  const staged = stagedPath(id, record);
  removeFile(staged);
  if (!bytes || record.inPlace) return [];
  makeFoldersFor(staged, record.isPrivate);
  return onBehalfOf(record.path, () => {
    const original = inspectFile(record.path);
    const addRights = (): boolean => !canSeeAttributes() || copyAttributes(record.path, staged);
    if (!original) {
      createFile(staged, bytes, record.isPrivate);
    } else if (!createFileLike(staged, bytes, original, addRights)) {
      removeFile(staged);
      return [];
    }
    return [staged];
  });
}

/** Puts the new bytes in place, unless the file has `moved` from `expected`, or is `irreplaceable` by a rename. */
export function swap(
  id: string,
  record: FileRecord,
  expected: Buffer | undefined,
  bytes: Buffer | undefined,
): 'done' | 'moved' | 'irreplaceable' {
  if (!sameBytes(readBytes(record.path), expected)) return 'moved';
  if (!bytes) {
    removeFile(record.path);
  } else if (record.inPlace) {
    onBehalfOf(record.path, () => overwriteFile(record.path, bytes));
  } else if (expected && !fs.existsSync(stagedPath(id, record))) {
    return 'irreplaceable';
  } else {
    try {
      fs.renameSync(stagedPath(id, record), record.path);
    } catch (error) {
      // These two mean that the file is a mount point.
      if (!expected || (systemCode(error) !== 'EBUSY' && systemCode(error) !== 'EXDEV')) throw error;
      return 'irreplaceable';
    }
  }
  return 'done';
}

/** The folders whose listing a record changes. */
export function foldersOf(record: FileRecord): string[] {
  return record.inPlace ? [] : [...record.folders, record.path].map((each) => path.dirname(each));
}
