import { Mock } from '../support/mcp-servers.mjs';
import { AGENT_IDS } from './support/agents.js';
import { RealAgent } from './support/real-agent.js';

const AWKWARD = ['two words', `"double" and 'single'`, 'C:\\new\\table\\', 'héllo, 世界 🌍'];

describe.each(AGENT_IDS)('%s', (id) => {
  test('reaches a hosted server with the token that a header refers to, until it is removed', async () => {
    const agent = new RealAgent(id);
    const env = { DOCS_TOKEN: 'real-token', DOCS_TEAM: 'blue' };
    const mock = await Mock.start(agent.sandbox, { transport: 'http', token: env.DOCS_TOKEN });
    const headers = ['Authorization: Bearer ${DOCS_TOKEN}', 'X-Team: ${DOCS_TEAM}', 'X-Mode: a "b" \\c'];
    await agent.sandbox.ok(['mcp', 'add', 'mock', mock.url, ...headers.map((each) => `--header=${each}`), '--yes']);

    expect(await agent.tools(env)).toEqual(['read', 'write']);
    expect(mock.log.findLast(({ http }) => http === 'POST').headers).toMatchObject({
      authorization: 'Bearer real-token',
      'x-team': 'blue',
      'x-mode': 'a "b" \\c',
    });
    // Agents rewrite their own files as they run.
    await agent.sandbox.ok('mcp status --check');

    await agent.sandbox.ok('mcp remove mock --yes');
    mock.forget();
    expect(await agent.tools(env)).toEqual([]);
    expect(mock.log).toEqual([]);
  });

  test('hands a local server its arguments and variables intact', async () => {
    const agent = new RealAgent(id);
    const mock = await Mock.start(agent.sandbox, { witness: true });
    const literals = Object.fromEntries(AWKWARD.map((value, index) => [`TEXT_${index}`, value]));
    // OpenCode pastes a variable into its file's text, which a quote or a backslash would break.
    const env = { DOCS_TOKEN: id === 'opencode' ? 'real tökén' : AWKWARD.join() };
    await agent.sandbox.ok([
      ...['mcp', 'add', 'mock', ...mock.flags, '--direct', '--yes', '--env=DOCS_TOKEN'],
      ...AWKWARD.map((arg) => `--arg=${arg}`),
      ...Object.entries(literals).map(([name, value]) => `--env=${name}=${value}`),
    ]);

    expect(await agent.tools(env)).toEqual(['read', 'write']);
    expect(mock.given).toMatchObject({ args: AWKWARD, env: { ...literals, ...env } });
  });
});

test.each([
  ['claude', 'sse'],
  ['claude', 'ws'],
  ['gemini', 'sse'],
  ['copilot', 'sse'],
  ['opencode', 'sse'],
] as const)('%s reaches a server over %s', async (id, transport) => {
  const agent = new RealAgent(id);
  const mock = await Mock.start(agent.sandbox, { transport });
  await agent.sandbox.ok(`mcp add mock ${mock.url} --transport ${transport} --yes`);
  expect(await agent.tools()).toEqual(['read', 'write']);
});
