// Strikes a command at its write steps, one at a time, and holds the outcome to "all or nothing".
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import {
  add,
  COMMIT,
  checkpoint,
  dice,
  FILES,
  filesOf,
  furnish,
  LOCK,
  OPERATION,
  parseFile,
  RECOVER,
  runWith,
  withUnrelatedEdit,
} from '../support/faults.mjs';
import { Sandbox } from '../support/sandbox.mjs';
import { SCENARIOS, type Scenario } from './scenarios.js';

export interface Fault {
  kind: string;
  /** It differs from another fault only at the steps that write data. */
  onlyWrites?: boolean;
  /** Another program edits the files before they are recovered. */
  thenEdit?: boolean;
  /** Tried at every step of `add` and `remove` in a quick run too. */
  always?: boolean;
}

type Files = Record<string, string>;
type Run = Awaited<ReturnType<typeof runWith>>;

const EXHAUSTIVE = process.env.FAULTS === 'all';
const HOUR_MS = 3_600_000;

export function testEveryCommand(faults: Fault[]): void {
  test.each(Object.keys(SCENARIOS).map((name, seed) => [name, seed] as const))(
    '%s is all or nothing',
    async (name, seed) => {
      const trials = await Trials.of(SCENARIOS[name]);
      const { pick } = dice(seed);
      let count = 0;
      for (const fault of faults) {
        const numbers = trials.steps.flatMap((step, index) =>
          !fault.onlyWrites || /^(write|append)/.test(step) ? [index + 1] : [],
        );
        const every = EXHAUSTIVE || (fault.always && (name === 'add' || name === 'remove'));
        for (const at of every ? numbers : [pick(numbers)]) {
          count++;
          await trials.run(fault, at).catch((error) => {
            error.message = `${JSON.stringify(fault)} at step ${at}, ${trials.steps[at - 1]}\n${error.message}`;
            throw error;
          });
        }
      }
      if (EXHAUSTIVE) process.stderr.write(`${name}: ${trials.steps.length} steps, ${count} trials\n`);
    },
    HOUR_MS,
  );
}

class Trials {
  steps: string[] = [];
  #old: Files = {};
  #new: Files = {};

  /** Runs the command once undisturbed, to learn its steps and both of its ends. */
  static async of(scenario: Scenario): Promise<Trials> {
    const sandbox = new Sandbox();
    if (!scenario.bare) await furnish(sandbox).ok(add('docs'));
    const command = await scenario.prepare(sandbox);
    const trials = new Trials(sandbox, scenario, command, checkpoint(sandbox));
    await scenario.renew?.(sandbox);
    const before = filesOf(sandbox);
    const { exit, steps } = await runWith(sandbox, command);
    expect(exit).toBe(0);
    trials.steps = steps;
    trials.#new = filesOf(sandbox);
    expect(trials.#new).not.toEqual(before);
    // A recovery has one end only.
    trials.#old = command === RECOVER ? trials.#new : before;
    return trials;
  }

  constructor(
    private readonly sandbox: Sandbox,
    private readonly scenario: Scenario,
    private readonly command: string,
    private readonly reset: () => void,
  ) {}

  async run(fault: Fault, at: number): Promise<void> {
    const { sandbox } = this;
    this.reset();
    await this.scenario.renew?.(sandbox);
    const run = await runWith(sandbox, this.command, { kind: fault.kind, at });
    expect(run.steps.length).toBeGreaterThanOrEqual(at);
    const committed = run.steps.slice(0, at - 1).some((step) => new RegExp(COMMIT).test(step));
    const expected = run.exit === 0 || committed ? this.#new : this.#old;
    const settled = isDeepStrictEqual(filesOf(sandbox), expected);

    if (!run.signal && run.exit !== 0) this.#checkFailure(fault, run, committed);
    if (settled && !run.signal) return;
    if (!settled) await this.#checkUnfinished();
    const edited = fault.thenEdit ? this.#edit(expected) : [];
    await this.#recover(run);
    expect(comparable(filesOf(sandbox), edited)).toEqual(comparable(expected, edited, withUnrelatedEdit));
  }

  #checkFailure({ kind }: Fault, { exit, error }: Run, committed: boolean): void {
    expect({ exit, committed }).toEqual({ exit: 1, committed: false });
    // Only a disk with no room for a file's old bytes, or a second fault, may keep a rollback waiting.
    if (error.code === 'RECOVERY_FAILED' && (kind === 'stays full' || this.command === RECOVER)) return;
    expect(error.code).toBe(kind === 'interrupt' ? 'CANCELLED' : 'EXECUTION_FAILED');
    expect(error.message).toMatch(
      /^Interrupted|^Cannot (write|lock) \/.*: (no space left on device|permission denied)/,
    );
    if (this.command !== RECOVER) expect(filesOf(this.sandbox)).toEqual(this.#old);
  }

  /** What is left is private, is reported, and is left alone by everything that only reads. */
  async #checkUnfinished(): Promise<void> {
    const { sandbox } = this;
    const left = sandbox.tree();
    for (const file of Object.values(sandbox.tree(OPERATION))) expect(file).toMatch(/^600 /);
    expect(await sandbox.json('mcp status --check')).toMatchObject({
      exit: 3,
      unfinished: { path: sandbox.path(OPERATION) },
    });
    await sandbox.ok('mcp add preview --url https://example.com/preview --dry-run');
    expect(sandbox.tree()).toEqual(left);
  }

  /** Nobody edits a file that is torn. */
  #edit(expected: Files): string[] {
    const { sandbox } = this;
    const names = [...Object.values(FILES), LOCK].filter(
      (name) => name in expected && isWhole(name, sandbox.read(name)) && !sandbox.read(name).includes('unrelated'),
    );
    for (const name of names) sandbox.write(name, withUnrelatedEdit(name, sandbox.read(name)));
    return names;
  }

  async #recover({ signal }: Run): Promise<void> {
    const { sandbox } = this;
    // A run that was refused the removal of Claude Code's lock can only leave it to go stale.
    if (!signal && sandbox.exists('.claude.json.lock')) fs.utimesSync(sandbox.path('.claude.json.lock'), 0, 0);
    const { exit, error, stderr } = await runWith(sandbox, RECOVER, { impatient: !!signal });
    expect({ exit, error, stderr }).toEqual({ exit: 0, stderr: '' });
    if (signal) expect(sandbox.exists('.claude.json.lock')).toBe(false);
  }
}

function isWhole(name: string, text: string): boolean {
  try {
    return !!parseFile(name, text);
  } catch {
    return false;
  }
}

/** An entry that is put back into an edited file may land elsewhere in it, so those files compare by meaning. */
function comparable(files: Files, edited: string[], edit = (_name: string, text: string) => text): object {
  const meanings = edited.map((name) => {
    const [mode, text] = [files[name].slice(0, 3), edit(name, files[name].slice(4))];
    return [name, { mode, value: parseFile(name, text), comments: text.match(/#.*/g) }];
  });
  return { ...files, ...Object.fromEntries(meanings) };
}
