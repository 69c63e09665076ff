// What commands should do, for direct remote servers. It shares no code with the product.
export const AGENTS = ['claude', 'codex', 'cursor'] as const;
export type Agent = (typeof AGENTS)[number];

export interface Server {
  url: string;
  targets: Agent[];
  enabled: boolean;
  /** Stands for `addedAt`: it tells a server from a later one of the same name. */
  born: number;
}

/** For each agent, a URL. */
type Urls = Partial<Record<Agent, string>>;

interface Options {
  force?: boolean;
  adopt?: Agent[];
  release?: Agent[];
  putBack?: Change['kept'];
}

interface Change {
  name: string;
  before?: Server;
  after?: Server;
  adopted: Agent[];
  /** What stood in each agent, where the lock alone would not bring it back. */
  kept: Partial<Record<Agent, { entry?: string; receipt?: string }>>;
}

const HISTORY_KEPT = 20;

export class Refused extends Error {}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export class Model {
  lock: Record<string, Server | undefined> = {};
  entries: Record<string, Urls> = {};
  receipts: Record<string, Urls> = {};
  /** For each command, what it did to each server. */
  history: Change[][] = [];
  /** Each server as the lock had it at the last change. */
  lastKnown: Record<string, Server | undefined> = {};
  births = 0;

  constructor(readonly names: string[]) {
    for (const name of names) [this.entries[name], this.receipts[name]] = [{}, {}];
  }

  copy(): Model {
    return Object.assign(new Model(this.names), structuredClone({ ...this }));
  }

  state(name: string, agent: Agent): string {
    const server = this.lock[name];
    const target = server?.targets.includes(agent);
    const [entry, receipt] = [this.entries[name][agent], this.receipts[name][agent]];
    if (!entry && !target) return 'absent';
    if (!entry) return server?.enabled ? 'missing' : 'clean';
    if (!receipt && !(target && server?.enabled)) return 'unmanaged';
    if (target && entry === server?.url) return server.enabled ? 'clean' : 'outdated';
    return entry === receipt ? 'outdated' : 'drifted';
  }

  add(name: string, url: string, targets: Agent[]): void {
    const known = this.lock[name] ?? { url, targets, enabled: true, born: ++this.births };
    if (known.url !== url) throw new Refused();
    this.#change(name, { ...known, targets: union(known.targets, targets) });
  }

  /** Also `enable` and `disable`. */
  update(name: string, change: Partial<Server>): void {
    this.#change(name, { ...this.managed(name), ...change });
  }

  remove(name: string, force: boolean): void {
    if (this.#owns(name)) this.#change(name, undefined, { force });
    else if (AGENTS.some((agent) => this.entries[name][agent])) throw new Refused();
  }

  sync(force: boolean): void {
    const isLostWhileOff = (name: string): boolean => !this.#owns(name) && this.lastKnown[name]?.enabled === false;
    const lost = this.names
      .filter(isLostWhileOff)
      .map((name) => ({ name, before: this.lastKnown[name], adopted: [], kept: {} }));
    const changes = this.names.flatMap((name) => this.#apply(name, this.lock[name], { force }));
    // When a sync drops servers, those that were off go with them.
    this.#record(changes.some(({ after }) => !after) ? [...changes, ...lost] : changes);
  }

  /** The entry in `from` must be unmanaged or drifted. */
  import(name: string, from: Agent): void {
    const url = this.entries[name][from] as string;
    const adopt = this.adoptable(name).filter((agent) => this.entries[name][agent] === url);
    const { targets = [], enabled = true, born = ++this.births } = this.lock[name] ?? {};
    this.#change(name, { url, targets: union(targets, adopt), enabled, born }, { adopt });
  }

  undo(): void {
    const undone = this.history.pop();
    for (const { name, before, after, adopted, kept } of undone ?? []) {
      const [now, then] = [this.lock[name], after].map((server) => server && { ...server, enabled: true });
      if (!same(now, then)) throw new Refused();
      this.#become(name, same(before, after) ? this.lock[name] : before, { release: adopted, putBack: kept });
    }
    if (undone) this.#remember(undone);
  }

  approve(name: string): void {
    this.managed(name);
    this.#remember([]);
  }

  adoptable(name: string): Agent[] {
    return AGENTS.filter((agent) => ['unmanaged', 'drifted'].includes(this.state(name, agent)));
  }

  managed(name: string): Server {
    const server = this.lock[name];
    if (!server) throw new Refused();
    return server;
  }

  #owns(name: string): boolean {
    return !!this.lock[name] || AGENTS.some((agent) => this.receipts[name][agent]);
  }

  #change(name: string, after: Server | undefined, options: Options = {}): void {
    this.#record(this.#apply(name, after, options));
  }

  #record(changes: Change[]): void {
    if (changes.length === 0) return;
    this.history = [...this.history, changes].slice(-HISTORY_KEPT);
    this.#remember(changes);
  }

  #remember(changes: Change[]): void {
    for (const name of this.names) {
      const server = this.lock[name];
      const isNews =
        changes.some((change) => change.name === name) || (server && !(server.enabled && this.lastKnown[name]));
      if (isNews) this.lastKnown[name] = server;
    }
  }

  #apply(name: string, after: Server | undefined, options: Options): Change[] {
    const before = this.lock[name];
    const was = AGENTS.map((agent) => {
      const [entry, receipt] = [this.entries[name][agent], this.receipts[name][agent]];
      return { agent, entry, receipt, state: this.state(name, agent) };
    });
    this.#become(name, after, options);
    const edited = was.filter(({ agent, entry }) => entry !== this.entries[name][agent]);
    const adopted = (options.adopt ?? []).filter((agent) => !edited.some((each) => each.agent === agent));
    if (same(before, after) && edited.length + adopted.length === 0) return [];
    const kept = edited.filter(({ state, entry }) => state !== 'clean' && (entry || same(before, after)));
    // A server that someone took out of the lock comes back as we last left it.
    const earlier = before ?? (after ? undefined : this.lastKnown[name]);
    return [
      { name, before: earlier, after, adopted, kept: Object.fromEntries(kept.map((each) => [each.agent, each])) },
    ];
  }

  #become(name: string, next: Server | undefined, { force, adopt = [], release = [], putBack = {} }: Options): void {
    const [entries, receipts] = [this.entries[name], this.receipts[name]];
    const concerned = union(
      this.lock[name]?.targets ?? [],
      next?.targets ?? [],
      Object.keys({ ...receipts, ...putBack }) as Agent[],
    );
    for (const agent of concerned) {
      const state = adopt.includes(agent) ? 'adopted' : this.state(name, agent);
      delete receipts[agent];
      if (release.includes(agent)) continue;
      const back = putBack[agent];
      const wanted = back ? back.entry : next?.enabled && next.targets.includes(agent) ? next.url : undefined;
      // An entry that appeared while our server was off is in the way only once ours is to be written.
      if (state === 'unmanaged' && !wanted && !back && this.lock[name]?.targets.includes(agent)) continue;
      if (state === 'unmanaged' || (state === 'drifted' && !force && entries[agent] !== wanted)) throw new Refused();
      const receipt = back ? back.receipt : wanted;
      if (receipt) receipts[agent] = receipt;
      if (wanted) entries[agent] = wanted;
      else delete entries[agent];
    }
    this.lock[name] = next;
  }
}

function union(...lists: Agent[][]): Agent[] {
  return AGENTS.filter((agent) => lists.flat().includes(agent));
}
