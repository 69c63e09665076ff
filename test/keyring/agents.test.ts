import { AGENT_IDS } from '../agents/support/agents.js';
import { RealAgent } from '../agents/support/real-agent.js';
import { startKeyring } from '../support/keyring.mjs';
import { approveTools, Mock } from '../support/mcp-servers.mjs';

// Codex gives a command no way to the keyring unless its entry asks for one.
test.each(AGENT_IDS)('the guard finds the keyring under %s', async (id) => {
  const agent = new RealAgent(id);
  const { sandbox } = agent;
  await startKeyring(sandbox);
  const mock = await Mock.start(sandbox, { witness: true });
  await sandbox.ok(['mcp', 'add', 'mock', ...mock.flags, '--env', 'TOKEN=${input:my-token}']);
  await sandbox.ok('mcp secret set mock my-token', { input: 'real-token' });
  await sandbox.ok('mcp approve mock --yes');
  await approveTools(sandbox, 'mock');
  mock.forget();

  await agent.prompt({ call: { tool: 'read' } });
  expect(mock.given.env.TOKEN).toBe('real-token');
});
