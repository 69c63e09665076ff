import { addServer, Mock, urlFlags } from '../support/mcp-servers.mjs';
import { Sandbox } from '../support/sandbox.mjs';

const TOKEN = 'plum-kettle-41';
const HEADER = ['--header', 'Authorization: Bearer ${MY_TOKEN}'];

async function added(settings: object, flags: string[] = []): Promise<{ sandbox: Sandbox; mock: Mock }> {
  const sandbox = new Sandbox();
  sandbox.env.MY_TOKEN = TOKEN;
  const mock = await Mock.start(sandbox, settings);
  await addServer(sandbox, 'mock', [...mock.flags, ...flags]);
  return { sandbox, mock };
}

describe.each(['http', 'sse', 'ws'])('over %s', (transport) => {
  test('either era is listed with the right token, and a wrong one asks for authentication', async () => {
    const { sandbox, mock } = await added({ transport, token: TOKEN, pageSize: 1 }, HEADER);
    expect((await sandbox.ok('mcp test mock')).tools).toHaveLength(2);
    mock.set({ era: 'modern' });
    expect((await sandbox.ok('mcp test mock')).tools).toHaveLength(2);

    mock.set({ token: 'another' });
    const { error } = await sandbox.json('mcp test mock');
    expect(error.code).toBe('AUTH_REQUIRED');
    expect(error.hint).toContain("agents-pack mcp update mock --header 'Authorization: Bearer ${TOKEN}'");
    // The protocol has no login over WebSocket.
    expect(error.hint.includes('update mock --unset-header Authorization')).toBe(transport !== 'ws');
    expect(JSON.stringify(error)).not.toContain(TOKEN);
  });

  test('nothing follows a redirect to another origin', async () => {
    const { sandbox, mock } = await added({ transport }, HEADER);
    const other = await Mock.start(sandbox, { transport }, 'other');
    mock.set({ redirect: other.url });
    expect((await sandbox.json('mcp test mock')).exit).toBe(1);
    expect(other.log.filter(({ http }) => http)).toEqual([]);
  });

  test('a web page, a broken server and a closed port are told apart', async () => {
    const sandbox = new Sandbox();
    sandbox.env.TEAM = 'blue-herons';
    const mock = await Mock.start(sandbox, { transport });
    await addServer(sandbox, 'mock', urlFlags(`${mock.url}?team=\${TEAM}`, transport));
    const errors = [];
    for (const status of [200, 404, 503]) {
      mock.set({ page: { status, type: 'text/html' } });
      errors.push((await sandbox.json('mcp test mock')).error);
    }
    await mock.kill();
    errors.push((await sandbox.json('mcp test mock')).error);
    expect(errors.map(({ code }) => code)).toEqual(['NOT_MCP', 'NOT_MCP', 'UNREACHABLE', 'UNREACHABLE']);
    expect(JSON.stringify(errors)).not.toContain('blue-herons');
  });

  test('a server that hangs times out', async () => {
    const { sandbox } = await added({ transport, hangOn: ['initialize', 'server/discover'] });
    expect((await sandbox.json('mcp test mock --timeout 1')).error.code).toBe('TIMED_OUT');
  });
});

test('a redirect within the origin is followed, with the headers', async () => {
  const { sandbox } = await added({ transport: 'http', redirect: '/moved', token: TOKEN }, HEADER);
  expect((await sandbox.ok('mcp test mock')).tools).toHaveLength(2);
});

test('an SSE endpoint at another origin is refused', async () => {
  const { sandbox, mock } = await added({ transport: 'sse' }, HEADER);
  const other = await Mock.start(sandbox, { transport: 'sse' }, 'other');
  mock.set({ endpoint: other.url });
  expect((await sandbox.json('mcp test mock')).error.message).toContain('origin');
  expect(other.log.filter(({ http }) => http)).toEqual([]);
});

test('an HTTP server that ignores discovery is still reached, and its session is ended', async () => {
  const { sandbox, mock } = await added({ transport: 'http', hangOn: ['server/discover'], session: 'one' });
  expect((await sandbox.ok('mcp test mock')).tools).toHaveLength(2);
  expect(mock.log.filter(({ http }) => http === 'DELETE')).toHaveLength(mock.received('initialize').length);
});
