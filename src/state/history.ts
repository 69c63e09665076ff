import path from 'node:path';
import type { Scope } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import { same } from '../model/json.js';
import type { Host } from '../system/host.js';
import type { Draft } from '../transaction/draft.js';
import { HISTORY_FORMAT, type HistoryRecord, type LastKnown, type ServerChange } from './history-format.js';
import { rehomePlace } from './ledger.js';
import type { LockedServer } from './locked-server.js';
import { machineFolder } from './store.js';
import { readStored, storedText } from './stored.js';

const KEPT = 20;

type Key = Pick<LastKnown, 'name' | 'scope' | 'root'>;

const keyOf = ({ name, scope, root }: Key): string => [scope, scope === 'user' ? '' : root, name].join('\0');

/** Whether a change says what became of a server, as opposed to only switching it for one project. */
export function touchesServer({ before, after, offHere }: ServerChange): boolean {
  return offHere === undefined || before !== undefined || after !== undefined;
}

/** The last changes to the user's lock and to each project's, newest first, and each server as it last was. */
export class History {
  /** Why the file cannot be read. The history then starts afresh, and saving it sets the old file aside. */
  readonly damage: Failure | undefined;
  readonly setAsideAs: string;
  isChanged = false;
  readonly #path: string;
  readonly #home: string;
  #changes: HistoryRecord[] = [];
  readonly #lastKnown = new Map<string, LastKnown>();

  constructor(
    private readonly draft: Draft,
    host: Host,
  ) {
    this.#path = path.join(machineFolder(host), 'history.json');
    this.setAsideAs = `${this.#path}.damaged`;
    this.#home = draft.realPath(host.home);
    const stored = attempt(() => readStored(draft, this.#path, HISTORY_FORMAT, 'only undo needs it'));
    if (stored instanceof Failure) {
      if (stored.code !== 'MALFORMED_STATE') throw stored;
      this.damage = stored;
    } else if (stored) {
      this.#changes = stored.changes;
      for (const known of stored.lastKnown ?? []) this.#lastKnown.set(keyOf(known), known);
      for (const kept of stored.changes.flatMap(({ servers }) => servers.flatMap(({ entries = [] }) => entries))) {
        kept.place &&= rehomePlace(kept.place, stored.home ?? this.#home, this.#home);
      }
    }
  }

  /** `applies` says whether a change was made to a lock that applies here. */
  recent(applies: (change: HistoryRecord) => boolean): HistoryRecord[] {
    if (this.damage) throw this.damage;
    return this.#changes.filter(applies).slice(0, KEPT);
  }

  lastKnown(key: Key): LockedServer | undefined {
    const known = this.#lastKnown.get(keyOf(key));
    if (known) return known.server;
    // Version 1 had only the changes.
    const isIt = (change: ServerChange, root: string | undefined): boolean =>
      change.name === key.name && touchesServer(change) && keyOf({ ...change, root }) === keyOf(key);
    return this.#changes.flatMap(({ root, servers }) => servers.filter((each) => isIt(each, root)))[0]?.after;
  }

  knownNames(scope: Scope, root: string | undefined): string[] {
    return [...this.#lastKnown].flatMap(([key, { name }]) => (key === keyOf({ name, scope, root }) ? [name] : []));
  }

  setLastKnown({ name, scope, root }: Key, server: LockedServer | undefined): void {
    const key = keyOf({ name, scope, root });
    const known = this.#lastKnown.get(key)?.server;
    if (known && server ? same(known, server) : known === server) return;
    if (server) this.#lastKnown.set(key, { name, scope, root, server });
    else this.#lastKnown.delete(key);
    this.#save();
  }

  add(change: HistoryRecord): void {
    const expired = this.#changes.filter(({ root }) => root === change.root).slice(KEPT - 1);
    this.#changes = [change, ...this.#changes.filter((each) => !expired.includes(each))];
    this.#save();
  }

  remove(change: HistoryRecord): void {
    this.#changes = this.#changes.filter((each) => each !== change);
    this.#save();
  }

  #save(): void {
    if (this.isChanged) return;
    this.isChanged = true;
    if (this.damage) this.draft.write(this.setAsideAs, () => this.draft.read(this.#path));
    this.draft.write(this.#path, () =>
      storedText(HISTORY_FORMAT, {
        home: this.#home,
        changes: this.#changes,
        lastKnown: [...this.#lastKnown.values()],
      }),
    );
  }
}
