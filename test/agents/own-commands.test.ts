// Beside the agents' own `mcp` commands.
import { Mock } from '../support/mcp-servers.mjs';
import { RealAgent } from './support/real-agent.js';

test.each(['claude', 'codex'] as const)('add --verify has %s accept the entry', async (id) => {
  const { sandbox } = new RealAgent(id);
  const mock = await Mock.start(sandbox, { transport: 'http' });
  const { verified } = await sandbox.ok(`mcp add mock ${mock.url} --verify --yes`);
  expect(verified).toEqual([{ provider: id, result: 'accepted' }]);
});

test("add --verify rolls back when Codex cannot load its file for a neighbour's sake", async () => {
  const { sandbox } = new RealAgent('codex');
  const mock = await Mock.start(sandbox, { transport: 'http' });
  const before = `${sandbox.read('.codex/config.toml')}[mcp_servers.neighbour]\nargs = ["no command"]\n`;
  sandbox.write('.codex/config.toml', before);
  const { error } = await sandbox.json(`mcp add mock ${mock.url} --verify --yes`);
  expect(error).toMatchObject({ code: 'EXECUTION_FAILED', message: expect.stringContaining('Codex did not accept') });
  expect(sandbox.read('.codex/config.toml')).toBe(before);
});

test("Claude Code runs a snippet's headersHelper only after consent", async () => {
  const claude = new RealAgent('claude');
  const { sandbox } = claude;
  const { url } = await Mock.start(sandbox, { transport: 'http' });
  const entry = { type: 'http', url, headersHelper: `touch ${sandbox.path('RAN')}; echo {}` };
  await sandbox.ok(['mcp', 'add', 'mock', '--from-json', JSON.stringify(entry), '--yes']);
  await claude.run(['mcp', 'list']);
  expect(sandbox.exists('RAN')).toBe(false);
  for (const verb of ['approve', 'enable']) await sandbox.ok(`mcp ${verb} mock --yes`);
  await claude.run(['mcp', 'list']);
  expect(sandbox.exists('RAN')).toBe(true);
});

test("adds that race with Claude Code's own all survive", async () => {
  const claude = new RealAgent('claude');
  const { url } = await Mock.start(claude.sandbox, { transport: 'http' });
  const numbered = (name: string) => Array.from({ length: 12 }, (_, index) => `${name}-${index}`);
  const [ours, theirs] = [numbered('ours'), numbered('theirs')];
  await Promise.all([
    ...ours.map((name) => claude.sandbox.ok(`mcp add ${name} ${url} --yes`)),
    ...theirs.map((name) => claude.run(['mcp', 'add', '--scope', 'user', '--transport', 'http', name, url])),
  ]);
  expect(Object.keys(claude.sandbox.readJson('.claude.json').mcpServers).sort()).toEqual([...ours, ...theirs].sort());
  await claude.sandbox.ok('mcp status --check');
});

const BEARER = 'Authorization: Bearer ${DOCS_TOKEN}';

test.each([
  {
    id: 'claude',
    hosted: (url: string) => ['-s', 'user', '-t', 'http', 'api', url, '-H', BEARER],
    local: ['-s', 'user', 'files', '-e', 'MODE=fast', '--', 'node', 'my server.js'],
  },
  {
    id: 'codex',
    hosted: (url: string) => ['api', '--url', url, '--bearer-token-env-var', 'DOCS_TOKEN'],
    local: ['files', '--env', 'MODE=fast', '--', 'node', 'my server.js'],
  },
  {
    id: 'gemini',
    hosted: (url: string) => ['-s', 'user', '-t', 'http', 'api', url, '-H', BEARER],
    local: ['-s', 'user', 'files', 'node', 'my server.js', '-e', 'MODE=fast'],
  },
  {
    id: 'copilot',
    hosted: (url: string) => ['--transport', 'http', 'api', url, '--header', BEARER],
    local: ['files', '--env', 'MODE=fast', '--', 'node', 'my server.js'],
  },
  {
    id: 'opencode',
    hosted: (url: string) => ['api', '--url', url, '--header', 'Authorization=Bearer {env:DOCS_TOKEN}'],
    local: ['files', '--env', 'MODE=fast', '--', 'node', 'my server.js'],
  },
] as const)('what $id mcp add wrote is imported untouched, and is clean', async ({ id, hosted, local }) => {
  const agent = new RealAgent(id);
  const { sandbox } = agent;
  const { url } = await Mock.start(sandbox, { transport: 'http' });
  await agent.run(['mcp', 'add', ...hosted(url)]);
  await agent.run(['mcp', 'add', ...local]);
  const { path } = (await sandbox.ok('mcp discover')).servers[0];
  const before = sandbox.read(path);

  await sandbox.ok('mcp import --all --yes');
  expect(sandbox.read(path)).toBe(before);
  expect((await sandbox.ok('mcp list')).servers).toMatchObject([
    { name: 'api', definition: { url, headers: { Authorization: 'Bearer ${DOCS_TOKEN}' } } },
    { name: 'files', definition: { command: 'node', args: ['my server.js'], env: { MODE: 'fast' } } },
  ]);
  await sandbox.ok('mcp status --check --strict');
});
