// Asks git's own index, since running git would also run whatever a repository's configuration names.
import path from 'node:path';
import { attempt, Failure } from '../model/errors.js';
import { inspectFile, listFolder, readBytes } from './files.js';

export type Tracking = 'tracked' | 'untracked' | 'outside' | 'unknown';

const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const EXTENDED = 0x4000;

/** How the nearest repository above a real path stands to it. */
export function trackingOf(file: string): Tracking {
  const tracking = attempt((): Tracking => {
    for (let root = path.dirname(file); ; root = path.dirname(root)) {
      const gitFolder = gitFolderOf(root);
      if (gitFolder) return lookUp(gitFolder, path.relative(root, file).replaceAll(path.sep, '/'));
      if (root === path.dirname(root)) return 'outside';
    }
  });
  return tracking instanceof Failure ? 'unknown' : tracking;
}

function gitFolderOf(root: string): string | undefined {
  const git = path.join(root, '.git');
  const stat = inspectFile(git);
  if (!stat?.isFile()) return stat && git;
  return path.resolve(root, String(readBytes(git)).replace('gitdir:', '').trim());
}

function lookUp(gitFolder: string, name: string): Tracking {
  const index = readBytes(path.join(gitFolder, 'index'));
  if (!index) return 'untracked';
  const common = path.resolve(gitFolder, readBytes(path.join(gitFolder, 'commondir'))?.toString().trim() ?? '');
  const hashBytes = /objectformat\s*=\s*sha256/i.test(String(readBytes(path.join(common, 'config')))) ? 32 : 20;
  const names = namesIn(index, hashBytes);
  if (names?.includes(name)) return 'tracked';
  const isSplit = listFolder(gitFolder).some((each) => each.startsWith('sharedindex.'));
  return !names || isSplit ? 'unknown' : 'untracked';
}

/** Undefined for anything but a whole index of version 2, 3 or 4. */
function namesIn(index: Buffer, hashBytes: number): string[] | undefined {
  const version = index.length >= HEADER_BYTES && index.toString('latin1', 0, 4) === 'DIRC' ? index.readUInt32BE(4) : 0;
  if (version < 2 || version > 4) return undefined;
  const names: string[] = [];
  let name: Buffer = Buffer.alloc(0);
  for (let start = HEADER_BYTES; names.length < index.readUInt32BE(8); names.push(name.toString())) {
    let at = start + STAT_BYTES + hashBytes;
    if (at + 2 > index.length) return undefined;
    at += index.readUInt16BE(at) & EXTENDED ? 4 : 2;
    // Version 4 says how much of the previous name to drop, then gives only the new ending.
    const [dropped, from] = version === 4 ? readOffset(index, at) : [name.length, at];
    const end = index.indexOf(0, from);
    if (end < 0) return undefined;
    name = Buffer.concat([name.subarray(0, name.length - dropped), index.subarray(from, end)]);
    start = version === 4 ? end + 1 : start + 8 * Math.ceil((end + 1 - start) / 8);
  }
  return names;
}

function readOffset(index: Buffer, start: number): [value: number, end: number] {
  for (let at = start, value = -1; ; at++) {
    const byte = index[at] ?? 0;
    value = (value + 1) * 128 + (byte & 0x7f);
    if (byte < 0x80) return [value, at + 1];
  }
}
