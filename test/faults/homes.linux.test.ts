// Homes as people have them.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { add, crash, FILES, filesOf, furnish, LOCK, namesIn, RECOVER, runWith } from '../support/faults.mjs';
import { asOrdinaryUser, everythingIn, giveAway, isRoot } from '../support/ordinary-user.js';
import { cli, Sandbox } from '../support/sandbox.mjs';

const REMOVE = 'mcp remove docs --yes';
const canMount = spawnSync('unshare', ['-m', 'mount', '--bind', '/bin', '/bin']).status === 0;

test('a hard-linked file keeps both of its names', async () => {
  const sandbox = furnish(new Sandbox());
  const before = sandbox.read(FILES.codex);
  fs.linkSync(sandbox.path(FILES.codex), sandbox.path('twin'));
  await sandbox.ok(add('docs'));
  expect(sandbox.read('twin')).toContain('[mcp_servers.docs]');
  await sandbox.ok(REMOVE);
  expect([sandbox.read('twin'), sandbox.read(FILES.codex)]).toEqual([before, before]);
});

describe('two files of one plan that are hard links to each other', () => {
  function linked(): Sandbox {
    const sandbox = furnish(new Sandbox({ homeName: "Zoë's home" }));
    fs.rmSync(sandbox.path(FILES.cursor));
    fs.linkSync(sandbox.path(FILES.claude), sandbox.path(FILES.cursor));
    return sandbox;
  }

  async function follow(sandbox: Sandbox, advice: string): Promise<void> {
    expect(await sandbox.exec('sh', ['-c', advice.slice(advice.indexOf(': ') + 2)])).toMatchObject({ code: 0 });
  }

  test.each(['', ' --dry-run'])('are named before anything is written%s', async (flag) => {
    const sandbox = linked();
    const before = sandbox.tree();
    const { error } = await sandbox.json(add('docs') + flag);
    expect(error.code).toBe('UNSUPPORTED');
    expect(error.message).toContain(`${sandbox.path(FILES.claude)} and ${sandbox.path(FILES.cursor)} are hard links`);
    expect(sandbox.tree()).toEqual(before);
  });

  test.each([0, 1])('can be changed after next step %i', async (line) => {
    const sandbox = linked();
    await follow(sandbox, (await sandbox.json(add('docs'))).error.hint.split('\n')[line]);
    await sandbox.ok(add('docs'));
    for (const file of Object.values(FILES)) expect(namesIn(sandbox, file)).toEqual(['docs', 'theirs']);
    await sandbox.ok('mcp status --check');
    await sandbox.ok(REMOVE);
    for (const file of Object.values(FILES)) expect(namesIn(sandbox, file)).toEqual(['theirs']);
  });

  test('are no obstacle to a change to one of them', async () => {
    const sandbox = linked();
    await sandbox.ok(`${add('docs')} --agents claude,codex`);
    expect(namesIn(sandbox, FILES.cursor)).toEqual(['docs', 'theirs']);
  });

  test('can both be deleted', async () => {
    const sandbox = new Sandbox();
    await sandbox.ok('skill install --yes');
    const copies = (): string[] => everythingIn(sandbox.home).filter((file) => file.endsWith('SKILL.md'));
    const [first, second] = copies();
    fs.rmSync(second);
    fs.linkSync(first, second);
    await sandbox.ok('skill remove --yes');
    expect(copies()).toEqual([]);
  });
});

test('a file that refuses a rename is written in place, and a torn write to it is restored', async () => {
  const sandbox = furnish(new Sandbox());
  const before = filesOf(sandbox);
  const mounted = sandbox.path(FILES.claude);
  await crash(sandbox, add('docs'), { mounted, kind: 'torn write', before: '^write .claude.json$' });
  expect(() => sandbox.readJson(FILES.claude)).toThrow();
  await runWith(sandbox, RECOVER, { mounted });
  expect(filesOf(sandbox)).toEqual(before);

  expect((await runWith(sandbox, add('docs'), { mounted })).exit).toBe(0);
  expect(namesIn(sandbox, FILES.claude)).toEqual(['docs', 'theirs']);
});

if (canMount) {
  /** Runs shell lines with mounts of their own. `$0` is the CLI. */
  const withMounts = (sandbox: Sandbox, ...lines: string[]) =>
    sandbox.exec('unshare', ['-m', 'sh', '-ec', lines.join('\n'), cli]);

  test('a bind-mounted file is changed on the other side of the mount', async () => {
    const sandbox = furnish(new Sandbox());
    sandbox.write('outside.json', sandbox.read(FILES.claude));
    const run = await withMounts(sandbox, `mount --bind outside.json ${FILES.claude}`, `node "$0" ${add('docs')}`);
    expect(run).toMatchObject({ code: 0 });
    expect(namesIn(sandbox, 'outside.json')).toEqual(['docs', 'theirs']);
    expect(Object.keys(filesOf(sandbox)).filter((name) => name.includes('.agents-pack-'))).toEqual([]);
  });

  test('a disk that is really full changes nothing', async () => {
    const sandbox = furnish(new Sandbox());
    const before = filesOf(sandbox);
    const { stdout } = await withMounts(
      sandbox,
      'mount -t tmpfs -o size=16k tmpfs .cursor',
      'echo {} > .cursor/mcp.json',
      'cat /dev/zero > .cursor/filler || true',
      `node "$0" ${add('docs')} 2>&1 || ls -A .cursor`,
    );
    expect(stdout).toMatch(/\.cursor\/mcp\.json: no space left on device.*\nfiller\nmcp\.json\n$/s);
    expect(filesOf(sandbox)).toEqual(before);
  });
}

test('a dangling link is kept, and its target created', async () => {
  const sandbox = new Sandbox();
  fs.symlinkSync('dotfiles/claude/config.json', sandbox.path(FILES.claude));
  const before = filesOf(sandbox);
  await crash(sandbox, add('docs'));
  await sandbox.ok(RECOVER);
  expect(filesOf(sandbox)).toEqual(before);
  await sandbox.ok(add('docs'));
  expect(namesIn(sandbox, 'dotfiles/claude/config.json')).toEqual(['docs']);
  expect(filesOf(sandbox)).toMatchObject(before);
});

test('a symlinked lock stays a link, and nothing of this machine lands beside its target', async () => {
  const sandbox = new Sandbox();
  sandbox.write('dotfiles/lock.json', { schemaVersion: 1, servers: {} });
  fs.mkdirSync(sandbox.path('.agents-pack'));
  fs.symlinkSync('../dotfiles/lock.json', sandbox.path(LOCK));
  await sandbox.ok(add('docs'));
  expect(sandbox.tree()[LOCK]).toBe('-> ../dotfiles/lock.json');
  expect(sandbox.tree('dotfiles')).toEqual({ 'lock.json': expect.stringContaining('example.com/docs') });
});

if (isRoot) {
  test.each([
    ['a fresh home', () => new Sandbox()],
    ['a home in use', () => furnish(new Sandbox())],
  ])('root leaves nothing of its own in %s of another user, even when it crashes', async (_, home) => {
    const sandbox = home();
    sandbox.project();
    giveAway(sandbox);
    const ownedByRoot = () =>
      everythingIn(sandbox.home).filter((file) => fs.statSync(file).uid === 0 || fs.statSync(file).gid === 0);
    await crash(sandbox, add('docs'));
    expect(ownedByRoot()).toEqual([]);
    await sandbox.ok(add('docs'));
    await sandbox.ok(`${add('wiki')} --scope project`);
    expect(ownedByRoot()).toEqual([]);
  });
}

describe('for an ordinary user, a folder that cannot be written', () => {
  async function addWithLocked(sandbox: Sandbox, folder: string) {
    const run = asOrdinaryUser(sandbox);
    fs.chmodSync(sandbox.path(folder), 0o555);
    return run(add('docs')).finally(() => fs.chmodSync(sandbox.path(folder), 0o755));
  }

  test("is no obstacle to a file in it that can, nor is Claude Code's lock", async () => {
    const sandbox = furnish(new Sandbox());
    fs.mkdirSync(sandbox.path('.agents-pack'));
    expect(await addWithLocked(sandbox, '.')).toMatchObject({ code: 0 });
    expect(namesIn(sandbox, FILES.claude)).toEqual(['docs', 'theirs']);
  });

  test('refuses a new file before anything is written', async () => {
    const sandbox = furnish(new Sandbox());
    fs.rmSync(sandbox.path(FILES.cursor));
    const before = sandbox.tree();
    const { code, stderr } = await addWithLocked(sandbox, '.cursor');
    expect([code, stderr]).toEqual([1, expect.stringContaining('read-only')]);
    expect(sandbox.tree()).toEqual(before);
  });
});

test('a home with spaces and accents in its path is recovered and changed', async () => {
  const sandbox = furnish(new Sandbox({ homeName: "Zoë d'Été 日本 e\u0301" }));
  await crash(sandbox, add('wiki'), { before: '^rename .cursor' });
  expect((await runWith(sandbox, add('docs'), { impatient: true })).exit).toBe(0);
  for (const file of Object.values(FILES)) expect(namesIn(sandbox, file)).toEqual(['docs', 'theirs']);
});

test('a project that was moved is managed where it is now', async () => {
  const sandbox = new Sandbox();
  const old = sandbox.project();
  await sandbox.ok(`${add('docs')} --scope project`);
  sandbox.cwd = sandbox.path('moved');
  fs.renameSync(old, sandbox.cwd);
  await sandbox.ok('mcp status --check --files-only');
  await sandbox.ok(REMOVE);
  expect([namesIn(sandbox, 'moved/.mcp.json'), sandbox.exists(old)]).toEqual([[], false]);
});

describe('a copy never edits the original', () => {
  async function copyAfterCrash(folder: string) {
    const sandbox = furnish(new Sandbox());
    await sandbox.ok(add('docs'));
    await crash(sandbox, add('wiki'));
    const copy = path.join(sandbox.root, 'copy');
    fs.cpSync(sandbox.path(folder), copy, { recursive: true });
    return { sandbox, copy, original: sandbox.tree(folder) };
  }

  test('of a home', async () => {
    const { sandbox, copy, original } = await copyAfterCrash('.');
    await sandbox.ok(REMOVE, { env: { HOME: copy }, cwd: copy });
    expect(namesIn(sandbox, path.join(copy, FILES.claude))).toEqual(['theirs']);
    expect(sandbox.tree()).toEqual(original);
  });

  test('of a state folder', async () => {
    const { sandbox, copy, original } = await copyAfterCrash('.agents-pack');
    await sandbox.ok(RECOVER, { env: { AGENTS_PACK_HOME: copy } });
    expect(Object.keys(sandbox.readJson(path.join(copy, 'mcp-lock.json')).servers)).toEqual(['docs']);
    expect(sandbox.tree('.agents-pack')).toEqual(original);
  });
});
