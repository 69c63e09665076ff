import * as v from 'valibot';
import { Failure } from '../model/errors.js';
import { parseJson, stringifyJson } from '../model/exact-json.js';
import { latestVersion, type Migrations, migrate } from '../model/formats.js';
import { isRecord } from '../model/json.js';
import type { Draft } from '../transaction/draft.js';

/** One kind of file that this machine keeps. The schema is that of the latest version. */
export interface StoredFormat<S extends v.GenericSchema = v.GenericSchema> {
  schema: S;
  migrations: Migrations;
}

/** Reads one of this machine's own files. `loss` says what starting afresh would cost. */
export function readStored<S extends v.GenericSchema>(
  draft: Pick<Draft, 'read'>,
  path: string,
  { schema, migrations }: StoredFormat<S>,
  loss: string,
): v.InferInput<S> | undefined {
  const bytes = draft.read(path);
  if (!bytes) return undefined;
  const damaged = (): Failure =>
    new Failure('MALFORMED_STATE', `${path} is damaged.`, `Restore it from a backup, or delete it: ${loss}.`);
  let stored: unknown;
  try {
    stored = JSON.parse(bytes.toString());
    if (isRecord(stored) && stored.exactNumbers) stored = parseJson(bytes.toString());
  } catch {
    throw damaged();
  }
  if (!isRecord(stored) || typeof stored.schemaVersion !== 'number') throw damaged();
  const content = migrate(path, stored, migrations);
  if (!v.is(schema, content)) throw damaged();
  return content;
}

export function storedText({ migrations }: StoredFormat, content: object): string {
  const stored = { schemaVersion: latestVersion(migrations), ...content };
  const text = stringifyJson(stored);
  // Few files hold a number such as 1.0. The mark spares every other the search for one.
  return `${text === JSON.stringify(stored) ? text : stringifyJson({ ...stored, exactNumbers: true })}\n`;
}
