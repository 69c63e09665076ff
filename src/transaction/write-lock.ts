import path from 'node:path';
import { Failure } from '../model/errors.js';
import { announce, type Marker, markersIn } from '../system/presence.js';
import { removeFile } from '../system/writing.js';
import { freeFileLocks, pause, withFileLocks } from './file-locks.js';

const PATIENCE_MS = 120_000;

/** Proof that this process may change files, and the way to take providers' own locks meanwhile. */
export interface WriteLock {
  withFileLocks<T>(
    files: readonly (string | undefined)[],
    work: () => Promise<T>,
    whileWaiting?: () => void,
  ): Promise<T>;
}

const markerFolder = (machineFolder: string): string => path.join(machineFolder, 'turns');

export function currentHolder(machineFolder: string): Marker | undefined {
  return markersIn(markerFolder(machineFolder)).find(({ alive }) => alive);
}

/**
 * Runs `work` while no other run of ours changes anything. A run holds the lock when its marker is the only live one,
 * so a dead holder delays nobody, and no lock is ever broken.
 */
export async function withWriteLock<T>(machineFolder: string, work: (writeLock: WriteLock) => Promise<T>): Promise<T> {
  const folder = markerFolder(machineFolder);
  let waiting = { pid: 0, since: 0 };
  for (;;) {
    const holder = currentHolder(machineFolder);
    if (!holder) {
      const mine = announce(folder);
      try {
        const others = markersIn(folder).filter((marker) => marker.path !== mine.path);
        if (!others.some(({ alive }) => alive)) {
          for (const dead of others) {
            freeFileLocks(dead.path);
            removeFile(dead.path);
          }
          return await work({ withFileLocks: (...args) => withFileLocks(mine.path, ...args) });
        }
      } finally {
        mine.withdraw();
      }
    } else if (holder.pid !== waiting.pid) {
      waiting = { pid: holder.pid, since: Date.now() };
    } else if (Date.now() - waiting.since > PATIENCE_MS) {
      throw new Failure(
        'CONCURRENT_OPERATION',
        `Another agents-pack (process ${holder.pid}) has been changing files for two minutes.`,
        'Let it finish or end it, then run the command again.',
      );
    }
    await pause();
  }
}
