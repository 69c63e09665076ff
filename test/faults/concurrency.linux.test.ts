import fs from 'node:fs';
import {
  add,
  crash,
  FILES,
  filesOf,
  furnish,
  LOCK,
  namesIn,
  RECOVER,
  runWith,
  withUnrelatedEdit,
} from '../support/faults.mjs';
import { until } from '../support/mcp-client.mjs';
import { Sandbox } from '../support/sandbox.mjs';

const CLAUDE_LOCK = '.claude.json.lock';
/** By this step every file is planned and staged, and none is replaced. */
const STAGED = '^fsync .*machine$';

test.each([
  ['a fresh home', () => new Sandbox(), []],
  ['a home in use', () => furnish(new Sandbox()), ['theirs']],
])('32 parallel adds in %s keep all 32', async (_, home, theirs) => {
  const sandbox = home();
  const names = Array.from({ length: 32 }, (_, index) => `s${index + 10}`);
  await Promise.all(names.map((name) => sandbox.ok(add(name))));
  for (const file of Object.values(FILES)) expect(namesIn(sandbox, file)).toEqual([...names, ...theirs]);
  expect(namesIn(sandbox, LOCK)).toEqual(names);
  await sandbox.ok('mcp status --check');
});

describe("while Claude Code holds its file's lock", () => {
  /** Starts an add, and gives it once it has been turned away at the lock. */
  async function waitingAdd(sandbox: Sandbox) {
    fs.mkdirSync(sandbox.path(CLAUDE_LOCK));
    const run = runWith(sandbox, add('docs'));
    await until(() => sandbox.exists('../steps') && sandbox.read('../steps').split(`mkdir ${CLAUDE_LOCK}`).length > 2);
    return { run };
  }

  test('an add waits, and keeps what Claude Code wrote meanwhile', async () => {
    const sandbox = furnish(new Sandbox());
    const before = filesOf(sandbox);
    const { run } = await waitingAdd(sandbox);
    expect(filesOf(sandbox)).toEqual(before);
    sandbox.write(FILES.claude, { mcpServers: { late: { command: 'late' } } });
    fs.rmdirSync(sandbox.path(CLAUDE_LOCK));
    expect((await run).exit).toBe(0);
    expect(namesIn(sandbox, FILES.claude)).toEqual(['docs', 'late']);
  });

  test('SIGINT ends the wait', async () => {
    const sandbox = furnish(new Sandbox());
    fs.mkdirSync(sandbox.path(CLAUDE_LOCK));
    const { error } = await runWith(sandbox, add('docs'), { kind: 'interrupt', before: `^mkdir ${CLAUDE_LOCK}` });
    expect(error.code).toBe('CANCELLED');
    expect(sandbox.exists(CLAUDE_LOCK)).toBe(true);
  });

  test('it is not taken for the lock of a run that died', async () => {
    const sandbox = furnish(new Sandbox());
    await crash(sandbox, add('docs'), { before: '^mkdir .*operation$' });
    fs.rmdirSync(sandbox.path(CLAUDE_LOCK));
    await sandbox.ok('mcp status');
    fs.mkdirSync(sandbox.path(CLAUDE_LOCK));
    await sandbox.ok(RECOVER);
    expect(sandbox.exists(CLAUDE_LOCK)).toBe(true);
  });
});

test('a lock that Claude Code left to go stale is taken over', async () => {
  const sandbox = furnish(new Sandbox());
  fs.mkdirSync(sandbox.path(CLAUDE_LOCK));
  fs.utimesSync(sandbox.path(CLAUDE_LOCK), 0, 0);
  await sandbox.ok(add('docs'));
  expect(sandbox.exists(CLAUDE_LOCK)).toBe(false);
});

test.each([
  ['long ago', 0],
  ['by a clock that runs ahead', Date.now() / 1000 + 86_400],
])('a run in another container, last heard from %s, delays nobody', async (_, time) => {
  const sandbox = new Sandbox();
  const marker = sandbox.write('.agents-pack/machine/turns/elsewhere-1-1', '');
  fs.utimesSync(marker, time, time);
  await sandbox.ok(add('docs'));
  expect(sandbox.exists(marker)).toBe(false);
});

describe.each([...Object.values(FILES), LOCK])('when another program writes %s between plan and rename', (file) => {
  async function raced(command: string, change: (text: string) => string) {
    const sandbox = furnish(new Sandbox());
    await sandbox.ok(add('docs'));
    const before = filesOf(sandbox);
    const text = change(sandbox.read(file));
    const run = await runWith(sandbox, command, {
      kind: 'rewrite',
      before: STAGED,
      write: { [sandbox.path(file)]: text },
    });
    return {
      sandbox,
      run,
      theirsAlone: { ...before, [file]: before[file].slice(0, 4) + change(before[file].slice(4)) },
    };
  }

  test('unrelated content survives beside our entry', async () => {
    const { sandbox, run } = await raced(add('wiki'), (text) => withUnrelatedEdit(file, text));
    expect(run.exit).toBe(0);
    expect(sandbox.read(file)).toContain('unrelated');
    expect(namesIn(sandbox, file)).toContain('wiki');
  });

  test.each([
    ['our entry', (text: string) => text.replace('example.com', 'example.org'), 'CONCURRENT_OPERATION'],
    ['half of it so far', (text: string) => text.slice(0, text.indexOf('example.com')), 'MALFORMED_STATE'],
    ['nothing so far', () => '', 'CONCURRENT_OPERATION'],
  ])('and writes %s, the command stops and only that change remains', async (_, change, code) => {
    const { sandbox, run, theirsAlone } = await raced('mcp remove docs --yes', change);
    expect(run).toMatchObject({ exit: 1, error: { code } });
    expect(filesOf(sandbox)).toEqual(theirsAlone);
  });
});
