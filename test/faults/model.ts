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
}

interface Change {
  name: string;
  before?: Server;
  after?: Server;
  adopted: Agent[];
}

const HISTORY_KEPT = 20;

export class Refused extends Error {}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export class Model {
  lock: Record<string, Server | undefined> = {};
  entries: Record<string, Urls> = {};
  receipts: Record<string, Urls> = {};
  history: Change[] = [];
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
    for (const name of this.names) this.#become(name, this.lock[name], { force });
  }

  /** The entry in `from` must be unmanaged or drifted. */
  import(name: string, from: Agent): void {
    const url = this.entries[name][from] as string;
    const adopt = this.adoptable(name).filter((agent) => this.entries[name][agent] === url);
    const { targets = [], born = ++this.births } = this.lock[name] ?? {};
    this.#change(name, { url, targets: union(targets, adopt), enabled: true, born }, { adopt });
  }

  undo(): void {
    const last = this.history.pop();
    if (!last) return;
    const [now, then] = [this.lock[last.name], last.after].map((server) => server && { ...server, enabled: true });
    if (!same(now, then)) throw new Refused();
    this.#become(last.name, last.before, { release: last.adopted });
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
    const before = this.lock[name];
    this.#become(name, after, options);
    if (same(before, after)) return;
    this.history = [...this.history, { name, before, after, adopted: options.adopt ?? [] }].slice(-HISTORY_KEPT);
  }

  #become(name: string, next: Server | undefined, { force, adopt = [], release = [] }: Options): void {
    const [entries, receipts] = [this.entries[name], this.receipts[name]];
    const concerned = union(this.lock[name]?.targets ?? [], next?.targets ?? [], Object.keys(receipts) as Agent[]);
    for (const agent of concerned) {
      const state = adopt.includes(agent) ? 'adopted' : this.state(name, agent);
      delete receipts[agent];
      if (release.includes(agent)) continue;
      const wanted = next?.enabled && next.targets.includes(agent) ? next.url : undefined;
      // An entry that appeared while our server was off is in the way only once ours is to be written.
      if (state === 'unmanaged' && !wanted && this.lock[name]?.targets.includes(agent)) continue;
      if (state === 'unmanaged' || (state === 'drifted' && !force && entries[agent] !== wanted)) throw new Refused();
      if (wanted) entries[agent] = receipts[agent] = wanted;
      else delete entries[agent];
    }
    this.lock[name] = next;
  }
}

function union(...lists: Agent[][]): Agent[] {
  return AGENTS.filter((agent) => lists.flat().includes(agent));
}
