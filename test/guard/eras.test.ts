// The official SDK stands at both ends here, and checks all that the guard sends in either direction.
import { Client } from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { McpClient, MODERN_ENVELOPE, spawnGuard, textOf, until } from '../support/mcp-client.mjs';
import { guardServer, Mock, modernFlags, stateOf } from '../support/mcp-servers.mjs';
import { Sandbox } from '../support/sandbox.mjs';

async function sdkAgent(sandbox: Sandbox, name: string, era: string): Promise<{ client: Client; heard: string[] }> {
  const versionNegotiation = { mode: era === 'modern' ? 'auto' : 'legacy' };
  const client = new Client({ name: 'sdk', version: '1' }, { versionNegotiation, capabilities: { elicitation: {} } });
  const heard: string[] = [];
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: {} }));
  client.fallbackNotificationHandler = async ({ method }) => void heard.push(method);
  // The client's own transport would start the guard outside the sandbox. This one takes any pair of streams.
  const { stdout, stdin } = spawnGuard(sandbox, name);
  await client.connect(new StdioServerTransport(stdout, stdin));
  return { client, heard };
}

test.each([
  ['modern', 'stdio'],
  ['legacy', 'stdio'],
  ['modern', 'http'],
  ['legacy', 'http'],
])('a %s agent uses a modern server over %s', async (era, transport) => {
  const sandbox = new Sandbox();
  await guardServer(sandbox, 'new', await modernFlags(sandbox, transport));
  const { client, heard } = await sdkAgent(sandbox, 'new', era);
  const call = (name: string, args = {}): Promise<object> => client.callTool({ name, arguments: args });
  expect(client.getNegotiatedProtocolVersion()).toBe(era === 'modern' ? '2026-07-28' : '2025-11-25');
  expect([client.getServerVersion().name, client.getInstructions()]).toEqual(['modern', 'Be brief.']);
  expect((await client.listTools()).tools).toHaveLength(5);
  expect((await client.listResources()).resources).toHaveLength(1);
  if (era === 'modern') await client.listen({ toolsListChanged: true });
  expect(await stateOf(sandbox, 'new')).toBe('available');

  for (const region of ['north', ' Zürich']) expect(textOf(await call('region', { region }))).toBe(region);
  expect(textOf(await call('confirm'))).toBe('accept');
  expect((await call('numbers')).structuredContent).toEqual(era === 'modern' ? [1] : { result: [1] });
  expect((await client.readResource({ uri: 'note://one' })).contents[0].text).toBe('one');

  if (era === 'modern') await client.listen({ resourceSubscriptions: ['note://one'] });
  else await client.subscribeResource({ uri: 'note://one' });
  await until(async () => (await call('touch')) && heard.includes('notifications/resources/updated'));

  await call('change');
  await until(() => heard.includes('notifications/tools/list_changed'));
  expect((await call('region', { region: 'north' })).isError).toBe(true);
  expect(await stateOf(sandbox, 'new')).toBe('needs-attention');
  await client.close();
});

test.each(['stdio', 'http'])('`call` declines what a server of both eras asks over %s', async (transport) => {
  const sandbox = new Sandbox();
  await guardServer(sandbox, 'both', await modernFlags(sandbox, transport, 'both'));
  expect(JSON.stringify(await sandbox.ok('mcp call both confirm'))).toContain('decline');
});

test("a modern agent is sent back to `initialize` for a legacy server's sake", async () => {
  const sandbox = new Sandbox();
  await Mock.guarded(sandbox);
  const { client } = await sdkAgent(sandbox, 'mock', 'modern');
  expect(client.getNegotiatedProtocolVersion()).toBe('2025-11-25');
  await client.close();
});

test('a modern agent that skips discovery can still call a legacy server', async () => {
  const sandbox = new Sandbox();
  await Mock.guarded(sandbox);
  const agent = new McpClient(spawnGuard(sandbox, 'mock'));
  const _meta = MODERN_ENVELOPE;
  expect(await agent.request('tools/list', { _meta })).toMatchObject({ resultType: 'complete', ttlMs: 0 });
  const result = await agent.call('read', {}, { _meta });
  expect([result.resultType, JSON.parse(textOf(result))]).toEqual(['complete', { name: 'read', arguments: {} }]);

  const future = { _meta: { ..._meta, 'io.modelcontextprotocol/protocolVersion': '2099-01-01' } };
  expect((await agent.exchange('tools/list', future)).error).toMatchObject({
    code: -32022,
    data: { supported: ['2026-07-28'] },
  });
});
