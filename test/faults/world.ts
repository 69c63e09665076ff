// A real home beside its model. Every move is made in both, and `check` compares them.
import { stringify } from 'smol-toml';
import {
  COMMIT,
  containerOf,
  type dice,
  FILES,
  filesOf,
  LOCK,
  OPERATION,
  parseFile,
  runWith,
} from '../support/faults.mjs';
import type { Sandbox } from '../support/sandbox.mjs';
import { AGENTS, type Agent, Model, Refused } from './model.js';

type Entries = Record<string, { url: string; type?: string }>;
/** A command line, and what it should do to the model. */
type Command = [line: string, effect: (model: Model) => unknown];

const NAMES = ['ant', 'bee', 'cat'];
const ALL_FILES = [...Object.values(FILES), LOCK];
const THEIRS = { command: 'theirs', env: { TOKEN: 'only-copy' } };
/** About as many write steps as the longest command has. */
const STEPS = 80;

export class World {
  readonly log: string[] = [];
  #model = new Model(NAMES);
  /** For each file, the number of the last note that another program put in it. */
  readonly #notes = Object.fromEntries(ALL_FILES.map((file) => [file, 0]));
  #unfinished = false;
  #justCrashed = false;

  constructor(
    private readonly sandbox: Sandbox,
    private readonly luck: ReturnType<typeof dice>,
    private readonly urls: string[],
  ) {
    for (const file of ALL_FILES) {
      const value = file === LOCK ? { schemaVersion: 1, servers: {} } : { [containerOf(file)]: { theirs: THEIRS } };
      this.#save(file, value);
    }
  }

  async move(): Promise<void> {
    const roll = this.luck.below(10);
    if (roll < (this.#unfinished ? 3 : 7)) return this.#run(this.#command(), this.luck.oneIn(3) ? this.#crash() : {});
    // While an operation is unfinished, the model cannot know which of its entries a person would see.
    if (roll < 8 || this.#unfinished) return this.#rewrite(this.luck.pick(ALL_FILES));
    return roll === 8 ? this.#editEntry() : this.#editLock();
  }

  async check(): Promise<void> {
    const model = this.#model;
    for (const file of ALL_FILES) {
      const value = this.#load(file);
      expect([file, value.note]).toEqual([file, this.#notes[file]]);
      if (file !== LOCK) expect(value[containerOf(file)].theirs).toEqual(THEIRS);
    }
    expect(this.sandbox.read(FILES.codex)).toContain(`# Note ${this.#notes[FILES.codex]}\n`);

    const status = await this.sandbox.ok('mcp status');
    if (status.unfinished) expect(this.#justCrashed).toBe(true);
    this.#unfinished = !!status.unfinished;
    if (this.#unfinished) return;

    const leftOver = (file: string): boolean => file.startsWith(OPERATION) || file.includes('.agents-pack-');
    expect(Object.keys(filesOf(this.sandbox)).filter(leftOver)).toEqual([]);
    const locked = this.#load(LOCK).servers;
    for (const name of NAMES) {
      const { url, targets, enabled = true } = locked[name] ?? {};
      const server = model.lock[name];
      expect([name, url, targets, enabled]).toEqual([name, server?.url, server?.targets, server?.enabled ?? true]);
      const row = status.servers.find((each: { name: string }) => each.name === name);
      if (server) expect(row.state).toBe(server.enabled ? 'available' : 'off');
      for (const agent of AGENTS) {
        const entry = this.#load(FILES[agent])[containerOf(FILES[agent])][name];
        const found = [name, agent, entry?.url, row?.providers[agent].state ?? 'absent'];
        expect(found).toEqual([name, agent, model.entries[name][agent], model.state(name, agent)]);
      }
    }
  }

  #command(): Command {
    const { pick, oneIn } = this.luck;
    const [name, url, force] = [pick(NAMES), pick(this.urls), oneIn(2)];
    const some = AGENTS.filter(() => !oneIn(3));
    const targets: Agent[] = some.length > 0 ? some : [...AGENTS];
    const forced = force ? ' --force' : '';
    const adding: Command = [`add ${name} --url ${url} --agents ${targets} --yes`, (m) => m.add(name, url, targets)];
    const commands: Command[] = [
      adding,
      adding,
      [`update ${name} --url ${url} --yes`, (m) => m.update(name, { url })],
      [`update ${name} --agents ${targets} --yes`, (m) => m.update(name, { targets })],
      [`remove ${name}${forced} --yes`, (m) => m.remove(name, force)],
      [`sync${forced} --yes`, (m) => m.sync(force)],
      [`disable ${name} --yes`, (m) => m.update(name, { enabled: false })],
      [`enable ${name} --yes`, (m) => m.update(name, { enabled: true })],
      [`approve ${name} --yes`, (m) => m.approve(name)],
      ['undo --yes', (m) => m.undo()],
    ];
    for (const from of this.#model.adoptable(name)) {
      commands.push([`import ${name} --from ${from} --yes`, (m) => m.import(name, from)]);
    }
    // A test reads its server before it recovers anything, and the model does not follow consent to unmanaged ones.
    if (!this.#unfinished && this.#model.lock[name]) commands.push([`test ${name}`, () => {}]);
    return pick(commands);
  }

  /** Half of all crashes come among the renames, where there is most to reverse. */
  #crash(): object {
    const { below, oneIn, pick } = this.luck;
    if (oneIn(2)) return { kind: 'kill', before: pick([COMMIT, '^rename .*ledger', '^rename .cursor']) };
    return { kind: pick(['kill', 'torn write']), at: 1 + below(STEPS) };
  }

  async #run([line, effect]: Command, fault: object): Promise<void> {
    const next = this.#model.copy();
    let refused = false;
    try {
      effect(next);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      refused = true;
    }
    const { exit, signal, error, steps } = await runWith(this.sandbox, `mcp ${line}`, fault);
    this.log.push(`${signal ? 'crashed' : exit ? 'refused' : 'done'}: ${line}${signal ? ` at ${steps.at(-1)}` : ''}`);
    this.#justCrashed = !!signal;
    if (signal) {
      if (steps.slice(0, -1).some((step) => new RegExp(COMMIT).test(step))) this.#model = next;
    } else if (refused) {
      expect(error?.code).toMatch(/^(DRIFT|OWNERSHIP_CONFLICT|NOT_FOUND|USAGE|CONSENT_REQUIRED)$/);
    } else {
      expect(error).toBeUndefined();
      this.#model = next;
    }
  }

  #editEntry(): void {
    const { pick, oneIn } = this.luck;
    const [name, agent, url] = [pick(NAMES), pick(AGENTS), oneIn(3) ? undefined : pick(this.urls)];
    this.#model.entries[name][agent] = url;
    this.#rewrite(FILES[agent], `${name} = ${url}`, (entries) => {
      if (url) entries[name] = agent === 'claude' ? { type: 'http', url } : { url };
      else delete entries[name];
    });
  }

  /** As pulling dotfiles does. */
  #editLock(): void {
    const { pick, oneIn } = this.luck;
    const [name, url] = [pick(NAMES), oneIn(3) ? undefined : pick(this.urls)];
    const server = this.#model.lock[name];
    this.#model.lock[name] = server && url ? { ...server, url } : undefined;
    this.#rewrite(LOCK, `${name} = ${url}`, (servers) => {
      if (server && url) servers[name].url = url;
      else delete servers[name];
    });
  }

  /** Writes a file anew, as an agent does, with a new note in it. */
  #rewrite(file: string, what = 'its format', edit?: (entries: Entries) => void): void {
    this.log.push(`edited: ${file}, ${what}`);
    const value = this.#load(file);
    edit?.(value[containerOf(file)]);
    this.#notes[file]++;
    this.#save(file, value);
  }

  #load(file: string) {
    return parseFile(file, this.sandbox.read(file));
  }

  #save(file: string, value: object): void {
    const note = this.#notes[file];
    const noted = { ...value, note };
    const indent = this.luck.pick(['', '  ', '\t']);
    const text = file === FILES.codex ? `# Note ${note}\n${stringify(noted)}` : JSON.stringify(noted, null, indent);
    this.sandbox.write(file, text);
  }
}
