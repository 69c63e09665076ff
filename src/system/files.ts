import fs from 'node:fs';
import path from 'node:path';
import { Failure, systemCode } from '../model/errors.js';

export const MAX_FILE_BYTES = 256 * 2 ** 20;
export const TOO_LARGE = 'larger than the limit of 256 MiB';
const MAX_LINKS = 40;

/** Where a write to `file` lands, also when the file, its folder or a link's target does not exist yet. */
export function realPath(file: string, links = 0): string {
  if (fs.existsSync(file)) return fs.realpathSync.native(file);
  const parent = path.dirname(file);
  if (parent === file) return file;
  const folder = realPath(parent, links);
  const real = path.join(folder, path.basename(file));
  if (!inspectFile(real, fs.lstatSync)?.isSymbolicLink()) return real;
  if (links > MAX_LINKS) throw unreadable(file, 'its links form a loop');
  return realPath(path.resolve(folder, fs.readlinkSync(real)), links + 1);
}

export function isInside(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

/** Undefined when there is no such file. */
export function inspectFile(file: string, stat: typeof fs.statSync = fs.statSync): fs.Stats | undefined {
  try {
    return stat(file, { throwIfNoEntry: false });
  } catch (error) {
    if (systemCode(error) === 'ENOTDIR') return undefined;
    throw unreadable(file, describeSystemError(error));
  }
}

/** Undefined when there is no such file. */
export function readBytes(file: string): Buffer | undefined {
  const stat = inspectFile(file);
  if (!stat) return undefined;
  if (!stat.isFile()) throw unreadable(file, 'it is not a regular file');
  if (stat.size > MAX_FILE_BYTES) throw unreadable(file, `it is ${TOO_LARGE}`);
  try {
    return fs.readFileSync(file);
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw unreadable(file, describeSystemError(error));
  }
}

export function sameBytes(a: Buffer | undefined, b: Buffer | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}

/** Empty when there is no such folder. */
export function listFolder(folder: string): string[] {
  try {
    return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return [];
    throw unreadable(folder, describeSystemError(error));
  }
}

/** The operating system's own words for an error, such as "no space left on device". */
export function describeSystemError(error: unknown): string {
  const code = systemCode(error);
  const known = [...process.getBuiltinModule('node:util').getSystemErrorMap().values()];
  return known.find(([name]) => name === code)?.[1] ?? code ?? String(error);
}

function unreadable(file: string, cause: string): Failure {
  return new Failure('MALFORMED_STATE', `Cannot read ${file}: ${cause}.`, 'Fix that, then run the command again.');
}

/** A stored path as it reads after its home folder was copied or moved, so that a copy never edits the original. */
export function rehome(file: string, oldHome: string, home: string): string {
  return oldHome !== home && isInside(oldHome, file) ? path.join(home, path.relative(oldHome, file)) : file;
}
