// Homes as version 0.2.0 wrote them. They must open for good, so the fixtures are never regenerated.

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { ALL_CLEAN, CLAUDE, CODEX, CURSOR, entries, LOCK, refused, states } from '../support/homes.js';
import { McpClient, textOf } from '../support/mcp-client.mjs';
import { Mock } from '../support/mcp-servers.mjs';
import { posixTest } from '../support/posix.js';
import { cli, repository, Sandbox } from '../support/sandbox.mjs';

const FROZEN_HOME = '/home/user';
const fixture = (name) => JSON.parse(fs.readFileSync(path.join(repository, 'test/fixtures', name), 'utf8'));
const projectKey = (home) => createHash('sha256').update(`${home}/shop`).digest('hex').slice(0, 32);

/** The frozen home and its project, with their paths changed to the sandbox's. */
async function releasedHome() {
  const box = new Sandbox();
  for (const [name, text] of Object.entries<string>(fixture('home-0.2.0.json'))) {
    // The guard's entries stay as they are, as after an upgrade that moved the package.
    const moved = name.includes('/machine/')
      ? text.replaceAll(`${FROZEN_HOME}/.local/bin:`, `${box.bin}:`).replaceAll(FROZEN_HOME, box.home)
      : text.replaceAll(`${FROZEN_HOME}/shop`, box.path('shop'));
    box.write(name.replace(projectKey(FROZEN_HOME), projectKey(box.home)), moved, 0o600);
  }
  const args = (await Mock.start(box)).flags.slice(2).map((flag) => flag.replace('--arg=', ''));
  box.program('tool', `process.argv.splice(1, Infinity, ...${JSON.stringify(args)}); import(process.argv[1]);`);
  box.cwd = box.path('shop');
  return box;
}

posixTest('every scope opens whole, and its guarded servers answer with no new approval', async () => {
  const box = await releasedHome();
  const { servers } = await box.ok('mcp status');
  expect(servers.map(({ name, scope, state, offHere }) => [name, scope, state, offHere])).toEqual([
    ['mine', 'local', 'available', undefined],
    ['team', 'project', 'available', undefined],
    ['wiki', 'project', 'available', undefined],
    ['docs', 'user', 'available', true],
    ['tool', 'user', 'available', undefined],
  ]);
  for (const [name, scope, tools] of [
    ['tool', 'user', ['read']],
    ['team', 'project', ['read', 'write']],
  ]) {
    const agent = new McpClient(box.spawn(process.execPath, [cli, 'mcp', 'serve', name, '--scope', scope]));
    await agent.initialize();
    expect(await agent.toolNames()).toEqual(tools);
    expect(textOf(await agent.call('read', { word: 'hello' }))).toContain('hello');
    await agent.close();
  }
  await box.ok('mcp test tool --check');
});

posixTest('changes that use nothing new give the locks back byte for byte', async () => {
  const box = await releasedHome();
  const locks = () => [LOCK, `shop/${LOCK}`].map((name) => box.read(name));
  const before = locks();
  for (const line of ['sync', 'disable tool', 'enable tool', 'disable wiki', 'undo', 'update mine --timeout 5', 'undo'])
    await box.ok(`mcp ${line} --yes`);
  expect(locks()).toEqual(before);
  await box.ok('mcp status --check');
});

posixTest('a credential that 0.2.0 let into a lock keeps working, is never printed, and is reported', async () => {
  const box = await releasedHome();
  const password = entries(box, LOCK).tool.env.DBPASS;
  const key = entries(box, `shop/${LOCK}`).wiki.url.split('/').at(-2);
  const { findings } = await box.ok('mcp doctor');
  expect(findings.filter(({ check }) => check === 'literal-secret').map(({ server }) => server)).toEqual(
    expect.arrayContaining(['tool', 'wiki']),
  );
  for (const line of [
    'update tool --timeout 5 --yes',
    'undo --yes',
    'import wiki --agents codex --yes',
    'list',
    'get wiki',
    'update tool --timeout 9 --yes',
    'approve tool --yes',
  ]) {
    expect(JSON.stringify(await box.ok(`mcp ${line}`))).not.toMatch(new RegExp(`${password}|${key}`));
  }
  expect([entries(box, LOCK).tool.env.DBPASS, entries(box, `shop/${CODEX}`).wiki.url]).toEqual([
    password,
    expect.stringContaining(key),
  ]);
  await refused(box, 'mcp update tool --env DBPASS=Another9Secret4Value --yes', 'USAGE');
  const [newest] = box.readJson('.agents-pack/machine/history.json').changes;
  expect(JSON.stringify(newest)).not.toMatch(new RegExp(`${password}|${key}`));
});

posixTest(
  'such a server comes back from its removal with a reference, and off where an agent cannot take one',
  async () => {
    const box = await releasedHome();
    await box.ok('mcp remove tool --yes');
    expect((await box.ok('mcp undo --yes')).notes.join()).toContain('Set DBPASS');
    expect(entries(box, LOCK).tool.env).toEqual({ DBPASS: '${DBPASS}' });
    await box.ok('mcp update wiki --agents claude,codex --yes');
    await box.ok('mcp remove wiki --yes');
    expect(await box.ok('mcp undo --yes')).toMatchObject({ state: 'off' });
  },
);

posixTest('one change is enough for the history to know every server of that lock', async () => {
  const box = await releasedHome();
  const { tool } = entries(box, LOCK);
  box.write('.agents-pack/machine/history.json', { schemaVersion: 1, changes: [] });
  await box.ok('mcp update docs --timeout 5 --yes');
  fs.rmSync(box.path(LOCK));
  await box.ok('mcp import tool --yes');
  expect(entries(box, LOCK).tool).toEqual({ ...tool, env: { DBPASS: '${DBPASS}' } });
});

posixTest('the whole history can be undone', async () => {
  const box = await releasedHome();
  const { changes } = await box.ok('mcp history');
  expect(changes).toHaveLength(8);
  for (const _ of changes) await box.ok('mcp undo --yes');
  expect((await box.ok('mcp status')).servers).toEqual([]);
  expect(box.readJson(CLAUDE).projects[box.cwd].disabledMcpServers).toEqual([]);
});

posixTest('the copies of the skill are still ours', async () => {
  const box = await releasedHome();
  expect((await box.ok('skill remove --yes')).records).toHaveLength(2);
  expect([box.exists('.claude/skills'), box.exists('.agents')]).toEqual([false, false]);
});

posixTest('an operation that was interrupted is reversed from its journal', async () => {
  const box = new Sandbox();
  for (const [name, text] of Object.entries(fixture('interrupted-0.2.0.json'))) box.write(name, text, 0o600);
  expect((await box.ok('mcp status')).unfinished).toMatchObject({ command: 'add wiki' });
  expect((await box.ok('mcp sync --yes')).recovered).toContain('Reversed');
  for (const file of [CLAUDE, CODEX, CURSOR, LOCK]) expect(Object.keys(entries(box, file))).toEqual(['docs']);
  expect(await states(box, 'docs')).toEqual(ALL_CLEAN);
});
