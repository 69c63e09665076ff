// A process says "I am here" with a file named for itself. Nobody has to clean up for that to stop being true.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { systemCode } from '../model/errors.js';
import { inspectFile, listFolder } from './files.js';
import { createFile, makeFoldersFor, removeFile } from './writing.js';

const HEARTBEAT_MS = 2000;
const SILENT_FOR_MS = 20_000;

export interface Marker {
  path: string;
  pid: number;
  alive: boolean;
}

const hasProc = process.platform === 'linux' && fs.existsSync('/proc/self/stat');
/** Process ids mean something only on one machine, and in one container. */
const space = `${os.hostname()}${hasProc ? fs.readlinkSync('/proc/self/ns/pid') : ''}`.replace(/\W/g, '');

/** Tells a process from a later one with the same id. Undefined when it has ended. */
function startOf(pid: number): string | undefined {
  try {
    if (!hasProc) return process.kill(pid, 0) && '0';
    const fields = fs.readFileSync(`/proc/${pid}/stat`, 'latin1').split(') ').at(-1)?.split(' ') ?? [];
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch (error) {
    return systemCode(error) === 'EPERM' ? '0' : undefined;
  }
}

/** Leaves this process's marker in a folder, until `withdraw` or the process's end. */
export function announce(folder: string): { path: string; withdraw(): void } {
  const file = path.join(folder, `${space}-${process.pid}-${startOf(process.pid)}`);
  makeFoldersFor(file, true);
  removeFile(file);
  createFile(file, '', true);
  const heartbeat = setInterval(() => fs.utimes(file, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  return {
    path: file,
    withdraw(): void {
      clearInterval(heartbeat);
      try {
        removeFile(file);
      } catch {
        // It counts for nothing once this process has ended.
      }
    },
  };
}

export function markersIn(folder: string): Marker[] {
  return listFolder(folder).flatMap((name) => {
    const [, where, pid, start] = /^(\w*)-(\d+)-(\w+)$/.exec(name) ?? [];
    const file = path.join(folder, name);
    const stat = pid && inspectFile(file);
    if (!stat) return [];
    const age = Date.now() - stat.mtimeMs;
    const alive =
      where === space
        ? startOf(Number(pid)) === start && age < os.uptime() * 1000 + SILENT_FOR_MS
        : Math.abs(age) < SILENT_FOR_MS;
    return [{ path: file, pid: Number(pid), alive }];
  });
}
