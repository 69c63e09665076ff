import { RealAgent } from '../../agents/support/real-agent.js';
import { installBrowser } from '../../support/browser.mjs';
import { startKeyring } from '../../support/keyring.mjs';
import { approveTools } from '../../support/mcp-servers.mjs';
import { OAuthServer } from '../../support/oauth.mjs';

const CALL = { tool: 'read', input: { do: 'fill', bytes: 100 } };

test('real Claude Code and Codex both call a tool after one login, and are told when it has ended', async () => {
  const claude = new RealAgent('claude');
  const { sandbox } = claude;
  const agents = [claude, new RealAgent('codex', sandbox)];
  await startKeyring(sandbox);
  const opened = installBrowser(sandbox);
  const server = await OAuthServer.start(sandbox);
  await sandbox.ok(['mcp', 'add', 'mock', '--agents', 'claude,codex', ...server.flags]);
  await sandbox.ok('mcp approve mock --yes');
  await sandbox.ok('mcp login mock');
  await approveTools(sandbox, 'mock');

  for (const agent of agents) {
    // So that each agent's guard has to refresh as well.
    await server.end('access_token');
    expect((await agent.prompt({ call: CALL })).heard).toContain('x'.repeat(100));
  }
  expect(await server.refreshes()).toHaveLength(2);
  const files = JSON.stringify(sandbox.tree());
  expect((await server.tokens()).filter((token) => files.includes(token))).toEqual([]);

  await server.end('access_token', 'refresh_token');
  for (const agent of agents)
    expect((await agent.prompt({ call: CALL })).heard).toContain('agents-pack mcp login mock');
  expect(opened()).toHaveLength(1);
});
