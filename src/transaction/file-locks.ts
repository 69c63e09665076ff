// The locks that providers take on their own files. A run notes each in its marker, so that the next can free them.
import fs from 'node:fs';
import path from 'node:path';
import { attempt, Failure, systemCode } from '../model/errors.js';
import { describeSystemError, inspectFile, readBytes } from '../system/files.js';
import { pause } from '../system/turns.js';
import { makeFoldersFor, removeFolderIfEmpty, whyReadOnly } from '../system/writing.js';

/** Claude Code takes over a lock after ten seconds, so we wait a little longer than that. */
const STALE_MS = 10_000;
const PATIENCE_MS = 15_000;
/** File times come from a clock that lags. */
const CLOCK_LAG_MS = 20;
const LOCKING_MS = 2000;

/** `whileWaiting` may throw, to give up. */
export async function withFileLocks<T>(
  marker: string,
  files: readonly (string | undefined)[],
  work: () => Promise<T>,
  whileWaiting?: () => void,
): Promise<T> {
  const releases: (() => void)[] = [];
  try {
    for (const file of new Set(files)) if (file) releases.push(await lockFile(marker, file, whileWaiting));
    return await work();
  } finally {
    for (const release of releases) {
      try {
        release();
      } catch {
        // It was taken over, or goes stale by itself.
      }
    }
  }
}

/** Frees the locks of a run that has died, so that nobody waits for them to go stale. */
export function freeFileLocks(marker: string): void {
  const notes = attempt(() => readBytes(marker));
  if (!notes || notes instanceof Failure) return;
  const latest = new Map([...notes.toString().matchAll(/([\d.]+) ([\d.]+) (.+)\n/g)].map((note) => [note[3], note]));
  for (const [, from, to, name = ''] of latest.values()) {
    const lock = path.resolve(marker, name);
    const made = inspectFile(lock)?.ctimeMs;
    if (made && Number(from) <= made && made <= Number(to)) removeFolderIfEmpty(lock);
  }
}

/** Says that a lock is ours if it was made between two times. The path is relative, for a home that is copied. */
function claim(marker: string, lock: string, from: number, to: number = from): void {
  try {
    fs.appendFileSync(marker, `${from} ${to} ${path.relative(marker, lock)}\n`);
  } catch {
    // Without the note, a crash costs the next run ten seconds and nothing else.
  }
}

async function lockFile(marker: string, file: string, whileWaiting?: () => void): Promise<() => void> {
  const { lockSync } = await import('proper-lockfile');
  const lock = `${file}.lock`;
  makeFoldersFor(file, true);
  for (const started = Date.now(); Date.now() - started < PATIENCE_MS; await pause()) {
    whileWaiting?.();
    // Claimed beforehand as well, since a crash can come between taking a lock and noting it.
    claim(marker, lock, Date.now() - CLOCK_LAG_MS, Date.now() + LOCKING_MS);
    try {
      // Losing the lock is survivable: the file is compared again just before it is replaced.
      const release = lockSync(file, { realpath: false, stale: STALE_MS, onCompromised: () => {} });
      claim(marker, lock, inspectFile(lock)?.ctimeMs ?? 0);
      return release;
    } catch (error) {
      claim(marker, lock, 0);
      if (systemCode(error) === 'ELOCKED') continue;
      // The provider cannot make its lock there either.
      if (whyReadOnly(path.dirname(file))) return () => {};
      throw new Failure(
        'EXECUTION_FAILED',
        `Cannot lock ${file}: ${describeSystemError(error)}.`,
        'Fix that, then run the command again.',
      );
    }
  }
  throw new Failure(
    'CONCURRENT_OPERATION',
    `Another program keeps ${file} locked.`,
    'Run the command again once it has finished.',
  );
}
