import fs from 'node:fs';
import path from 'node:path';
import { CLAUDE, entries, LOCK, refused, rewrite, states } from '../support/homes.js';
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

test.each(['user/ledger.json', 'history.json'])('a newer %s is refused, and never rewritten', async (name) => {
  const box = homeOfVersion1();
  rewrite(box, `.agents-pack/machine/${name}`, (stored) => Object.assign(stored, { schemaVersion: 2 }));
  expect((await refused(box, 'mcp remove docs --yes', 'UNSUPPORTED')).message).toContain('upgrade agents-pack');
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
