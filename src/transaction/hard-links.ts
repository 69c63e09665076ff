import fs from 'node:fs';
import { Failure, throwAll } from '../model/errors.js';
import { remember } from '../model/remember.js';
import { shellLine } from '../model/text.js';
import type { FileEdit } from './edit.js';

/** Refuses a plan that edits one file under two names, since the second edit would overwrite the first. */
export function checkHardLinks(edits: readonly FileEdit[]): void {
  const firstNames = new Map<string, FileEdit>();
  const problems = edits.flatMap((edit) => {
    // An inode's number may be too large for a float.
    const stat = edit.before && fs.statSync(edit.path, { bigint: true, throwIfNoEntry: false });
    if (!stat || stat.nlink < 2) return [];
    const first = remember(firstNames, `${stat.dev} ${stat.ino}`, () => edit);
    // Deleting both names does no harm.
    return first !== edit && (first.after || edit.after) ? [hardLinked(first, edit)] : [];
  });
  throwAll(problems);
}

function hardLinked(first: FileEdit, second: FileEdit): Failure {
  const { path } = second;
  const copy = `${path}.copy`;
  const separate = `Make them two files: ${shellLine(['cp', '-p', path, copy])} && ${shellLine(['mv', copy, path])}`;
  const share = `Or keep one file, with a symbolic link: ${shellLine(['ln', '-sf', first.path, path])}`;
  return new Failure(
    'UNSUPPORTED',
    `${first.path} and ${path} are hard links to one file, and this command would change both.`,
    // Only a file that is edited entry by entry can take the changes of two.
    first.entries && second.entries ? `${separate}\n${share}` : separate,
  );
}
