import * as v from 'valibot';
import { Failure } from '../model/errors.js';
import { isRecord } from '../model/json.js';
import type { Draft } from '../transaction/draft.js';

export const VERSION = 1;

export function checkVersion(path: string, version: unknown): void {
  if (version === VERSION) return;
  if (typeof version === 'number' && version > VERSION) {
    throw new Failure(
      'UNSUPPORTED',
      `${path} has format version ${version}: upgrade agents-pack to use it.`,
      'Upgrade agents-pack.',
    );
  }
  throw new Failure(
    'MALFORMED_STATE',
    `${path} has no valid "schemaVersion".`,
    `Restore it from a backup; or, if it is otherwise whole, set "schemaVersion" to ${VERSION}.`,
  );
}

/** Reads one of this machine's own files. `loss` says what starting afresh would cost. */
export function readStored<S extends v.GenericSchema>(
  draft: Draft,
  path: string,
  schema: S,
  loss: string,
): v.InferInput<S> | undefined {
  const bytes = draft.read(path);
  if (!bytes) return undefined;
  const damaged = (): Failure =>
    new Failure('MALFORMED_STATE', `${path} is damaged.`, `Restore it from a backup, or delete it: ${loss}.`);
  let stored: unknown;
  try {
    stored = JSON.parse(bytes.toString());
  } catch {
    throw damaged();
  }
  if (!isRecord(stored) || typeof stored.schemaVersion !== 'number') throw damaged();
  checkVersion(path, stored.schemaVersion);
  if (!v.is(schema, stored)) throw damaged();
  return stored;
}

export function storedText(content: object): string {
  return `${JSON.stringify({ schemaVersion: VERSION, ...content })}\n`;
}
