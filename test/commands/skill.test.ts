import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { repository, Sandbox } from '../support/sandbox.mjs';

const shipped = fs.readFileSync(path.join(repository, 'skills/ap-add-mcp/SKILL.md'), 'utf8');
const CLAUDE = '.claude/skills/ap-add-mcp/SKILL.md';
const SHARED = '.agents/skills/ap-add-mcp/SKILL.md';
const RECEIPTS = '.agents-pack/machine/skills.json';

test('previews, installs each folder once, and leaves nothing behind', async () => {
  const box = new Sandbox();
  box.write('.claude/settings.json', '{}');
  expect((await box.ok('skill install --dry-run')).records[0].diff).toContain('+ name: ap-add-mcp');
  expect(await box.json('skill install')).toMatchObject({ exit: 2, error: { code: 'CONFIRMATION_REQUIRED' } });
  expect(fs.readdirSync(box.home)).toEqual(['.claude']);

  expect((await box.ok('skill install --yes')).records).toHaveLength(2);
  expect([box.read(CLAUDE), box.read(SHARED)]).toEqual([shipped, shipped]);
  expect((await box.ok('skill install')).changed).toBe(false);

  expect((await box.ok('skill remove --agents codex --yes')).notes.join()).toContain('Cursor, which will lose');
  expect([box.exists('.agents'), box.exists(CLAUDE)]).toEqual([false, true]);
  await box.ok('skill remove --yes');
  expect(fs.readdirSync(box.path('.claude'))).toEqual(['settings.json']);
  expect((await box.ok('skill remove')).changed).toBe(false);
});

test("never touches someone else's file, even with --force", async () => {
  const box = new Sandbox();
  box.write(SHARED, 'theirs');
  const before = box.tree();
  for (const verb of ['install', 'remove']) {
    expect((await box.json(`skill ${verb} --force --yes`)).error.code).toBe('OWNERSHIP_CONFLICT');
  }
  expect(box.tree()).toEqual(before);
});

test('refreshes an older copy of ours, and stops at an edited one', async () => {
  const box = new Sandbox();
  await box.ok('skill install --agents claude --yes');
  box.write(CLAUDE, 'older');
  for (const verb of ['install', 'remove']) expect((await box.json(`skill ${verb} --yes`)).error.code).toBe('DRIFT');

  const stored = box.readJson(RECEIPTS);
  stored.receipts[0].digest = createHash('sha256').update('older').digest('hex');
  box.write(RECEIPTS, stored);
  expect((await box.ok('skill install --yes')).records).toMatchObject([{ action: 'update' }]);
  expect(box.read(CLAUDE)).toBe(shipped);

  box.write(CLAUDE, 'edited');
  box.write('.claude/skills/ap-add-mcp/notes.md', 'mine');
  await box.ok('skill remove --force --yes');
  expect(Object.keys(box.tree('.claude'))).toEqual(['skills/ap-add-mcp/notes.md']);
});

test('refuses an agent that is not installed, or has no skills', async () => {
  const box = new Sandbox({ programs: ['claude', 'claude-desktop'] });
  expect((await box.json('skill install --yes')).error.code).toBe('UNAVAILABLE');
  expect((await box.json('skill install --agents claude-desktop --yes')).error.code).toBe('UNSUPPORTED');
  expect((await box.ok('skill install --agents all --allow-unavailable --yes')).records).toHaveLength(2);
});

test('keeps the scopes apart, and follows no link out of a project', async () => {
  const box = new Sandbox();
  expect((await box.json('skill install --scope project --yes')).exit).toBe(2);
  box.project();
  fs.symlinkSync(box.bin, box.path('shop/.agents'));
  expect((await box.json('skill install --scope project --yes')).error.message).toContain('outside the project');
  await box.ok('skill install --scope project --agents claude --yes');
  expect((await box.ok('skill remove --yes')).changed).toBe(false);
  expect([box.exists(`shop/${CLAUDE}`), box.exists(CLAUDE)]).toEqual([true, false]);
});
