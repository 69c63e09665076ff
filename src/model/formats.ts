// Every stored file has a version of its own, and the steps that bring an older one up to date.
import { Failure } from './errors.js';

type Stored = Record<string, unknown>;

/** The migrations of one kind of file, in order: the first turns version 1 into version 2. */
export type Migrations = readonly ((stored: Stored) => Stored)[];

export function latestVersion(migrations: Migrations): number {
  return migrations.length + 1;
}

/** Returns a file's content in the latest version. Refuses a file from a newer agents-pack. */
export function migrate(path: string, stored: Stored, migrations: Migrations): Stored {
  const version = stored.schemaVersion;
  if (typeof version !== 'number' || !Number.isInteger(version) || version < 1) {
    throw new Failure(
      'MALFORMED_STATE',
      `${path} has no valid "schemaVersion".`,
      'Restore it from a backup; or, if it is otherwise whole, set "schemaVersion" to 1.',
    );
  }
  if (version > latestVersion(migrations)) {
    throw new Failure(
      'UNSUPPORTED',
      `${path} has format version ${version}: upgrade agents-pack to use it.`,
      'Upgrade agents-pack.',
    );
  }
  return migrations.slice(version - 1).reduce((content, step) => step(content), stored);
}
