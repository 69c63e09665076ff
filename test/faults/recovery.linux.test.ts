// What can happen to a home between a crash and its recovery.
import fs from 'node:fs';
import {
  add,
  crash,
  FILES,
  filesOf,
  furnish,
  LOCK,
  namesIn,
  OPERATION,
  RECOVER,
  runWith,
  withUnrelatedEdit,
} from '../support/faults.mjs';
import { Sandbox } from '../support/sandbox.mjs';

const JOURNAL = `${OPERATION}/journal.json`;

async function crashed(command = add('wiki'), fault = {}) {
  const sandbox = furnish(new Sandbox());
  await sandbox.ok(add('docs'));
  const before = filesOf(sandbox);
  await crash(sandbox, command, fault);
  return { sandbox, before };
}

function snapshotOfCodex(sandbox: Sandbox): string {
  const [name] = Object.entries(sandbox.tree(OPERATION)).find(([, text]) => text.includes('# Mine')) ?? [];
  return `${OPERATION}/${name}`;
}

const rewrite = (sandbox: Sandbox, file: string, from: string | RegExp, to: string): string =>
  sandbox.write(file, sandbox.read(file).replace(from, to));

test.each<[string, (sandbox: Sandbox) => unknown]>([
  ['an empty journal', (sandbox) => sandbox.write(JOURNAL, '')],
  ['half a journal', (sandbox) => fs.truncateSync(sandbox.path(JOURNAL), 500)],
  ['a journal with one letter changed', (sandbox) => rewrite(sandbox, JOURNAL, 'config.toml', 'config.tomk')],
  ['a journal of another shape', (sandbox) => sandbox.write(JOURNAL, { schemaVersion: 1 })],
  ['a snapshot with one letter changed', (sandbox) => rewrite(sandbox, snapshotOfCodex(sandbox), 'Mine', 'Mind')],
  ['a missing snapshot', (sandbox) => fs.rmSync(sandbox.path(snapshotOfCodex(sandbox)))],
])('%s stops every change, destroys nothing, and says what to do', async (_, damage) => {
  const { sandbox } = await crashed();
  damage(sandbox);
  const damaged = filesOf(sandbox);
  const { exit, error } = await sandbox.json(add('more'));
  expect([exit, error.code]).toEqual([1, 'RECOVERY_FAILED']);
  expect(error.hint).toContain(`Move ${sandbox.path(OPERATION)} aside`);
  expect((await sandbox.json('mcp status --check')).exit).toBe(3);
  expect(filesOf(sandbox)).toEqual(damaged);

  fs.renameSync(sandbox.path(OPERATION), sandbox.path('aside'));
  await sandbox.ok(add('more'));
});

test('a journal from a newer version is left for that version', async () => {
  const { sandbox } = await crashed();
  rewrite(sandbox, JOURNAL, '"schemaVersion": 1', '"schemaVersion": 2');
  const left = filesOf(sandbox);
  expect((await sandbox.json(RECOVER)).error.hint).toBe('Upgrade agents-pack.');
  expect(filesOf(sandbox)).toEqual(left);
});

test('a short write never becomes the journal', async () => {
  const sandbox = furnish(new Sandbox());
  const fault = { kind: 'partial write', before: '^write .*journal' };
  const { steps } = await runWith(sandbox, add('docs'), { ...fault, dieBefore: '^rename .*config.toml' });
  expect(steps.at(-1)).toContain('config.toml');
  await sandbox.ok(RECOVER);
  expect(namesIn(sandbox, FILES.claude)).toEqual(['theirs']);
});

test('a file that was broken meanwhile holds recovery up until it is fixed', async () => {
  const { sandbox, before } = await crashed();
  const whole = sandbox.read(FILES.cursor);
  sandbox.write(FILES.cursor, `${whole}oops`);
  const broken = filesOf(sandbox);
  const { error } = await sandbox.json(RECOVER);
  expect(error).toMatchObject({ code: 'RECOVERY_FAILED', message: expect.stringContaining('mcp.json, line') });
  expect(filesOf(sandbox)).toEqual(broken);

  sandbox.write(FILES.cursor, whole);
  await sandbox.ok(RECOVER);
  expect(filesOf(sandbox)).toEqual(before);
});

test('our entry stays when a person has edited it since', async () => {
  const { sandbox } = await crashed();
  rewrite(sandbox, FILES.cursor, 'example.com/wiki', 'example.com/mine');
  await sandbox.ok(RECOVER);
  expect(sandbox.readJson(FILES.cursor).mcpServers.wiki.url).toBe('https://example.com/mine');
  expect(namesIn(sandbox, FILES.claude)).toEqual(['docs', 'theirs']);
});

test('a file that was emptied or deleted since stays so', async () => {
  const { sandbox } = await crashed('mcp remove docs --yes');
  sandbox.write(FILES.cursor, '');
  fs.rmSync(sandbox.path(FILES.codex));
  await sandbox.ok(RECOVER);
  expect([sandbox.read(FILES.cursor), sandbox.exists(FILES.codex)]).toEqual(['', false]);
});

test('a file that we created stays once it holds something else', async () => {
  const sandbox = new Sandbox();
  await crash(sandbox, add('docs'));
  sandbox.write(FILES.claude, withUnrelatedEdit(FILES.claude, sandbox.read(FILES.claude)));
  await sandbox.ok(RECOVER);
  expect(sandbox.readJson(FILES.claude)).toEqual({ unrelated: true, mcpServers: {} });
  expect(sandbox.exists('.codex')).toBe(false);
});

test('a file that has become a link stays one', async () => {
  const { sandbox, before } = await crashed();
  fs.renameSync(sandbox.path(FILES.codex), sandbox.path('dotfile'));
  fs.symlinkSync('../dotfile', sandbox.path(FILES.codex));
  await sandbox.ok(RECOVER);
  expect(filesOf(sandbox)).toEqual({ ...before, dotfile: before[FILES.codex], [FILES.codex]: '-> ../dotfile' });
});

test('a write in place that was torn is restored, in the lock too, and status says so meanwhile', async () => {
  const sandbox = furnish(new Sandbox());
  await sandbox.ok(add('wiki'));
  fs.linkSync(sandbox.path(LOCK), sandbox.path('twin'));
  const before = filesOf(sandbox);
  await crash(sandbox, add('docs'), { kind: 'torn write', before: '^write .*/mcp-lock.json$' });
  expect(() => sandbox.readJson(LOCK)).toThrow();
  expect(await sandbox.json('mcp status --check')).toMatchObject({ exit: 3, unfinished: { command: 'add docs' } });
  await sandbox.ok(RECOVER);
  expect(filesOf(sandbox)).toEqual(before);
});

test('a disk that fills during a write in place leaves the file whole', async () => {
  const sandbox = new Sandbox();
  sandbox.write(FILES.claude, { mcpServers: {}, tips: 'Everything after the entry moves. '.repeat(9) });
  fs.linkSync(sandbox.path(FILES.claude), sandbox.path('twin'));
  const before = sandbox.read(FILES.claude);
  const { exit } = await runWith(sandbox, add('docs'), { kind: 'stays full', before: '^write\\w* .claude.json$' });
  expect([exit, sandbox.read(FILES.claude)]).toEqual([1, before]);
});

test('a run from another home that shares the state folder recovers the files that were written', async () => {
  const { sandbox, before } = await crashed();
  const env = { HOME: sandbox.bin, AGENTS_PACK_HOME: sandbox.path('.agents-pack') };
  await sandbox.ok(RECOVER, { env });
  expect(filesOf(sandbox)).toEqual(before);
});

test('snapshots whose journal is gone are kept, and status says what to do', async () => {
  const sandbox = furnish(new Sandbox());
  await crash(sandbox, add('docs'));
  fs.rmSync(sandbox.path(JOURNAL));
  const before = sandbox.tree(OPERATION);
  expect((await sandbox.json(RECOVER)).error.code).toBe('RECOVERY_FAILED');
  expect(sandbox.tree(OPERATION)).toEqual(before);
  expect((await sandbox.ok('mcp status')).unfinished.advice).toContain('aside');
});

test("a person's own folder among the snapshots is left alone", async () => {
  const sandbox = furnish(new Sandbox());
  await crash(sandbox, add('docs'));
  sandbox.write(`${OPERATION}/backup/copy`, 'mine');
  await sandbox.ok(RECOVER);
  expect(Object.keys(sandbox.tree(OPERATION))).toEqual(['backup/copy']);
  await sandbox.ok('mcp status --check');
});
