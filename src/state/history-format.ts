// What `history.json` holds, and how its older versions are read.

import * as v from 'valibot';
import { PROVIDER_IDS, SCOPES } from '../model/definition.js';
import { REDACTED } from '../model/secrets.js';
import { EntryPlaceSchema } from './ledger.js';
import { LockedServerSchema } from './locked-server.js';

const KeptEntrySchema = v.object({
  provider: v.picklist(PROVIDER_IDS),
  /** Given when that is no longer where the provider looks. */
  place: v.optional(EntryPlaceSchema),
  /** Absent when there was no entry. */
  entry: v.optional(v.unknown()),
  /** The digest in its receipt, if it had one. */
  receipt: v.optional(v.string()),
  /** The references that stand in for its secrets. */
  variables: v.optional(v.array(v.string())),
  /** The provider does not expand a reference there. */
  byHand: v.optional(v.boolean()),
});
/** What stood in an agent's file before a change, where the lock alone could not bring it back. */
export type KeptEntry = v.InferInput<typeof KeptEntrySchema>;

const subject = { name: v.string(), scope: v.picklist(SCOPES) };

const ServerChangeSchema = v.object({
  ...subject,
  before: v.optional(LockedServerSchema),
  after: v.optional(LockedServerSchema),
  /** The references in `before` that stand in for its secrets. */
  variables: v.optional(v.array(v.string())),
  /** For each of those whose secret the change left in the lock: the variable that would stand for it afterwards. */
  held: v.optional(v.record(v.string(), v.string())),
  /** The change replaced a definition that had consent. */
  consented: v.optional(v.boolean()),
  /** The project's override, where the change set or lifted it. */
  offHere: v.optional(v.boolean()),
  /** The project of that override, where the change was to a wider lock. */
  project: v.optional(v.string()),
  /** Providers whose entries we took over as they were. */
  adopted: v.optional(v.array(v.picklist(PROVIDER_IDS))),
  entries: v.optional(v.array(KeptEntrySchema)),
  /** Version 1 kept too little to undo this. */
  incomplete: v.optional(v.boolean()),
});
export type ServerChange = v.InferInput<typeof ServerChangeSchema>;

/** The project whose lock it was, for every scope but `user`. */
const root = v.optional(v.string());

const RecordSchema = v.object({ at: v.string(), command: v.string(), root, servers: v.array(ServerChangeSchema) });
export type HistoryRecord = v.InferInput<typeof RecordSchema>;

const LastKnownSchema = v.object({ ...subject, root, server: LockedServerSchema });
/** A server as its lock had it at the last change, for when the lock loses it. */
export type LastKnown = v.InferInput<typeof LastKnownSchema>;

/** Version 1 kept neither an entry that the guard replaced, nor a reference in a secret's place. */
function markIncomplete(history: Record<string, unknown>): Record<string, unknown> {
  if (!v.is(v.array(RecordSchema), history.changes)) return history;
  const mark = (change: ServerChange): ServerChange => {
    const { before, after, adopted = [] } = change;
    const replaced = adopted.length > 0 && after?.route === 'guarded' && before?.route !== 'guarded';
    return replaced || JSON.stringify(before)?.includes(REDACTED) ? { ...change, incomplete: true } : change;
  };
  return { ...history, changes: history.changes.map((record) => ({ ...record, servers: record.servers.map(mark) })) };
}

export const HISTORY_FORMAT = {
  schema: v.object({
    home: v.optional(v.string()),
    changes: v.array(RecordSchema),
    lastKnown: v.optional(v.array(LastKnownSchema)),
  }),
  migrations: [markIncomplete],
};
