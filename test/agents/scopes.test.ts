import fs from 'node:fs';
import path from 'node:path';
import { approveTools, Mock } from '../support/mcp-servers.mjs';
import { cli } from '../support/sandbox.mjs';
import { RealAgent } from './support/real-agent.js';

const BOTH_TOOLS = ['read', 'write'];

/** Enters a project, and does what a person does when the agent asks whether to trust it. */
function enterProject({ id, sandbox }: RealAgent, name: string): void {
  const root = sandbox.project(name);
  if (id === 'claude') sandbox.write('.claude/settings.json', { enabledMcpjsonServers: ['mock'] });
  else fs.appendFileSync(sandbox.path('.codex/config.toml'), `[projects."${root}"]\ntrust_level = "trusted"\n`);
}

function enterSubfolder({ sandbox }: RealAgent): void {
  sandbox.cwd = path.join(sandbox.cwd, 'src');
  fs.mkdirSync(sandbox.cwd);
}

describe.each(['claude', 'codex'] as const)('%s', (id) => {
  test("has a project's server in that project, and not in another", async () => {
    const agent = new RealAgent(id);
    const mock = await Mock.start(agent.sandbox, { transport: 'http' });
    enterProject(agent, 'shop');
    await agent.sandbox.ok(`mcp add mock ${mock.url} --scope project --yes`);
    enterSubfolder(agent);
    expect(await agent.tools()).toEqual(BOTH_TOOLS);

    enterProject(agent, 'blog');
    expect(await agent.tools()).toEqual([]);
  });

  test("finds a project's guard on PATH, from a subfolder", async () => {
    const agent = new RealAgent(id);
    const mock = await Mock.start(agent.sandbox);
    fs.symlinkSync(cli, path.join(agent.sandbox.bin, 'agents-pack'));
    enterProject(agent, 'shop');
    await agent.sandbox.ok(['mcp', 'add', 'mock', ...mock.flags, '--scope', 'project', '--guard']);
    await agent.sandbox.ok('mcp approve mock --yes');
    await approveTools(agent.sandbox, 'mock', ['--read-only']);
    enterSubfolder(agent);
    expect(await agent.tools()).toEqual(['read']);
  });
});

test('Claude Code has a local server in that project, and not in another', async () => {
  const claude = new RealAgent('claude');
  const mock = await Mock.start(claude.sandbox, { transport: 'http' });
  claude.sandbox.project('shop');
  await claude.sandbox.ok(`mcp add mock ${mock.url} --scope local --yes`);
  enterSubfolder(claude);
  expect(await claude.tools()).toEqual(BOTH_TOOLS);

  claude.sandbox.project('blog');
  expect(await claude.tools()).toEqual([]);
});

test("disable --scope local takes the user's server from Claude Code in one project, until enable", async () => {
  const claude = new RealAgent('claude');
  const { sandbox } = claude;
  const mock = await Mock.start(sandbox, { transport: 'http' });
  await sandbox.ok(`mcp add mock ${mock.url} --yes`);
  sandbox.project('shop');
  await sandbox.ok('mcp disable mock --scope local --yes');
  expect(await claude.tools()).toEqual([]);

  sandbox.project('blog');
  expect(await claude.tools()).toEqual(BOTH_TOOLS);

  sandbox.project('shop');
  await sandbox.ok('mcp enable mock --scope local --yes');
  expect(await claude.tools()).toEqual(BOTH_TOOLS);
});
