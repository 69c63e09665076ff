import { openGuard, textOf, until } from '../support/mcp-client.mjs';
import { addServer, approveTools, Mock } from '../support/mcp-servers.mjs';
import { Sandbox } from '../support/sandbox.mjs';

test('without approval it offers nothing and says why, then tells the agent when that changes', async () => {
  const sandbox = new Sandbox();
  const mock = await Mock.start(sandbox);
  await addServer(sandbox, 'mock', mock.flags);
  const agent = await openGuard(sandbox, 'mock');
  expect(agent.greeting.instructions).toMatch(/agents-pack mcp \w+ mock/);
  expect(await agent.toolNames()).toEqual([]);
  expect(textOf(await agent.call('read'))).toBe(agent.greeting.instructions);
  await until(() => agent.stderr.includes(agent.greeting.instructions));
  expect(mock.starts).toBe(0);

  await approveTools(sandbox, 'mock');
  await agent.hears('notifications/tools/list_changed');
  expect(await agent.toolNames()).toEqual(['read', 'write']);
});

test('only the approved part is offered or called, however the call is dressed', async () => {
  const sandbox = new Sandbox();
  const mock = await Mock.guarded(sandbox);
  const agent = await openGuard(sandbox, 'mock');
  await agent.call('write');

  await approveTools(sandbox, 'mock', ['--read-only']);
  mock.forget();
  expect(await agent.toolNames()).toEqual(['read']);
  await agent.call('read');
  for (const name of ['write', 'READ', 'constructor', ['read'], undefined]) {
    expect(textOf(await agent.call(name))).toContain('not an approved tool');
  }
  const call = { jsonrpc: '2.0', method: 'tools/call', params: { name: 'write' } };
  agent.send(call);
  agent.child.stdin.write(`${JSON.stringify([{ ...call, id: 'batch' }])}\n`);
  expect((await agent.exchange('tools/run', call.params)).error.code).toBe(-32601);
  await agent.call('read');
  expect(mock.calls.map(({ params }) => params.name)).toEqual(['read', 'read']);
});

test.each(['disable mock --yes', 'remove mock --yes', 'update mock --env MODE=other --yes'])(
  '`%s` reaches a running guard before its next call',
  async (command) => {
    const sandbox = new Sandbox();
    const mock = await Mock.guarded(sandbox);
    const agent = await openGuard(sandbox, 'mock');
    const pending = agent.call('read', { do: 'wait' });
    await agent.hears('notifications/progress');

    await sandbox.ok(`mcp ${command}`);
    expect((await agent.call('read')).isError).toBe(true);
    expect((await pending).isError).toBe(true);
    expect(await agent.toolNames()).toEqual([]);
    await agent.hears('notifications/tools/list_changed');
    await until(() => mock.living.length === 0);
    expect([mock.starts, mock.calls.length]).toEqual([1, 1]);
  },
);

test('a call that waits for the server to start is not sent once the server is off', async () => {
  const sandbox = new Sandbox();
  const mock = await Mock.guarded(sandbox);
  mock.set({ hangOn: ['initialize'] });
  const agent = await openGuard(sandbox, 'mock');
  const held = agent.call('read');
  await until(() => mock.starts === 1);
  await sandbox.ok('mcp disable mock --yes');
  expect((await held).isError).toBe(true);
  await until(() => mock.living.length === 0);

  mock.set({ hangOn: [] });
  await sandbox.ok('mcp enable mock --yes');
  expect((await agent.call('read')).isError).toBeUndefined();
  expect(mock.calls).toHaveLength(1);
});
