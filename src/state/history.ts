import path from 'node:path';
import { attempt, Failure } from '../model/errors.js';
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

/** The last changes to the user's lock and to each project's, newest first. It holds no secret that we recognise. */
export class History {
  /** Why the file cannot be read. The history then starts afresh, and saving it sets the old file aside. */
  readonly damage: Failure | undefined;
  readonly setAsideAs: string;
  readonly #path: string;
  readonly #home: string;
  #changes: HistoryRecord[] = [];
  #lastKnown: LastKnown[] = [];
  #latest: Map<string, LockedServer | undefined> | undefined;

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
      this.#lastKnown = stored.lastKnown ?? [];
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

  /** A server as we last left it, for when its lock has lost it. */
  lastKnown(key: Key): LockedServer | undefined {
    this.#latest ??= new Map(this.#replay(this.#changes).map((known) => [keyOf(known), known.server]));
    return this.#latest.get(keyOf(key));
  }

  add(change: HistoryRecord): void {
    const expired = this.#changes.filter(({ root }) => root === change.root).slice(KEPT - 1);
    if (expired.length > 0) this.#lastKnown = this.#replay(expired);
    this.#save([change, ...this.#changes.filter((each) => !expired.includes(each))]);
  }

  remove(change: HistoryRecord): void {
    this.#save(this.#changes.filter((each) => each !== change));
  }

  /** The servers that exist after these changes. */
  #replay(changes: readonly HistoryRecord[]): LastKnown[] {
    const known = new Map(this.#lastKnown.map((each) => [keyOf(each), each]));
    for (const { root, servers } of changes.toReversed()) {
      for (const { name, scope, after } of servers.filter(touchesServer)) {
        if (after) known.set(keyOf({ name, scope, root }), { name, scope, root, server: after });
        else known.delete(keyOf({ name, scope, root }));
      }
    }
    return [...known.values()];
  }

  #save(changes: HistoryRecord[]): void {
    this.#changes = changes;
    if (this.damage) this.draft.write(this.setAsideAs, () => this.draft.read(this.#path));
    this.draft.write(this.#path, () =>
      storedText(HISTORY_FORMAT, { home: this.#home, changes, lastKnown: this.#lastKnown }),
    );
  }
}
