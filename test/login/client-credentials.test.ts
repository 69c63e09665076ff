// Logging in with no person and no keyring, as in CI.
import { generateKeyPairSync } from 'node:crypto';
import { openGuard, textOf } from '../support/mcp-client.mjs';
import { addServer, approveTools } from '../support/mcp-servers.mjs';
import { OAuthServer } from '../support/oauth.mjs';
import { Sandbox } from '../support/sandbox.mjs';

const SECRET = 'client-secret-plum-41';
const CLIENT = { client_id: 'ci', grant_types: ['client_credentials'], redirect_uris: [], response_types: [] };
const flagsFor = (secret: string) => ['--client-id', 'ci', '--client-secret', secret, '--client-credentials'];

async function added(settings = {}, flags: string[] = []) {
  const box = new Sandbox();
  box.env.CI_SECRET = SECRET;
  const server = await OAuthServer.start(box, { clients: [{ ...CLIENT, client_secret: SECRET }], ...settings });
  await addServer(box, 'tracker', [...server.flags, ...flagsFor('${CI_SECRET}'), ...flags]);
  return { box, server };
}

test('test, call and the guard get their own tokens, and keep none', async () => {
  const { box, server } = await added({ isReal: true });
  await approveTools(box, 'tracker');
  expect((await box.ok('mcp login tracker')).server.login).toEqual({ state: 'automatic' });
  const before = (await server.tokens()).length;
  const agent = await openGuard(box, 'tracker');
  const echo = async () => textOf(await agent.call('echo', { message: `$BEARER ${SECRET}` }));
  expect(await Promise.all([echo(), echo(), echo()])).toEqual(Array(3).fill('Echo: [redacted] [redacted]'));
  expect(await server.tokens()).toHaveLength(before + 1);
  const files = JSON.stringify(box.tree());
  expect([SECRET, ...(await server.tokens())].filter((token) => files.includes(token))).toEqual([]);
});

test('a running guard replaces a token that has run out', async () => {
  const { box, server } = await added();
  await approveTools(box, 'tracker');
  await server.set({ lifetime: 2 });
  const agent = await openGuard(box, 'tracker');
  for (const before = (await server.tokens()).length; (await server.tokens()).length < before + 3; ) {
    expect((await agent.call('read')).isError).toBeUndefined();
  }
});

test.each([
  ['rsa', { modulusLength: 2048 }, 'pkcs1'],
  ['ec', { namedCurve: 'P-256' }, 'sec1'],
])('a private %s key in a file signs in place of a secret', async (kind, options, type) => {
  const { publicKey, privateKey } = generateKeyPairSync(kind, options);
  const jwks = { keys: [publicKey.export({ format: 'jwk' })] };
  const box = new Sandbox();
  box.write('key.pem', privateKey.export({ type, format: 'pem' }).replaceAll('\n', '\r\n'));
  const server = await OAuthServer.start(box, {
    clients: [{ ...CLIENT, token_endpoint_auth_method: 'private_key_jwt', jwks }],
  });
  await addServer(box, 'tracker', [...server.flags, ...flagsFor('${file:key.pem}')]);
  expect((await box.ok('mcp test tracker')).tools).toHaveLength(2);
  box.write('key.pem', '-----BEGIN PRIVATE KEY-----\nbroken');
  expect((await box.json('mcp test tracker')).error.message).toContain('private key cannot be used');
});

test('a wrong secret needs attention, until the right one has worked', async () => {
  const { box } = await added();
  await approveTools(box, 'tracker');
  const { error } = await box.json('mcp call tracker read', { env: { CI_SECRET: 'a-wrong-one-77' } });
  expect(error.message).toContain('refused its client: invalid_client');
  expect((await box.ok('mcp get tracker')).server.state).toBe('needs-attention');
  await box.ok('mcp login tracker');
  expect((await box.ok('mcp get tracker')).server.state).toBe('available');
});

test('login tries the credentials, even where the server lists its tools to anyone', async () => {
  const { box } = await added({ asksOnlyAtCalls: true });
  expect((await box.json('mcp login tracker', { env: { CI_SECRET: 'a-wrong-one-77' } })).error.code).toBe(
    'AUTH_REQUIRED',
  );
});

test('a tool that needs another scope gets it, unless the scopes were chosen', async () => {
  const { box } = await added({ scopeOf: { read: 'write' } });
  await approveTools(box, 'tracker');
  await box.ok('mcp call tracker read');
  await box.ok('mcp update tracker --oauth-scopes read --yes');
  await box.ok('mcp approve tracker --yes');
  await approveTools(box, 'tracker');
  expect((await box.json('mcp call tracker read')).error.hint).toContain("--oauth-scopes 'read write'");
});

test.each([
  [503, 'UNREACHABLE'],
  [404, 'LOGIN_FAILED'],
])("when the server's metadata answers %d, the secret is not sent to a guess", async (metadataStatus, code) => {
  const { box, server } = await added({ metadataStatus });
  expect((await box.json('mcp test tracker')).error.code).toBe(code);
  expect(await server.events()).toEqual([]);
  await server.set({ metadataStatus: 0 });
  await box.ok('mcp test tracker');
});

test('the secret goes to no other authorization server than the first, or the one that is named', async () => {
  const { box, server } = await added();
  const other = await OAuthServer.start(new Sandbox(), { clients: [{ ...CLIENT, client_secret: SECRET }] });
  await box.ok('mcp test tracker');
  await server.set({ resourceMetadata: { authorization_servers: [other.issuer] } });
  const { error } = await box.json('mcp test tracker');
  expect(error.hint).toContain(`update tracker --issuer ${other.issuer}`);

  await addServer(box, 'pinned', [...server.flags, ...flagsFor('${CI_SECRET}'), '--issuer', server.issuer]);
  expect((await box.json('mcp test pinned')).error.code).toBe('LOGIN_FAILED');
  expect(await other.events()).toEqual([]);
});
