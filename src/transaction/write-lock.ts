import path from 'node:path';
import { Failure } from '../model/errors.js';
import type { Marker } from '../system/presence.js';
import { holderIn, withTurn } from '../system/turns.js';
import { freeFileLocks, withFileLocks } from './file-locks.js';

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
  return holderIn(markerFolder(machineFolder));
}

/** Runs `work` while no other run of ours changes anything. */
export function withWriteLock<T>(machineFolder: string, work: (writeLock: WriteLock) => Promise<T>): Promise<T> {
  const tooLate = ({ pid }: Marker): Failure =>
    new Failure(
      'CONCURRENT_OPERATION',
      `Another agents-pack (process ${pid}) has been changing files for two minutes.`,
      'Let it finish or end it, then run the command again.',
    );
  return withTurn(
    markerFolder(machineFolder),
    { patienceMs: PATIENCE_MS, tooLate, afterDeath: (dead) => freeFileLocks(dead.path) },
    (marker) => work({ withFileLocks: (...args) => withFileLocks(marker, ...args) }),
  );
}
