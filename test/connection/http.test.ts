import http from 'node:http';
import { text } from 'node:stream/consumers';
import { brotliCompressSync, createGzip, gzipSync } from 'node:zlib';
import { SessionExpired } from '../../src/connection/channel.js';
import { HttpChannel } from '../../src/connection/http.js';
import { paramHeaders } from '../../src/connection/param-headers.js';
import { BrokenStream, Peer } from '../../src/connection/peer.js';
import { META, MODERN_VERSION, RpcError } from '../../src/connection/protocol.js';
import { scrubRelayed } from '../../src/connection/scrub-messages.js';
import { parseJson, stringifyJson } from '../../src/model/exact-json.js';
import { closeServers, listen } from '../support/loopback.mjs';
import { until } from '../support/mcp-client.mjs';

const EVENTS = { 'content-type': 'text/event-stream' };
const JSON_TYPE = { 'content-type': 'application/json' };
const CALL = { method: 'tools/call', params: { name: 'run' } };
const refusal = (code: number, message: string) => JSON.stringify({ jsonrpc: '2.0', error: { code, message } });

const channels = [];
afterEach(async () => {
  await Promise.all(channels.splice(0).map((channel) => channel.close()));
  closeServers();
});

/** Shakes hands with a server that leaves each call and each GET to `handle`. */
async function connected(handle, session = { 'mcp-session-id': 'one' }) {
  const server = http.createServer(async (request, response) => {
    const body = await text(request);
    if (request.method === 'GET' || body.includes('tools/call')) return handle(request, response, body);
    if (!body.includes('"initialize"')) return response.writeHead(202).end();
    response.writeHead(200, { ...JSON_TYPE, ...session }).end('{"jsonrpc":"2.0","id":1,"result":{}}');
  });
  const launch = {
    name: 'it',
    transport: 'http',
    url: `http://127.0.0.1:${await listen(server)}`,
    headers: {},
    values: [],
  };
  const notices = [];
  const peer = new Peer((...sending) => channel.send(...sending), { notice: ({ method }) => notices.push(method) });
  const channel = new HttpChannel(launch, { receive: (message) => peer.receive(message), end() {}, backlog() {} });
  channels.push(channel);
  await channel.start();
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  await peer.request({ method: 'initialize', params });
  const listenForNotices = () => channel.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
  return { peer, notices, listenForNotices };
}

test.each([
  [404, '', SessionExpired],
  [404, refusal(-32001, 'Session not found'), SessionExpired],
  [400, refusal(-32000, 'Bad Request: No valid session ID provided'), SessionExpired],
  [400, refusal(-32000, 'Bad Request: Server not initialized'), SessionExpired],
  [400, 'Invalid or missing session ID', SessionExpired],
  [400, refusal(-32602, 'The argument session is too long'), RpcError],
  [404, refusal(-32601, 'Method not found'), RpcError],
])('in a session, %d with %j is told apart', async (status, body, kind) => {
  const { peer } = await connected((_, response) => response.writeHead(status).end(body));
  await expect(peer.request(CALL)).rejects.toBeInstanceOf(kind);
});

test('without a session, 404 is no expiry', async () => {
  const { peer } = await connected((_, response) => response.writeHead(404).end(), {});
  await expect(peer.request(CALL)).rejects.toMatchObject({ code: 'NOT_MCP' });
});

test('the stream of notices is reopened where it dropped, after any number of failures', async () => {
  const steps = [
    (response) => response.writeHead(200, EVENTS).end('retry: 1\nid: 7\ndata: {"jsonrpc":"2.0","method":"a"}\n\n'),
    (response) => response.writeHead(200, EVENTS).end(),
    (response) => response.destroy(),
    (response) => response.writeHead(503).end(),
    (response) => response.writeHead(200, EVENTS).write('data: {"jsonrpc":"2.0","method":"b"}\n\n'),
  ];
  const positions = [];
  const { notices, listenForNotices } = await connected(({ headers }, response) => {
    positions.push(headers['last-event-id']);
    steps.shift()(response);
  });
  await listenForNotices();
  await until(() => notices.length === 2);
  expect(positions).toEqual([undefined, '7', '7', '7', '7']);
});

test.each([404, 522, 401])('the stream of notices outlasts one answer of %d', async (status) => {
  const steps = [
    (response) => response.writeHead(200, EVENTS).end('retry: 1\ndata: {"jsonrpc":"2.0","method":"a"}\n\n'),
    (response) => response.writeHead(status).end(),
    (response) => response.writeHead(200, EVENTS).write('data: {"jsonrpc":"2.0","method":"b"}\n\n'),
  ];
  const { notices, listenForNotices } = await connected((_, response) => steps.shift()(response));
  await listenForNotices();
  await until(() => notices.length === 2);
  expect(notices).toEqual(['a', 'b']);
});

test('a resumed stream is asked for by its id in UTF-8, and closed after its answer', async () => {
  let resumed: { id: string; response: http.ServerResponse };
  const { peer } = await connected(({ method, headers }, response) => {
    if (method === 'POST') return response.writeHead(200, EVENTS).end('retry: 0\nid: 事\ndata:\n\n');
    resumed = { id: Buffer.from(headers['last-event-id'], 'latin1').toString(), response };
    response.writeHead(200, EVENTS).write('data: {"jsonrpc":"2.0","id":2,"result":{}}\n\n');
  });
  await peer.request(CALL);
  expect(resumed.id).toBe('事');
  await until(() => resumed.response.destroyed);
});

test('a redirect costs no connection', async () => {
  const sockets = new Set();
  const { peer } = await connected(({ url, socket }, response, body) => {
    sockets.add(socket);
    if (url === '/') return response.writeHead(307, { location: '/mcp/' }).end('Moved');
    response.writeHead(200, JSON_TYPE).end(`{"jsonrpc":"2.0","id":${JSON.parse(body).id},"result":{}}`);
  });
  for (let calls = 0; calls < 10; calls++) await peer.request(CALL);
  expect(sockets.size).toBeLessThanOrEqual(2);
});

test("a call's stream is resumed, and fails the call when it cannot be", async () => {
  let resumable = true;
  const { peer } = await connected(({ method, headers }, response) => {
    if (method === 'POST') return response.writeHead(200, EVENTS).end('retry: 1\nid: 5\ndata:\n\n');
    if (!resumable) return response.destroy();
    response
      .writeHead(200, EVENTS)
      .end(`data: {"jsonrpc":"2.0","id":2,"result":{"n":${headers['last-event-id']}.0}}\n\n`);
  });
  expect(stringifyJson(await peer.request(CALL))).toBe('{"n":5.0}');
  resumable = false;
  await expect(peer.request(CALL)).rejects.toBeInstanceOf(BrokenStream);
});

test('a modern call keeps its digits in its headers, and in a compressed refusal', async () => {
  const error = '{"code":-32602,"message":"No","data":1234567890123456789}';
  let seen: object;
  const { peer } = await connected(({ headers }, response) => {
    seen = headers;
    response.writeHead(400, { 'content-encoding': 'gzip' }).end(gzipSync(`{"jsonrpc":"2.0","id":2,"error":${error}}`));
  });
  const long = parseJson('1234567890123456789');
  const _meta = { [META.version]: MODERN_VERSION, progressToken: long };
  const headers = Object.fromEntries(paramHeaders({ properties: { row: { 'x-mcp-header': 'Row' } } }, { row: long }));
  const refused = await peer.request({ ...CALL, params: { name: 'run', _meta } }, headers).catch(({ body }) => body);
  expect(stringifyJson(refused)).toBe(error);
  expect(seen).toMatchObject({ 'mcp-param-row': '1234567890123456789', 'mcp-method': 'tools/call', 'mcp-name': 'run' });
});

const ANSWER = '{"jsonrpc":"2.0","id":2,"result":{"n":1.0}}';
const zipped = (encoding: string, type = JSON_TYPE) => ({ ...type, 'content-encoding': encoding });

test.each([
  ['Brotli', (response) => response.writeHead(200, zipped('br')).end(brotliCompressSync(ANSWER))],
  ['x-gzip', (response) => response.writeHead(200, zipped('x-gzip')).end(gzipSync(ANSWER))],
  ['gzip with no trailer', (response) => response.writeHead(200, zipped('gzip')).end(gzipSync(ANSWER).subarray(0, -8))],
  [
    'a gzip stream that stays open',
    (response) => {
      const zip = createGzip();
      zip.pipe(response.writeHead(200, zipped('gzip', EVENTS)));
      zip.write(`data: ${ANSWER}\n\n`, () => zip.flush());
    },
  ],
])('an answer is read as `fetch` reads it, with %s', async (_, respond) => {
  const { peer } = await connected((_, response) => respond(response));
  expect(stringifyJson(await peer.request(CALL))).toBe('{"n":1.0}');
});

test('an empty body may be called compressed', async () => {
  const { peer } = await connected((_, response) => response.writeHead(404, zipped('gzip')).end());
  await expect(peer.request(CALL)).rejects.toBeInstanceOf(SessionExpired);
});

test('a call that is redirected within the origin keeps its digits', async () => {
  const { peer } = await connected(({ url }, response, body) => {
    if (url === '/') return response.writeHead(307, { location: '/mcp/' }).end();
    response.writeHead(200, JSON_TYPE).end(`{"jsonrpc":"2.0","id":2,"result":${body}}`);
  });
  const params = parseJson('{"name":"run","arguments":{"n":1.0}}');
  expect(stringifyJson((await peer.request({ ...CALL, params })).params)).toBe(stringifyJson(params));
});

test('a call whose kept connection breaks is not sent again', async () => {
  let calls = 0;
  const { peer } = await connected((_, response) => {
    calls++;
    response.destroy();
  });
  await expect(peer.request(CALL)).rejects.toMatchObject({ code: 'UNREACHABLE' });
  expect(calls).toBe(1);
});

test('a credential is hidden in a number, however that is spelled', () => {
  const launch = { values: ['1234567890123456789', '87654321'].map((text) => ({ text, level: 'credential' })) };
  const result = scrubRelayed(launch, parseJson('{"n":[1234567890123456789,8.7654321e7,1.0]}'));
  expect(stringifyJson(result)).toBe('{"n":["[redacted]","[redacted]",1.0]}');
});
