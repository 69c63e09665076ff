import fs from 'node:fs';
import path from 'node:path';
import { Failure, systemCode } from '../model/errors.js';
import { describeSystemError, inspectFile } from './files.js';

/** Windows replaces no file while a reader or a virus scanner has it open. */
const HELD_OPEN_MS = 10_000;

export interface Owner {
  uid: number;
  gid: number;
}

/** An error from an open file names no path, and one from a staged copy names the wrong one. This names `file`. */
export function onBehalfOf<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw systemCode(error) ? Object.assign(error as Error, { dest: file }) : error;
  }
}

export function describeFailedWrite(error: unknown): string {
  const { path: file = 'a file', dest = file } = error as { path?: string; dest?: string };
  return `Cannot write ${dest}: ${describeSystemError(error)}.`;
}

/** The folders above a file that do not exist yet, outermost first. */
export function missingFolders(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file || inspectFile(folder) ? [] : [...missingFolders(folder), folder];
}

/** Under sudo, what we create belongs to the owner of its folder, not to root. */
export function heirOf(file: string): Owner | undefined {
  if (process.geteuid?.() !== 0) return undefined;
  const { uid, gid } = fs.statSync(path.dirname(file));
  return uid === 0 ? undefined : { uid, gid };
}

export function makeFoldersFor(file: string, isPrivate: boolean): void {
  for (const folder of missingFolders(file)) {
    fs.mkdirSync(folder, { recursive: true, mode: isPrivate ? 0o700 : 0o777 });
    const heir = heirOf(folder);
    if (heir) fs.chownSync(folder, heir.uid, heir.gid);
  }
}

/** Writes a new file. */
export function createFile(file: string, bytes: Uint8Array | string, isPrivate: boolean, syncs = false): void {
  const descriptor = fs.openSync(file, 'wx', isPrivate ? 0o600 : 0o666);
  try {
    const heir = heirOf(file);
    if (heir) setOwner(descriptor, heir);
    if (bytes.length > 0) fs.writeFileSync(descriptor, bytes);
    if (syncs) fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Replaces one of our private files at once. It is not synced, so a crash may leave it damaged. */
export function replaceUnsynced(file: string, text: string): void {
  replacePrivate(file, text, false);
}

/** As `replaceUnsynced`, but a crash leaves the old content or the new. */
export async function replaceSynced(file: string, text: string): Promise<void> {
  for (const deadline = Date.now() + HELD_OPEN_MS; ; await new Promise((resolve) => setTimeout(resolve, 20))) {
    try {
      replacePrivate(file, text, true);
      break;
    } catch (error) {
      const isHeldOpen = process.platform === 'win32' && /^(?:EPERM|EBUSY|EACCES)$/.test(systemCode(error) ?? '');
      if (!isHeldOpen || Date.now() > deadline) throw error;
    }
  }
  await syncAll([path.dirname(file)]);
}

function replacePrivate(file: string, text: string, syncs: boolean): void {
  const staged = `${file}.${process.pid}`;
  try {
    makeFoldersFor(file, true);
    removeFile(staged);
    createFile(staged, text, true, syncs);
    fs.renameSync(staged, file);
  } finally {
    removeFile(staged);
  }
}

/**
 * Writes a new file with the owner and mode of `like`. It is not synced. `addRights` runs while the file is empty and
 * private, since whoever opens it then could read it later. If that gives false, so does this, and the file stays empty.
 */
export function createFileLike(file: string, bytes: Uint8Array, like: fs.Stats, addRights: () => boolean): boolean {
  const descriptor = fs.openSync(file, 'wx', 0o600);
  try {
    setOwner(descriptor, like);
    if (!addRights()) return false;
    // The mode comes last: under an ACL, its group bits are the most that anyone in the list may do.
    if (fs.fstatSync(descriptor).mode !== like.mode) fs.fchmodSync(descriptor, like.mode & 0o7777);
    if (bytes.length > 0) fs.writeFileSync(descriptor, bytes);
    return true;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Only what differs is set: a file system without owners or modes refuses even to leave them as they are. */
function setOwner(descriptor: number, { uid, gid }: Owner): void {
  const made = fs.fstatSync(descriptor);
  if (made.uid !== uid || made.gid !== gid) fs.fchownSync(descriptor, uid, gid);
}

/** Never truncates first, so that every byte is at all times the old one or the new one. */
export function overwriteFile(file: string, bytes: Uint8Array): void {
  const descriptor = fs.openSync(file, 'r+');
  try {
    const kept = Math.min(fs.fstatSync(descriptor).size, bytes.length);
    // What needs new room goes first, so that a full disk stops us with every old byte still there.
    try {
      writeRange(descriptor, bytes, kept, bytes.length);
    } catch (error) {
      fs.ftruncateSync(descriptor, kept);
      throw error;
    }
    writeRange(descriptor, bytes, 0, kept);
    fs.ftruncateSync(descriptor, bytes.length);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function writeRange(descriptor: number, bytes: Uint8Array, start: number, end: number): void {
  for (let at = start; at < end; ) at += fs.writeSync(descriptor, bytes, at, end - at, at);
}

/** Makes files and folders durable, all at once, so that the disk commits them together. */
export async function syncAll(paths: Iterable<string>): Promise<void> {
  const windows = process.platform === 'win32';
  const sync = (target: string): Promise<void> =>
    new Promise((resolve, reject) => {
      // Windows cannot sync a folder, and syncs a file only when it is open for writing.
      if (windows && fs.statSync(target).isDirectory()) return resolve();
      const descriptor = fs.openSync(target, windows ? 'r+' : 'r');
      fs.fsync(descriptor, (error) => {
        fs.closeSync(descriptor);
        // Some network file systems have no way to sync a folder.
        if (error && error.code !== 'EINVAL' && error.code !== 'ENOTSUP')
          reject(Object.assign(error, { dest: target }));
        else resolve();
      });
    });
  const all = [...new Set(paths)];
  // In batches, to stay under the limit on open files.
  while (all.length > 0) await Promise.all(all.splice(0, 64).map(sync));
}

export function removeFile(file: string): void {
  try {
    // A read-only file system refuses even for a file that is not there.
    if (inspectFile(file, fs.lstatSync)) fs.unlinkSync(file);
  } catch (error) {
    if (systemCode(error) !== 'ENOENT') throw error;
  }
}

/** A folder that is gone, or holds something, is left alone. */
export function removeFolderIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch (error) {
    if (!systemCode(error)) throw error;
  }
}

function whyDenied(target: string, stat: fs.Stats): string | undefined {
  // Root may write anything, but a person who took the permission away meant it.
  if (!(stat.mode & 0o222)) return 'it is read-only';
  try {
    fs.accessSync(target, fs.constants.W_OK);
    return undefined;
  } catch (error) {
    return describeSystemError(error);
  }
}

export function whyReadOnly(file: string): string | undefined {
  const stat = inspectFile(file);
  if (stat) return whyDenied(file, stat);
  const folder = path.dirname(missingFolders(file)[0] ?? file);
  const above = fs.statSync(folder);
  const cause = above.isDirectory() ? whyDenied(folder, above) : 'it is not a folder';
  return cause && `it belongs in ${folder}, but ${cause}`;
}

export function readOnlyFailure(file: string): Failure | undefined {
  const cause = whyReadOnly(file);
  const hint = 'Make it writable, then run the command again.';
  return cause ? new Failure('READ_ONLY', `Cannot write ${file}: ${cause}.`, hint) : undefined;
}

/** Whether a rename would split the file from its other names, or could not keep its owner. */
export function needsInPlace(file: string): boolean {
  const stat = inspectFile(file, fs.lstatSync);
  if (!stat) return false;
  // A path in the journal was real when it was written, but may have been made a link since.
  if (stat.isSymbolicLink()) return true;
  const user = process.geteuid?.();
  const foreign = !!user && (stat.uid !== user || !process.getgroups?.().includes(stat.gid));
  const folder = path.dirname(file);
  return stat.nlink > 1 || foreign || whyDenied(folder, fs.statSync(folder)) !== undefined;
}
