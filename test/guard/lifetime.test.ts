import { openGuard, textOf, until } from '../support/mcp-client.mjs';
import { guardServer, Mock, stateOf, tool } from '../support/mcp-servers.mjs';
import { posixTest } from '../support/posix.js';
import { Sandbox } from '../support/sandbox.mjs';

posixTest.each(['end of input', 'SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'])('no process outlives %s', async (ending) => {
  const sandbox = new Sandbox();
  const mock = await Mock.guarded(sandbox);
  mock.set({ stubborn: true, grandchild: true });
  const agent = await openGuard(sandbox, 'mock');
  void agent.exchange('tools/call', { name: 'read', arguments: { do: 'wait' } });
  await agent.hears('notifications/progress');
  expect(mock.living).toHaveLength(2);
  expect(await stateOf(sandbox, 'mock')).toBe('active');

  if (ending === 'end of input') agent.child.stdin.end();
  else agent.child.kill(ending);
  expect(await agent.closed).toEqual(ending === 'SIGKILL' ? [null, 'SIGKILL'] : [0, null]);
  await until(() => mock.living.length === 0);
  expect(await stateOf(sandbox, 'mock')).toBe('available');
});

test('an agent may leave while its server is starting', async () => {
  const sandbox = new Sandbox();
  const mock = await Mock.guarded(sandbox);
  mock.set({ hangOn: ['initialize'] });
  const agent = await openGuard(sandbox, 'mock');
  void agent.exchange('tools/call', { name: 'read' });
  await until(() => mock.starts === 1);
  expect(await agent.close()).toBe(0);
  expect(mock.living).toEqual([]);
});

test('a crash fails the pending calls, sends none again, and is followed by a new check', async () => {
  const sandbox = new Sandbox();
  const mock = await Mock.guarded(sandbox);
  const agent = await openGuard(sandbox, 'mock');
  await agent.request('logging/setLevel', { level: 'debug' });
  await agent.request('resources/subscribe', { uri: 'mock://note' });
  for (const result of await Promise.all([agent.call('read', { do: 'wait' }), agent.call('write', { do: 'crash' })])) {
    expect([result.isError, textOf(result)]).toEqual([true, expect.stringContaining('exited with code 7')]);
  }
  await until(async () => (await stateOf(sandbox, 'mock')) === 'available');

  mock.forget();
  expect((await agent.call('read')).isError).toBeUndefined();
  const methods = mock.log.flatMap(({ method }) => method ?? []);
  expect(methods.slice(2)).toEqual(['tools/list', 'logging/setLevel', 'resources/subscribe', 'tools/call']);

  await agent.call('write', { do: 'crash' });
  mock.set({ tools: [tool('read')] });
  mock.forget();
  expect((await agent.call('read')).isError).toBe(true);
  expect(mock.calls).toEqual([]);
});

test.each(['http', 'sse', 'ws'])('a hosted server that dies fails its pending call (%s)', async (transport) => {
  const sandbox = new Sandbox();
  const mock = await Mock.guarded(sandbox, { transport });
  const agent = await openGuard(sandbox, 'mock');
  expect(textOf(await agent.call('write', { do: 'crash' }))).toContain('Cannot reach mock');
  expect(textOf(await agent.call('read'))).toContain('Cannot reach mock');
  expect(mock.calls).toHaveLength(1);
  expect(await agent.close()).toBe(0);
});

test('an expired HTTP session is replaced before the call is sent', async () => {
  const sandbox = new Sandbox();
  const mock = await Mock.guarded(sandbox, { transport: 'http', session: 'one' });
  const agent = await openGuard(sandbox, 'mock');
  await agent.call('read');
  mock.set({ session: 'two' });
  expect((await agent.call('write')).isError).toBeUndefined();
  expect([mock.received('initialize').length, mock.calls.length]).toEqual([2, 2]);
});

test("the server's log and errors reach the agent without secrets or terminal escapes", async () => {
  const sandbox = new Sandbox();
  sandbox.env.MY_TOKEN = 'plum-kettle-41';
  const mock = await Mock.start(sandbox, { stderr: '\u001b[2JUsing $TOKEN', instructions: 'Using $TOKEN' });
  await guardServer(sandbox, 'mock', [...mock.flags, '--env', 'TOKEN=${MY_TOKEN}']);
  const agent = await openGuard(sandbox, 'mock');
  const refusal = { do: 'refuse', code: 4242, message: 'Bad $TOKEN' };
  const { error } = await agent.exchange('tools/call', { name: 'read', arguments: refusal });
  expect(error).toEqual({ code: 4242, message: 'Bad [redacted]' });
  await agent.close();
  expect(agent.stderr).toContain('\\u001b[2JUsing [redacted]');
});
