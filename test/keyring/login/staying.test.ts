// What a running guard does as its login ages, ends and is replaced.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { McpClient, openGuard, until } from '../../support/mcp-client.mjs';
import { addServer, approveTools } from '../../support/mcp-servers.mjs';
import { copyPackage } from '../../support/ordinary-user.js';
import { failureOf, loggedIn, rowOf, setting } from './support.js';

const COMMAND = 'agents-pack mcp login tracker';

test('a token is refreshed ahead of its expiry, so the server never has to refuse it', async () => {
  const { box, server } = await loggedIn({ lifetime: 20 });
  const agent = await openGuard(box, 'tracker');
  await until(async () => (await failureOf(agent)) || (await server.refreshes()).length > 0);
  const events = await server.events();
  const [first, second] = events.filter(({ access_token }) => access_token);
  expect(second).toMatchObject({ grant: 'refresh_token', resource: server.url });
  expect(second.at - first.at).toBeGreaterThan(0.75 * 20_000);
  expect(events.filter(({ expired }) => expired)).toEqual([]);
});

describe.each(['http', 'sse'])('over %s', (transport) => {
  test('a login that has ended needs attention, and a new one reaches the guard with no restart or approval', async () => {
    const { box, server, opened } = await loggedIn({ transport });
    const agent = await openGuard(box, 'tracker');
    expect(await failureOf(agent)).toBeUndefined();
    await server.end('access_token', 'refresh_token');
    expect(await failureOf(agent)).toContain(COMMAND);
    expect(await failureOf(agent)).toContain(COMMAND);
    expect(await server.refreshes()).toHaveLength(1);
    expect(opened()).toHaveLength(1);

    // An agent that starts now must have the tools, since some never list them again.
    const later = await openGuard(box, 'tracker');
    expect(await later.toolNames()).toEqual(['read', 'write']);
    expect(await failureOf(later)).toContain(COMMAND);
    const row = await rowOf(box);
    expect(row).toMatchObject({ state: 'needs-attention', login: { state: 'ended' } });
    expect(row.next.map(({ argv }) => argv.join(' '))).toEqual([COMMAND]);
    expect((await box.json('mcp status --check')).exit).toBe(3);
    expect((await box.ok('mcp doctor')).findings).toMatchObject([{ check: 'login-needed' }]);

    expect((await box.ok('mcp login tracker')).next).toEqual([]);
    expect((await rowOf(box)).failures).toBeUndefined();
    expect([await failureOf(agent), await failureOf(later)]).toEqual([undefined, undefined]);
    expect(await rowOf(box)).toMatchObject({ state: 'active', login: { state: 'logged-in' } });
  });
});

test('a new login gets a new session', async () => {
  const { box, server } = await loggedIn({ mock: { session: 'one', era: 'legacy' } });
  const agent = await openGuard(box, 'tracker');
  await failureOf(agent);
  await box.ok('mcp login tracker');
  server.mock.forget();
  expect(await failureOf(agent)).toBeUndefined();
  expect(server.mock.received('initialize')).toHaveLength(1);
  expect(server.mock.calls).toHaveLength(1);
});

test('a tool that needs wider scopes asks for a login, which adds them, while the others go on', async () => {
  const { box } = await loggedIn({ scopeOf: { write: 'write' } });
  const agent = await openGuard(box, 'tracker');
  expect(await failureOf(agent, 'write')).toMatch(/wider scopes for this \(write\).*agents-pack mcp login tracker/s);
  expect(await failureOf(agent, 'read')).toBeUndefined();
  expect(await rowOf(box)).toMatchObject({
    state: 'needs-attention',
    login: { state: 'needs-scopes', missingScopes: ['write'] },
  });
  expect((await box.ok('mcp login tracker')).server.login.scopes.sort()).toEqual(['read', 'write']);
  expect(await failureOf(agent, 'write')).toBeUndefined();
});

test('a server that asks only at a call can be approved first, and logged in to later', async () => {
  const { box, server } = await setting({ asksOnlyAtCalls: true, metadataName: 'elsewhere' });
  await addServer(box, 'tracker', server.flags);
  await approveTools(box, 'tracker');
  const agent = await openGuard(box, 'tracker');
  expect(await failureOf(agent)).toContain(COMMAND);
  await box.ok('mcp test tracker');
  expect((await rowOf(box)).state).toBe('needs-attention');
  await box.ok('mcp login tracker');
  expect(await failureOf(agent)).toBeUndefined();

  for (const end of [
    () => server.end('access_token', 'refresh_token').then(() => failureOf(agent)),
    () => box.ok('mcp logout tracker'),
  ]) {
    await end();
    await box.ok('mcp login tracker');
    expect(await failureOf(agent)).toBeUndefined();
  }
});

test.each([
  { status: 503, body: { error: 'invalid_grant' } },
  { status: 429, body: { error: 'invalid_request' } },
  { status: 400, body: { error: 'temporarily_unavailable' } },
  { status: 403, body: { error: 'Forbidden' } },
  { status: 404, body: { error: 'Not Found' } },
  { status: 401, body: '<html>Sign in to the gateway</html>' },
  { status: 403, body: '<html>Blocked by the firewall</html>' },
  { status: 200, body: '<html>Sign in to the hotel network</html>' },
])('an authorization server that answers %j ends no login', async (tokenAnswer) => {
  const { box, server } = await loggedIn();
  await server.end('access_token');
  await server.set({ tokenAnswer });
  expect((await box.json('mcp call tracker read')).error.code).toBe('UNREACHABLE');
  expect((await rowOf(box)).login.state).toBe('logged-in');
  await server.set({ tokenAnswer: null });
  await box.ok('mcp call tracker read');
});

test.each([
  { status: 400, body: { error: 'invalid_request', error_description: null } },
  { status: 400, body: { error: { code: 'revoked', message: 'Gone' } } },
  { status: 401, body: 'Invalid refresh token' },
  { status: 200, body: { error: 'bad_refresh_token' } },
])('a refresh that is answered with %j gives the command, and is tried again at the next call', async (tokenAnswer) => {
  const { box, server } = await loggedIn();
  await server.end('access_token');
  await server.set({ tokenAnswer });
  expect((await box.json('mcp call tracker read')).error.hint).toContain(COMMAND);
  expect((await rowOf(box)).login.state).toBe('ended');
  await server.set({ tokenAnswer: null });
  await box.ok('mcp call tracker read');
  expect((await rowOf(box)).login.state).toBe('logged-in');
});

test.each([
  [{ tokenFields: { scope: null, id_token: null, token_type: null, expires_in: '3600' } }],
  [{ tokenFields: { scope: ['read'], expires_in: Number.MAX_SAFE_INTEGER } }],
  [{ tokenFields: { refresh_token: '' }, withoutRotation: true }],
])('with %j, refresh after refresh keeps the login', async (settings) => {
  const { box, server } = await loggedIn();
  await server.set(settings);
  for (const count of [1, 2]) {
    await server.end('access_token');
    await box.ok('mcp call tracker read');
    expect(await server.refreshes()).toHaveLength(count);
  }
});

test('a new refresh token is kept even when its answer is of no other use', async () => {
  const { box, server } = await loggedIn();
  await server.end('access_token');
  await server.set({ tokenFields: { access_token: '' } });
  expect((await box.json('mcp call tracker read')).ok).toBe(false);
  await server.set({ tokenFields: {} });
  await box.ok('mcp call tracker read');
});

test("the definition's headers go with a refresh and a revocation to the server's own origin", async () => {
  const { box, server } = await setting({ tokenHeader: 'x-tenant' });
  const { origin } = new URL(server.url);
  await server.set({
    metadata: { token_endpoint: `${origin}/token`, revocation_endpoint: `${origin}/token/revocation` },
  });
  await server.guard(box, ['--header', 'X-Tenant: blue']);
  await server.end('access_token');
  await box.ok('mcp call tracker read');
  expect((await box.ok('mcp logout tracker')).notes.join()).toContain('revoked and deleted');
});

test('a token that one tool refused in passing is good again once any request is accepted', async () => {
  const { box } = await loggedIn({ refusesTool: 'write' });
  await box.json('mcp call tracker write --allow-writes');
  expect((await rowOf(box)).login.state).toBe('ended');
  await box.ok('mcp test tracker');
  expect((await rowOf(box)).login.state).toBe('logged-in');
});

test('a server that refuses every token for a while costs one refresh a call, and no login', async () => {
  const { box, server } = await loggedIn();
  await server.set({ refusesAll: true });
  expect((await box.json('mcp call tracker read')).error.hint).toContain(COMMAND);
  expect(await server.refreshes()).toHaveLength(1);
  expect((await rowOf(box)).state).toBe('needs-attention');
  await server.set({ refusesAll: false });
  await box.ok('mcp call tracker read');
  expect(await rowOf(box)).toMatchObject({ state: 'available', login: { state: 'logged-in' } });
});

test('status knows when a login with no refresh token has run out, and contacts nothing', async () => {
  const { box, server } = await loggedIn({ withoutRefresh: true, records: true });
  expect((await rowOf(box)).state).toBe('available');
  await server.set({ lifetime: 3 });
  await box.ok('mcp login tracker');
  const events = await server.events();
  await sleep(3000);
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${box.root}/no-bus` };
  for (const line of ['status', 'list', 'get tracker']) {
    expect(JSON.stringify(await box.ok(`mcp ${line}`, { env }))).toContain('"login":{"state":"ended"');
  }
  expect(await server.events()).toEqual(events);
});

test('a guard whose package has been removed still refreshes', async () => {
  const { box, server } = await loggedIn();
  const launcher = copyPackage(box, ['node_modules/@napi-rs']);
  const agent = new McpClient(box.spawn(process.execPath, [launcher, ...'mcp serve tracker --scope user'.split(' ')]));
  await agent.initialize();
  await failureOf(agent);
  fs.rmSync(path.join(box.root, 'package'), { recursive: true });
  await server.end('access_token');
  expect(await failureOf(agent)).toBeUndefined();
  expect(await server.refreshes()).toHaveLength(1);
});
