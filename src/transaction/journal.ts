import fs from 'node:fs';
import path from 'node:path';
import type { Format } from '../documents/document.js';
import { digest, digestBytes } from '../model/digest.js';
import { Failure } from '../model/errors.js';
import { latestVersion, type Migrations, migrate } from '../model/formats.js';
import { isRecord, type KeyPath } from '../model/json.js';
import { isInside, listFolder, readBytes, rehome } from '../system/files.js';
import { createFile, heirOf, makeFoldersFor, onBehalfOf, removeFile, removeFolderIfEmpty } from '../system/writing.js';

const MIGRATIONS: Migrations = [];

/** One file of an operation. Contents appear as digests only; a null digest means no file. */
export interface FileRecord {
  path: string;
  before: string | null;
  after: string | null;
  /** It is overwritten rather than replaced, so a crash can leave it torn. */
  inPlace: boolean;
  /** Folders that the operation made for it. */
  folders: string[];
  isPrivate: boolean;
  lockedAs?: string;
  entries?: { format: Format; sorted?: boolean; written: { keyPath: KeyPath; digest: string }[] };
}

export interface Operation {
  id: string;
  command: string;
  startedAt: string;
  /** Where these two were, so that the journal of a copied home leads to the copy. */
  home: string;
  machineFolder: string;
  files: FileRecord[];
  /** Keyring accounts: `added` go on a rollback, `dropped` after the commit. */
  secrets: { added: string[]; dropped: string[] };
}

export function digestOf(bytes: Buffer | undefined): string | null {
  return bytes ? digestBytes(bytes) : null;
}

/** The record of the operation under way, and its snapshots. The commit mark is the record's new name. */
export class Journal {
  readonly folder: string;
  readonly #open: string;
  readonly #committed: string;
  /** Marks snapshots that nothing relies on, before the record is written and after a reversal. */
  readonly #idle: string;

  constructor(
    readonly machineFolder: string,
    readonly home: string,
  ) {
    this.folder = path.join(machineFolder, 'operation');
    this.#open = path.join(this.folder, 'journal.json');
    this.#committed = path.join(this.folder, 'committed.json');
    this.#idle = path.join(this.folder, 'idle');
  }

  isEmpty(): boolean {
    return this.#files().length === 0;
  }

  isCommitted(): boolean {
    return fs.existsSync(this.#committed);
  }

  read(): Operation | undefined {
    const file = this.isCommitted() ? this.#committed : this.#open;
    const bytes = readBytes(file);
    const orphaned = !bytes && !fs.existsSync(this.#idle) && this.#files().some((each) => each.endsWith('.snapshot'));
    if (orphaned) throw this.damaged(file);
    if (!bytes) return undefined;
    let stored: unknown;
    try {
      stored = JSON.parse(bytes.toString());
    } catch {
      throw this.damaged(file);
    }
    if (!isRecord(stored) || !(Number(stored.schemaVersion) >= 1)) throw this.damaged(file);
    const operation = migrate(file, stored, MIGRATIONS).operation as Operation;
    if (stored.checksum !== digest(stored.operation)) throw this.damaged(file);
    const here = (each: string): string => this.#relocate(each, operation);
    const files = operation.files.map((record) => ({
      ...record,
      path: here(record.path),
      folders: record.folders.map(here),
      lockedAs: record.lockedAs && here(record.lockedAs),
    }));
    return { ...operation, home: this.home, machineFolder: this.machineFolder, files };
  }

  async write(operation: Operation): Promise<void> {
    const { default: writeFileAtomic } = await import('write-file-atomic');
    makeFoldersFor(this.#open, true);
    const text = JSON.stringify(
      { schemaVersion: latestVersion(MIGRATIONS), checksum: digest(operation), operation },
      null,
      2,
    );
    // The library takes a short write for a whole one, so the room is claimed first, by a call that does not.
    const tmpfileCreated = (file: string): void => fs.writeFileSync(file, text);
    const options = { mode: 0o600, chown: heirOf(this.#open), tmpfileCreated };
    onBehalfOf(this.#open, () => writeFileAtomic.sync(this.#open, text, options));
    removeFile(this.#idle);
  }

  /** Keeps a copy of a file's bytes, and gives its path for the caller to sync. */
  snapshot(name: string, bytes: Buffer): string {
    const file = this.#snapshotPath(name);
    makeFoldersFor(file, true);
    if (!fs.existsSync(this.#open) && !fs.existsSync(this.#idle)) createFile(this.#idle, '', true);
    // A copy that the journal already relies on must not be caught half written.
    if (!readBytes(file)?.equals(bytes)) {
      removeFile(file);
      onBehalfOf(file, () => createFile(file, bytes, true));
    }
    return file;
  }

  readSnapshot(name: string | null): Buffer | undefined {
    if (name === null) return undefined;
    const bytes = readBytes(this.#snapshotPath(name));
    if (digestOf(bytes) !== name) throw this.damaged(this.#snapshotPath(name));
    return bytes;
  }

  commit(): void {
    fs.renameSync(this.#open, this.#committed);
  }

  /** The marks go last: snapshots without one read as a journal that was lost. */
  discard(): void {
    if (fs.existsSync(this.#open)) fs.renameSync(this.#open, this.#idle);
    const marks = [this.#idle, this.#committed];
    for (const file of [...this.#files().filter((each) => !marks.includes(each)), ...marks]) removeFile(file);
    removeFolderIfEmpty(this.folder);
  }

  damaged(file: string): Failure {
    return new Failure(
      'RECOVERY_FAILED',
      `An interrupted operation cannot be recovered, because ${file} is damaged or missing. Nothing was touched.`,
      `Move ${this.folder} aside (it holds copies of your files from before), then see what to fix with: agents-pack mcp status`,
    );
  }

  /** A journal that is where it was written means the files that it names, whichever home it is read from. */
  #relocate(file: string, { home, machineFolder }: Operation): string {
    if (machineFolder === this.machineFolder) return file;
    const stateFolder = path.dirname(machineFolder);
    return isInside(stateFolder, file)
      ? rehome(file, stateFolder, path.dirname(this.machineFolder))
      : rehome(file, home, this.home);
  }

  /** Whatever else a person has put in the folder is theirs. */
  #files(): string[] {
    const names = listFolder(this.folder).filter((name) =>
      /^(?:journal\.json(?:\.\d+)?|committed\.json|idle|\w+\.snapshot)$/.test(name),
    );
    return names.map((name) => path.join(this.folder, name));
  }

  #snapshotPath(name: string): string {
    return path.join(this.folder, `${name}.snapshot`);
  }
}
