// The `login` command.
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { browse } from '../../support/browser.mjs';
import { secretsIn } from '../../support/keyring.mjs';
import { closeServers, listen } from '../../support/loopback.mjs';
import { until } from '../../support/mcp-client.mjs';
import { addServer, approveTools } from '../../support/mcp-servers.mjs';
import { cli } from '../../support/sandbox.mjs';
import { consented, loggedIn, setting } from './support.js';

afterEach(closeServers);

/** Below the ports that the system hands out. */
const PORT = 24_311;
const SECRET = 'plum+kettle/41%3d=';
const registered = (port: number, more = {}) => ({
  client_id: 'ours',
  redirect_uris: [`http://localhost:${port}/callback`],
  grant_types: ['authorization_code', 'refresh_token'],
  ...more,
});

/** Starts `login --no-browser`, and gives the address that it prints. */
async function waiting(box, ...flags: string[]) {
  const child = box.spawn(process.execPath, [cli, 'mcp', 'login', 'tracker', '--no-browser', '--json', ...flags]);
  const said = { text: '' };
  child.stderr.on('data', (chunk) => {
    said.text += chunk;
  });
  const result = text(child.stdout).then((json) => JSON.parse(json));
  return { child, said, result, address: new URL(await until(() => /^http\S+(?=\n)/m.exec(said.text)?.[0])) };
}

test('it needs consent, and then registers, and asks with PKCE, a state and the resource', async () => {
  const { box, server, opened } = await setting({ records: true });
  await box.ok(['mcp', 'add', 'tracker', ...server.flags]);
  expect((await box.json('mcp login tracker')).error.code).toBe('CONSENT_REQUIRED');
  expect(await server.events()).toEqual([]);

  await box.ok('mcp approve tracker --yes');
  const refused = await box.json('mcp test tracker');
  expect(refused).toMatchObject({
    error: { code: 'AUTH_REQUIRED' },
    next: [{ argv: ['agents-pack', 'mcp', 'login', 'tracker'] }],
  });
  expect((await box.ok('mcp get tracker')).server.next.map(({ argv }) => argv[2])).toEqual(['login', 'test', 'enable']);
  expect(opened()).toEqual([]);

  const { server: result, next } = await box.ok('mcp login tracker');
  expect(result.login).toMatchObject({ state: 'logged-in', issuer: server.issuer, scopes: ['read'] });
  expect(next.map(({ argv }) => argv[2])).toEqual(['test', 'enable']);
  expect(Object.fromEntries(new URL(opened()[0]).searchParams)).toMatchObject({
    code_challenge_method: 'S256',
    state: expect.stringMatching(/^.{43}$/),
    resource: server.url,
    scope: 'read offline_access',
  });
});

test('--no-browser takes the callback, and a wrong state ends nothing', async () => {
  const { box, opened } = await consented();
  const { address, result } = await waiting(box);
  const forged = await fetch(`${address.searchParams.get('redirect_uri')}?code=x&state=guess`);
  expect(forged.status).toBe(400);
  await browse(address);
  expect((await result).server.login.state).toBe('logged-in');
  expect(opened()).toEqual([]);
});

test('--no-browser takes a pasted redirect, after one that is wrong', async () => {
  const { box } = await consented();
  const { child, said, address, result } = await waiting(box);
  const redirect = await browse(address, { stopsAtCallback: true });
  child.stdin.write(`${redirect.replace('state=', 'state=x')}\n`);
  await until(() => said.text.includes('not the answer'));
  child.stdin.write(`  '${redirect}'\r\n`);
  expect((await result).ok).toBe(true);
  expect((await box.ok('mcp test tracker')).tools).toHaveLength(2);
});

test('an answer from another issuer gets no token', async () => {
  const { box, server } = await consented();
  const { child, address, result } = await waiting(box);
  child.stdin.write(`${(await browse(address, { stopsAtCallback: true })).replace('iss=', 'iss=x')}\n`);
  expect((await result).error.code).toBe('LOGIN_FAILED');
  expect(await server.tokens()).toEqual([]);
});

test('a login that is refused, late or interrupted leaves the earlier one, and no key of its own', async () => {
  const { box, server } = await loggedIn();
  const keys = await secretsIn(box);
  await server.set({ denial: 'No \x1b[2Jthanks' });
  const refused = await box.run('mcp login tracker');
  expect(refused.stderr).toContain('it was refused (access_denied: No \\u001b[2Jthanks)');
  expect((await box.json('mcp login tracker --no-browser --timeout 1')).error.code).toBe('TIMED_OUT');
  const { child, result } = await waiting(box);
  child.kill('SIGINT');
  expect((await result).error.code).toBe('CANCELLED');
  expect(await secretsIn(box)).toEqual(keys);
  await box.ok('mcp call tracker read');
});

test('a second login revokes the first, and keeps one key', async () => {
  const { box, server } = await loggedIn();
  const first = await server.tokens();
  await box.ok('mcp login tracker');
  expect((await server.revoked()).sort()).toEqual(first.sort());
  expect(await secretsIn(box)).toHaveLength(1);
  await box.ok('mcp call tracker read');
});

test('a registered client takes its secret from the keyring, for the login, a refresh and the revoking', async () => {
  const { box, server } = await setting({
    withoutRegistration: true,
    clients: [registered(PORT, { client_secret: SECRET })],
  });
  await addServer(box, 'tracker', server.flags);
  expect((await box.json('mcp login tracker')).error.hint).toContain(
    'update tracker --client-id ID --callback-port PORT',
  );

  await box.ok(`mcp update tracker --client-id ours --callback-port ${PORT} --yes`);
  await box.ok('mcp approve tracker --yes');
  const [, advice] = /give it: agents-pack (.*)/.exec((await box.json('mcp login tracker')).error.hint);
  await box.ok(`${advice.replaceAll("'", '')} --yes`, { input: SECRET });
  await box.ok('mcp approve tracker --yes');
  await box.ok('mcp login tracker');
  await approveTools(box, 'tracker');
  await server.end('access_token');
  await box.ok('mcp call tracker read');
  expect(JSON.stringify(box.tree())).not.toContain(SECRET);
  expect((await box.ok('mcp remove tracker --yes')).notes).toContain('The tokens of tracker are revoked and deleted.');
  expect(await secretsIn(box)).toEqual([]);
});

test('login takes a client of its own, and says when its port is taken', async () => {
  const port = PORT + 1;
  const clients = [registered(port, { token_endpoint_auth_method: 'none' })];
  const { box, opened } = await consented({ withoutRegistration: true, clients });
  const taken = await box.json(
    `mcp login tracker --client-id ours --callback-port ${await listen(http.createServer())}`,
  );
  expect(taken.error.message).toMatch(/on port \d+: address already in use/);
  expect(opened()).toEqual([]);
  await box.ok(`mcp login tracker --client-id ours --callback-port ${port}`);
  await box.ok('mcp logout tracker');
  // The bare command is what agents are given.
  await box.ok('mcp login tracker');
  expect((await box.ok('mcp test tracker')).tools).toHaveLength(2);
});

test('one process with an old client secret logs nobody out', async () => {
  const port = PORT + 2;
  const metadata = { token_endpoint_auth_methods_supported: ['client_secret_basic'] };
  const { box, server } = await setting({ metadata, clients: [registered(port, { client_secret: SECRET })] });
  box.env.OURS = SECRET;
  await server.guard(box, ['--client-id', 'ours', '--callback-port', String(port), '--client-secret', '${OURS}']);
  await server.end('access_token');
  const { error } = await box.json('mcp call tracker read', { env: { OURS: 'an-old-one-77' } });
  expect(error).toMatchObject({
    message: expect.stringContaining('refused its client'),
    hint: expect.stringContaining('secret'),
  });
  expect((await box.ok('mcp get tracker')).server.login.state).toBe('logged-in');
  await box.ok('mcp call tracker read');
});

test('metadata and registrations are taken as vendors send them, and a revocation endpoint is found in any', async () => {
  const { box } = await loggedIn({
    isOpenIdOnly: true,
    metadata: { jwks_uri: null, subject_types_supported: null, service_documentation: '', scopes_supported: null },
    clientFields: { redirect_uris: null, client_secret: null, logo_uri: '' },
  });
  expect((await box.ok('mcp logout tracker')).notes.join()).toContain('revoked and deleted');
});

test('a token that the server refuses is revoked, and the earlier login stays', async () => {
  const { box, server } = await loggedIn();
  const earlier = await server.tokens();
  await server.set({ onlyToken: earlier[0] });
  expect((await box.json('mcp login tracker')).error.message).toContain('does not accept the token');
  expect((await server.revoked()).sort()).toEqual((await server.tokens()).slice(2).sort());
  expect((await box.ok('mcp get tracker')).server.login.state).toBe('logged-in');
  await box.ok('mcp call tracker read');
});

test('a server that is removed while the person is at the browser keeps no tokens', async () => {
  const { box, server } = await consented();
  const { address, result } = await waiting(box);
  await box.ok('mcp remove tracker --yes');
  await browse(address);
  expect((await result).error.code).toBe('CONCURRENT_OPERATION');
  expect(await server.revoked()).toHaveLength(2);
  expect([await secretsIn(box), box.tree('.agents-pack/machine/user/logins')]).toEqual([[], {}]);
});

test('a login that the server could not try leaves the one that works', async () => {
  const { box, server } = await loggedIn();
  const { address, result } = await waiting(box);
  server.mock.set({ page: { status: 503, type: 'text/html' } });
  await browse(address);
  expect((await result).error.message).toContain('The earlier login stays');
  server.mock.set({ page: null });
  await box.ok('mcp call tracker read');
  expect(await server.refreshes()).toEqual([]);
});

test('scopes may come back with commas', async () => {
  const { box, opened } = await consented({ tokenFields: { scope: 'read,write' } }, ['--oauth-scopes', 'read write']);
  for (const _ of [1, 2]) expect((await box.ok('mcp login tracker')).server.notGranted).toBeUndefined();
  expect(new URL(opened()[1]).searchParams.get('scope')).toBe('read write offline_access');
});

test('a scope that was asked for and not granted is named', async () => {
  const { box } = await consented({ tokenFields: { scope: 'read' } }, ['--oauth-scopes', 'read write']);
  expect((await box.run('mcp login tracker')).stdout).toContain('not granted: write');
});

test.each([
  [{ metadata: { authorization_endpoint: 'file:///etc/passwd' } }, /not an HTTPS address/],
  [{ metadata: { authorization_endpoint: 'http://example.com/auth' } }, /not an HTTPS address/],
  [{ metadata: { token_endpoint: 'http://example.com/token' } }, /not an HTTPS address/],
  [{ metadata: { issuer: 'https://example.com' } }, /names another issuer/],
  [{ metadata: { code_challenge_methods_supported: ['plain'] } }, /S256/],
  [{ resourceMetadata: { resource: 'https://example.com/mcp' } }, /another resource/],
])('with %j no browser opens', async (settings, message) => {
  const { box, opened } = await consented(settings);
  expect((await box.json('mcp login tracker')).error).toMatchObject({
    code: 'LOGIN_FAILED',
    message: expect.stringMatching(message),
  });
  expect(opened()).toEqual([]);
  expect(await secretsIn(box)).toEqual([]);
});

test('chosen scopes take the place of those that the server suggests', async () => {
  const { box } = await consented({}, ['--oauth-scopes', 'write']);
  expect((await box.ok('mcp login tracker')).server.login.scopes).toEqual(['write']);
});
