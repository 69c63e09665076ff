import fs from 'node:fs';
import { digest } from '../model/digest.js';
import { attempt, Failure } from '../model/errors.js';
import type { Json } from '../model/json.js';
import type { Unfinished } from '../model/results.js';
import { readBytes, sameBytes } from '../system/files.js';
import { deleteSecrets } from '../system/keyring.js';
import { describeFailedWrite, removeFile, removeFolderIfEmpty, syncAll } from '../system/writing.js';
import { changedMeanwhile, inFile, openDocument } from './edit.js';
import { digestOf, type FileRecord, type Journal, type Operation } from './journal.js';
import { foldersOf, MAX_TRIES, mustWriteInPlace, stage, stagedPath, swap, takeSnapshots } from './replace.js';
import { currentHolder, type WriteLock } from './write-lock.js';

/** An operation that was interrupted, as opposed to one that is under way. Changes nothing. */
export function findUnfinished(journal: Journal): Unfinished | undefined {
  if (journal.isEmpty() || currentHolder(journal.machineFolder) || journal.isEmpty()) return undefined;
  const operation = attempt(() => journal.read());
  const path = journal.folder;
  if (operation instanceof Failure) return { path, advice: `${operation.message} ${operation.hint}` };
  const advice = 'The next change recovers it, such as: agents-pack mcp sync --yes';
  return { command: operation?.command, startedAt: operation?.startedAt, path, advice };
}

/** The files as recovery would leave them, so that a preview shows what a real run would do. Changes nothing. */
export function filesAfterRecovery(journal: Journal): Map<string, Buffer | undefined> {
  const operation = findUnfinished(journal) && !journal.isCommitted() ? journal.read() : undefined;
  const files = operation ? maybeWritten(operation) : [];
  return new Map(files.map((record) => [record.path, reversed(journal, record, readBytes(record.path))]));
}

/** Finishes a committed operation, or reverses one that was not. Says which, if there was one. */
export async function recover(journal: Journal, writeLock: WriteLock): Promise<string | undefined> {
  if (journal.isEmpty()) return undefined;
  const operation = journal.read();
  if (operation && !journal.isCommitted()) {
    await rollBack(journal, writeLock, operation);
    return `Reversed an interrupted "${operation.command}".`;
  }
  await deleteSecrets(operation?.secrets.dropped ?? []);
  journal.discard();
  return operation && `Finished an interrupted "${operation.command}".`;
}

export async function rollBack(journal: Journal, writeLock: WriteLock, operation: Operation): Promise<void> {
  try {
    // Every reversal is worked out before any is made, so that a damaged snapshot stops us with nothing touched.
    const written = maybeWritten(operation).filter((record) => {
      const current = readBytes(record.path);
      return !sameBytes(reversed(journal, record, current), current);
    });
    // Staged copies go first: they may be what filled the disk.
    for (const record of operation.files) {
      for (const id of [operation.id, reversalId(operation)]) removeFile(stagedPath(id, record));
    }
    await writeLock.withFileLocks(
      written.map(({ lockedAs }) => lockedAs),
      async () => {
        for (const record of written.toReversed()) await restore(journal, operation, record);
      },
    );
    for (const folder of operation.files
      .flatMap(({ folders }) => folders)
      .sort()
      .reverse())
      removeFolderIfEmpty(folder);
    await syncAll(written.flatMap(foldersOf).filter((folder) => fs.existsSync(folder)));
    await deleteSecrets(operation.secrets.added);
    journal.discard();
  } catch (error) {
    if (error instanceof Failure && error.code === 'RECOVERY_FAILED') throw error;
    const cause = error instanceof Failure ? error.message : describeFailedWrite(error);
    throw new Failure(
      'RECOVERY_FAILED',
      `"${operation.command}" was interrupted and could not be reversed yet. ${cause}`,
      `Fix that, then run: agents-pack mcp sync. Copies of your files from before are in ${journal.folder}.`,
    );
  }
}

const reversalId = ({ id }: Operation): string => `${id}-back`;

/** A file whose staged copy still lies beside it was never replaced. */
function maybeWritten({ id, files }: Operation): FileRecord[] {
  return files.filter((record) => !fs.existsSync(stagedPath(id, record)));
}

async function restore(journal: Journal, operation: Operation, record: FileRecord): Promise<void> {
  const id = reversalId(operation);
  let irreplaceable = false;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const current = readBytes(record.path);
    const bytes = reversed(journal, record, current);
    if (sameBytes(bytes, current)) return;
    const inPlace = record.inPlace || irreplaceable || mustWriteInPlace(record);
    if (inPlace && !(record.inPlace && digestOf(bytes) === record.before)) {
      // This write can be torn too, so the journal must know both of its ends.
      Object.assign(record, { inPlace, before: digestOf(bytes), after: digestOf(current) });
      await syncAll(takeSnapshots(journal, record, bytes, current));
      await journal.write(operation);
      await syncAll([journal.folder]);
    }
    await syncAll(stage(id, record, bytes));
    const outcome = swap(id, record, current, bytes);
    if (outcome === 'done') return;
    removeFile(stagedPath(id, record));
    irreplaceable ||= outcome === 'irreplaceable';
  }
  throw changedMeanwhile(record.path);
}

/** What a file should hold once our part in it is undone. Whatever another program did meanwhile stays. */
function reversed(journal: Journal, record: FileRecord, current: Buffer | undefined): Buffer | undefined {
  const now = digestOf(current);
  if (now === record.before) return current;
  if (now === record.after) return journal.readSnapshot(record.before);
  // A file that was deleted or emptied since holds nothing of ours, and one entry must not pass for all of it.
  if (!current?.length) return current;
  const before = journal.readSnapshot(record.before);
  if (record.inPlace && isTorn(current, before, journal.readSnapshot(record.after))) return before;
  const { path, entries } = record;
  if (!entries) return current;
  const [original, document] = [
    openDocument(path, before, entries.format),
    openDocument(path, current, entries.format),
  ];
  return inFile(path, () => {
    const edits = entries.written
      .filter((entry) => digest(document.get(entry.keyPath)) === entry.digest)
      .map(({ keyPath }) => ({ keyPath, value: original.get(keyPath) as Json | undefined }));
    return edits.length > 0 ? document.edit(edits, entries) : current;
  });
}

/** A write in place that was cut short leaves each byte old, new, or not yet filled. */
function isTorn(current: Buffer, before: Buffer = Buffer.alloc(0), after: Buffer = Buffer.alloc(0)): boolean {
  const fits =
    current.length >= Math.min(before.length, after.length) && current.length <= Math.max(before.length, after.length);
  return fits && current.every((byte, index) => byte === before[index] || byte === after[index] || byte === 0);
}
