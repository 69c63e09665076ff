import fs from 'node:fs';
import path from 'node:path';
import { Failure, systemCode } from '../model/errors.js';
import { describeSystemError, inspectFile, readBytes } from '../system/files.js';
import { announce, type Marker, markersIn } from '../system/presence.js';
import { makeFoldersFor, removeFile, removeFolderIfEmpty } from '../system/writing.js';

const PATIENCE_MS = 120_000;
/** Claude Code takes over a lock after ten seconds, so we wait a little longer than that. */
const STALE_MS = 10_000;
const FILE_PATIENCE_MS = 15_000;

/** Proof that this process may change files, and the way to take providers' own locks meanwhile. */
export interface Turn {
  withFileLocks<T>(files: readonly (string | undefined)[], work: () => Promise<T>): Promise<T>;
}

const turnsIn = (machineFolder: string): string => path.join(machineFolder, 'turns');
const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 30));

export function currentHolder(machineFolder: string): Marker | undefined {
  return markersIn(turnsIn(machineFolder)).find(({ alive }) => alive);
}

/**
 * Runs `work` while no other run of ours changes anything. A run has its turn when its marker is the only live one,
 * so a dead holder delays nobody, and no lock is ever broken.
 */
export async function withTurn<T>(machineFolder: string, work: (turn: Turn) => Promise<T>): Promise<T> {
  const folder = turnsIn(machineFolder);
  let waiting = { pid: 0, since: 0 };
  for (;;) {
    const holder = currentHolder(machineFolder);
    if (!holder) {
      const mine = announce(folder);
      try {
        const others = markersIn(folder).filter((marker) => marker.path !== mine.path);
        if (!others.some(({ alive }) => alive)) {
          for (const dead of others) clearAfter(dead);
          return await work({ withFileLocks: (files, locked) => withFileLocks(mine.path, files, locked) });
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

/** Tells one lock folder from a later one of the same name. */
function identify(lockFolder: string): string {
  const stat = inspectFile(lockFolder);
  return `${stat?.ino}:${stat?.ctimeMs}:${lockFolder}`;
}

/** Frees the providers' locks that a dead run noted in its marker, so that nobody waits for them to go stale. */
function clearAfter(dead: Marker): void {
  for (const note of readBytes(dead.path)?.toString().split('\n') ?? []) {
    const lockFolder = note.split(':').slice(2).join(':');
    if (lockFolder && identify(lockFolder) === note) removeFolderIfEmpty(lockFolder);
  }
  removeFile(dead.path);
}

async function withFileLocks<T>(
  marker: string,
  files: readonly (string | undefined)[],
  work: () => Promise<T>,
): Promise<T> {
  const file = files.find((each) => each !== undefined);
  if (!file) return work();
  const release = await lockFile(file);
  try {
    fs.appendFileSync(marker, `${identify(`${file}.lock`)}\n`);
    return await withFileLocks(
      marker,
      files.filter((each) => each !== file),
      work,
    );
  } finally {
    try {
      release();
    } catch {
      // It was taken over, or goes stale by itself.
    }
  }
}

async function lockFile(file: string): Promise<() => void> {
  const { lockSync } = await import('proper-lockfile');
  makeFoldersFor(file, true);
  for (const started = Date.now(); Date.now() - started < FILE_PATIENCE_MS; await pause()) {
    try {
      // Losing the lock is survivable: the file is compared again just before it is replaced.
      return lockSync(file, { realpath: false, stale: STALE_MS, onCompromised: () => {} });
    } catch (error) {
      if (systemCode(error) === 'ELOCKED') continue;
      throw new Failure(
        'EXECUTION_FAILED',
        `Cannot lock ${file}: ${describeSystemError(error)}.`,
        'Mend that, then run the command again.',
      );
    }
  }
  throw new Failure(
    'CONCURRENT_OPERATION',
    `Another program keeps ${file} locked.`,
    'Run the command again once it has finished.',
  );
}
