import { until } from '../support/mcp-client.mjs';
import { approveTools, Mock, stateOf, tool } from '../support/mcp-servers.mjs';
import { AGENT_IDS, type AgentId } from './support/agents.js';
import { RealAgent } from './support/real-agent.js';

const CALL = { tool: 'read', input: { do: 'fill', bytes: 100 } };
const ANSWER = 'x'.repeat(100);

/** An agent with a guarded server, of whose two tools only `read` is approved. */
async function guarded(id: AgentId, { settings = {}, flags = [] as string[], env = {} } = {}) {
  const agent = new RealAgent(id);
  const mock = await Mock.start(agent.sandbox, { witness: true, ...settings });
  await agent.sandbox.ok(['mcp', 'add', 'mock', ...mock.flags, ...flags]);
  await agent.sandbox.ok('mcp approve mock --yes');
  await approveTools(agent.sandbox, 'mock', ['--read-only'], { env });
  mock.forget();
  return { agent, mock };
}

test.each(AGENT_IDS)('%s lists exactly the approved tools, with the server stopped', async (id) => {
  const { agent, mock } = await guarded(id);
  expect(await agent.tools()).toEqual(['read']);
  expect(mock.starts).toBe(0);
});

test.each(AGENT_IDS)('%s calls a tool, hands on its variable, and leaves no server behind', async (id) => {
  const env = { DOCS_TOKEN: 'real-token' };
  const { agent, mock } = await guarded(id, { flags: ['--env', 'RENAMED=${DOCS_TOKEN}'], env });
  expect((await agent.prompt({ call: CALL, env })).heard).toContain(ANSWER);
  expect(mock.calls).toHaveLength(1);
  expect(mock.given.env.RENAMED).toBe('real-token');
  await until(() => mock.living.length === 0);
});

describe.each(['claude', 'codex'] as const)('%s', (id) => {
  test('starts the guard and the server from a bare PATH, as a desktop app has', async () => {
    const { agent } = await guarded(id);
    const { tools, heard } = await agent.prompt({ call: CALL, env: { PATH: agent.sandbox.path('no-programs') } });
    expect(tools).toEqual(['read']);
    expect(heard).toContain(ANSWER);
  });

  test.each([
    ['of the 2026 protocol', { era: 'modern' }],
    ['over SSE', { transport: 'sse' }],
    ['over WebSocket', { transport: 'ws' }],
  ])('calls a server %s', async (_, settings) => {
    const { agent } = await guarded(id, { settings });
    expect((await agent.prompt({ call: CALL })).heard).toContain(ANSWER);
  });

  test('cannot call a tool that changed after its approval, and is told how to review it', async () => {
    const { agent, mock } = await guarded(id);
    mock.set({ tools: [tool('read', { description: 'Does something else' })] });
    expect((await agent.prompt({ call: CALL })).heard).toContain('agents-pack mcp test mock');
    expect(mock.calls).toEqual([]);
    expect(await stateOf(agent.sandbox, 'mock')).toBe('needs-attention');
  });
});
