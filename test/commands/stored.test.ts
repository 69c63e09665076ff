import fs from 'node:fs';
import path from 'node:path';
import { migrate } from '../../src/model/formats.js';
import { CLAUDE, DOCS_URL, entries, LOCK, refused, rewrite, states } from '../support/homes.js';
import { Mock } from '../support/mcp-servers.mjs';
import { repository, Sandbox } from '../support/sandbox.mjs';

/** Files as version 0.2.0 stored them. They must open for good, so the fixture is never regenerated. */
function homeOfVersion1() {
  const box = new Sandbox();
  const files = JSON.parse(fs.readFileSync(path.join(repository, 'test/fixtures/stored-version-1.json'), 'utf8'));
  for (const [name, content] of Object.entries(files)) box.write(name, content);
  return box;
}

test('consent, approvals, receipts and history of format version 1 open whole', async () => {
  const box = homeOfVersion1();
  expect((await box.ok('mcp get tool')).server).toMatchObject({
    state: 'off',
    consent: true,
    approval: { tools: ['read'] },
  });
  expect(await box.ok('mcp enable tool --yes')).toMatchObject({ state: 'available' });
  expect((await box.ok('mcp history')).changes).toHaveLength(5);
  rewrite(box, LOCK, ({ servers }) => Object.assign(servers.docs, { url: 'https://example.com/v2' }));
  expect(await states(box, 'docs')).toMatchObject({ cursor: 'outdated' });
});

test.each([
  ['user/ledger.json', 2],
  ['history.json', 3],
])('a newer %s is refused, and never rewritten', async (name, schemaVersion) => {
  const box = homeOfVersion1();
  rewrite(box, `.agents-pack/machine/${name}`, (stored) => Object.assign(stored, { schemaVersion }));
  expect((await refused(box, 'mcp remove docs --yes', 'UNSUPPORTED')).message).toContain('upgrade agents-pack');
});

test('migrations run in order, from the version that a file has', () => {
  const steps = ['b', 'c'].map((step) => (stored) => ({ ...stored, text: stored.text + step }));
  const textFrom = (schemaVersion) => migrate('file', { schemaVersion, text: 'a' }, steps).text;
  expect([1, 2, 3].map(textFrom)).toEqual(['abc', 'ac', 'a']);
  for (const version of [4, 0, 1.5, '1']) expect(() => textFrom(version)).toThrow('file');
});

test('a history of version 1 moves to version 2 whole, and knows what it cannot undo', async () => {
  const box = homeOfVersion1();
  const file = '.agents-pack/machine/history.json';
  const { changes } = box.readJson(file);
  const imported = { name: 'tool', scope: 'user', after: entries(box, LOCK).tool, adopted: ['claude'] };
  box.write(file, {
    schemaVersion: 1,
    changes: [{ at: 'then', command: 'import tool', servers: [imported] }, ...changes],
  });
  expect((await refused(box, 'mcp undo --yes', 'UNSUPPORTED')).hint).toContain('--skip');
  await box.ok('mcp undo --skip --yes');
  expect(box.readJson(file)).toMatchObject({ schemaVersion: 2, changes });
});

describe('an agent that this version does not know', () => {
  const docs = { url: DOCS_URL, extras: { later: { mode: 'a' } }, targets: ['claude', 'later'], addedAt: 'then' };

  function withLater(schemaVersion) {
    const box = new Sandbox();
    box.write(LOCK, { schemaVersion, servers: { docs } });
    return box;
  }

  test.each([1, 2])('stays in a lock of version %i through every change, and is named', async (version) => {
    const box = withLater(version);
    expect((await box.ok('mcp sync --yes')).notes.join()).toContain('"later"');
    for (const command of ['status', 'get docs', 'list', 'doctor'])
      expect((await box.run(`mcp ${command}`)).stdout).toContain('later');
    for (const line of ['update docs --agents codex', 'disable docs', 'enable docs', 'remove docs --agents codex'])
      await box.ok(`mcp ${line} --yes`);
    expect(box.readJson(LOCK)).toEqual({ schemaVersion: 2, servers: { docs: { ...docs, targets: ['later'] } } });
  });

  test('is all that keeps a lock from version 1', async () => {
    const box = withLater(2);
    await box.ok('mcp remove docs --yes');
    expect(box.readJson(LOCK).schemaVersion).toBe(1);
    await box.ok('mcp undo --yes');
    expect(box.readJson(LOCK)).toEqual({ schemaVersion: 2, servers: { docs } });
  });
});

test("when this package moves, status says that the guard's entry is outdated and sync fixes it", async () => {
  const box = new Sandbox();
  await Mock.guarded(box);
  for (const name of ['bin', 'dist', 'package.json', 'oclif.manifest.json']) {
    fs.cpSync(path.join(repository, name), box.path(`moved/${name}`), { recursive: true });
  }
  const moved = (...args) => box.exec(process.execPath, [box.path('moved/bin/run.js'), 'mcp', ...args]);
  expect(await moved('status', '--check')).toMatchObject({ code: 3, stdout: expect.stringContaining('outdated') });
  await moved('sync', '--yes');
  expect(entries(box, CLAUDE).mock.args[0]).toBe(box.path('moved/bin/run.js'));
  expect(await moved('status', '--check')).toMatchObject({ code: 0 });
});

test('a lock has version 2 while its plain list names a value as 0.2.0 cannot', async () => {
  const box = new Sandbox();
  const line = 'mcp add docs https://example.com/9f86d081884c7d659a2feaa0c55ad015/mcp --yes';
  const { literalSecret } = await box.json(line);
  const versionWith = async (name) => {
    await box.ok(`${line} --plain ${name}`);
    const { schemaVersion } = box.readJson(LOCK);
    await box.ok('mcp remove docs --yes');
    return schemaVersion;
  };
  expect([await versionWith(literalSecret), await versionWith('url')]).toEqual([2, 1]);
});
