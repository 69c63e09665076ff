import path from 'node:path';
import * as v from 'valibot';
import { PROVIDER_IDS, SCOPES } from '../model/definition.js';
import type { Host } from '../system/host.js';
import type { Draft } from '../transaction/draft.js';
import { LockedServerSchema } from './lock.js';
import { machineFolder } from './store.js';
import { readStored, storedText } from './stored.js';

const KEPT = 20;

const ServerChangeSchema = v.object({
  name: v.string(),
  scope: v.picklist(SCOPES),
  before: v.optional(LockedServerSchema),
  after: v.optional(LockedServerSchema),
  /** The change was to turn a wider server off, or on again, in this project. */
  offHere: v.optional(v.boolean()),
  /** Providers whose entries were there before we owned them. */
  adopted: v.optional(v.array(v.picklist(PROVIDER_IDS))),
});
export type ServerChange = v.InferInput<typeof ServerChangeSchema>;

const RecordSchema = v.object({
  at: v.string(),
  command: v.string(),
  /** The project whose lock changed, if one did. */
  root: v.optional(v.string()),
  servers: v.array(ServerChangeSchema),
});
export type HistoryRecord = v.InferInput<typeof RecordSchema>;

const HistorySchema = v.object({ changes: v.array(RecordSchema) });

/** The last changes to the user's lock and to each project's, newest first, as definitions only. */
export class History {
  readonly #path: string;
  #changes: HistoryRecord[];

  constructor(
    private readonly draft: Draft,
    host: Host,
  ) {
    this.#path = path.join(machineFolder(host), 'history.json');
    this.#changes = readStored(draft, this.#path, HistorySchema, 'only undo needs it')?.changes ?? [];
  }

  /** `applies` says whether a change was made to a lock that applies here. */
  recent(applies: (change: HistoryRecord) => boolean): HistoryRecord[] {
    return this.#changes.filter(applies).slice(0, KEPT);
  }

  add(change: HistoryRecord): void {
    const expired = this.#changes.filter(({ root }) => root === change.root).slice(KEPT - 1);
    this.#save([change, ...this.#changes.filter((each) => !expired.includes(each))]);
  }

  remove(change: HistoryRecord): void {
    this.#save(this.#changes.filter((each) => each !== change));
  }

  #save(changes: HistoryRecord[]): void {
    this.#changes = changes;
    this.draft.write(this.#path, () => storedText({ changes }));
  }
}
