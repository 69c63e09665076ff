import { Failure, systemCode } from '../model/errors.js';
import { readBytes, sameBytes } from '../system/files.js';
import { deleteSecrets, writeSecret } from '../system/keyring.js';
import { withSignals } from '../system/subprocess.js';
import { describeFailedWrite, syncAll } from '../system/writing.js';
import { committed } from './committed.js';
import { changedMeanwhile, type FileEdit, rebase } from './edit.js';
import type { Journal, Operation } from './journal.js';
import { rollBack } from './recover.js';
import { foldersOf, MAX_TRIES, recordOf, stage, swap, takeSnapshots } from './replace.js';
import type { WriteLock } from './write-lock.js';

export interface Transaction {
  command: string;
  files: readonly FileEdit[];
  /** Keyring accounts: new ones with their values, and those to delete. */
  secrets: { added: ReadonlyMap<string, string>; dropped: readonly string[] };
  /** Runs with the files written and the providers' locks released. Throwing rolls back. */
  verify?(signal: AbortSignal): Promise<void>;
}

/** Applies all of a transaction or none of it. Gives how many secrets it could not delete afterwards. */
export function apply(journal: Journal, writeLock: WriteLock, transaction: Transaction): Promise<number> {
  const { command, files, secrets, verify } = transaction;
  const operation: Operation = {
    id: `${process.pid}-${Date.now().toString(36)}`,
    command,
    startedAt: new Date().toISOString(),
    home: journal.home,
    machineFolder: journal.machineFolder,
    files: [],
    secrets: { added: [...secrets.added.keys()], dropped: [...secrets.dropped] },
  };
  return withSignals(async (signal) => {
    const stopIfAsked = (): void => {
      if (signal.aborted) throw new Failure('CANCELLED', 'Interrupted. Nothing was changed.', 'Run the command again.');
    };
    try {
      if (secrets.added.size > 0) {
        // Before any provider's lock is taken, since a keyring may wait for a person to unlock it.
        await journal.write(operation);
        for (const [account, value] of secrets.added) await writeSecret(account, value);
      }
      await writeLock.withFileLocks(
        files.map(({ lockedAs }) => lockedAs),
        () => writeFiles(journal, operation, files, stopIfAsked),
        stopIfAsked,
      );
      await syncAll(operation.files.flatMap(foldersOf));
      await verify?.(signal);
      stopIfAsked();
      journal.commit();
    } catch (error) {
      await rollBack(journal, writeLock, operation);
      throw asFailure(error);
    }
    committed.any = true;
    return finish(journal, operation);
  });
}

async function writeFiles(
  journal: Journal,
  operation: Operation,
  planned: readonly FileEdit[],
  stopIfAsked: () => void,
): Promise<void> {
  const steps = planned.map(refreshed).map((edit) => ({ edit, record: recordOf(edit) }));
  // Snapshots come before the journal that names them, and staged copies after the journal that can clear them up.
  const prepare = async (some: typeof steps): Promise<void> => {
    const snapshots = some.flatMap(({ edit, record }) => takeSnapshots(journal, record, edit.before, edit.after));
    operation.files = steps.map(({ record }) => record);
    await journal.write(operation);
    const staged = some.flatMap(({ edit, record }) => stage(operation.id, record, edit.after));
    await syncAll([...snapshots, ...staged, journal.folder, journal.machineFolder]);
  };
  await prepare(steps);
  stopIfAsked();
  for (const step of steps) {
    for (let tries = 1; ; tries++) {
      const outcome = swap(operation.id, step.record, step.edit.before, step.edit.after);
      if (outcome === 'done') break;
      if (tries === MAX_TRIES) throw changedMeanwhile(step.edit.path);
      step.edit = refreshed(step.edit);
      step.record = recordOf(step.edit, {
        ...step.record,
        inPlace: step.record.inPlace || outcome === 'irreplaceable',
      });
      await prepare([step]);
    }
  }
}

function refreshed(edit: FileEdit): FileEdit {
  const current = readBytes(edit.path);
  return sameBytes(current, edit.before) ? edit : rebase(edit, current);
}

/** The change stands whatever happens here; the next change clears up what is left. */
async function finish(journal: Journal, operation: Operation): Promise<number> {
  let left = operation.secrets.dropped.length;
  try {
    await syncAll([journal.folder]);
    left = await deleteSecrets(operation.secrets.dropped);
    journal.discard();
  } catch (error) {
    if (!systemCode(error)) throw error;
  }
  return left;
}

/** Words an error from the operating system for a person. */
export function asFailure(error: unknown): unknown {
  if (error instanceof Failure || !systemCode(error)) return error;
  return new Failure(
    'EXECUTION_FAILED',
    `${describeFailedWrite(error)} Nothing was changed.`,
    'Fix that, then run the command again.',
  );
}
