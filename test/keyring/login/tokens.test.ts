// Where tokens go, and where they never do.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { keyringPid, secretsIn } from '../../support/keyring.mjs';
import { openGuard, textOf } from '../../support/mcp-client.mjs';
import { addServer, approveTools, Mock } from '../../support/mcp-servers.mjs';
import { consented, failureOf, loggedIn, rowOf } from './support.js';

const LOGINS = '.agents-pack/machine/user/logins';
const loginFile = (box) => `${LOGINS}/${Object.keys(box.tree(LOGINS))[0]}`;
const sent = async (server) => (await server.events()).filter(({ bearer }) => bearer);

test('a canary token appears in no output and no file, though the servers repeat it', async () => {
  const { box, server } = await consented({ isReal: true });
  box.env.DEBUG = '*';
  const outputs: string[] = [];
  const run = async (line: string) => {
    for (const flag of ['', ' --json']) outputs.push(JSON.stringify(await box.run(`mcp ${line}${flag}`)));
  };
  await run('login tracker');
  await approveTools(box, 'tracker');
  const agent = await openGuard(box, 'tracker');
  const echo = async () => textOf(await agent.call('echo', { message: '$BEARER' }));
  expect(await echo()).toBe('Echo: [redacted]');
  await server.end('access_token');
  expect(await echo()).toBe('Echo: [redacted]');
  await run('call tracker echo --args {"message":"$BEARER"}');
  await run('call tracker get-sum --args {"a":"$BEARER"}');

  const current = (await server.tokens()).slice(-2).join(' ');
  await server.end('access_token');
  for (const tokenAnswer of [
    { status: 502, body: `Bad gateway for ${current}` },
    { status: 200, body: { access_token: { unreadable: current } } },
    { status: 400, body: { error: 'invalid_grant', error_description: `Unknown: ${current}` } },
  ]) {
    await server.set({ tokenAnswer });
    outputs.push(await echo());
    await run('test tracker');
  }
  expect(outputs.join()).toContain('Unknown: [redacted] [redacted]');
  for (const line of ['status', 'list', 'get tracker', 'doctor', 'logs tracker', 'history', 'remove tracker --dry-run'])
    await run(line);
  await agent.close();
  const files = JSON.stringify(box.tree(box.root));
  await run('logout tracker');

  const tokens = await server.tokens();
  expect(tokens.length).toBeGreaterThanOrEqual(6);
  const everything = [files, agent.stderr, ...outputs].join();
  expect(tokens.filter((token) => everything.includes(token))).toEqual([]);
});

test("a long token is kept, and the keyring holds only a key that fits Windows' limit", async () => {
  const { box, server } = await loggedIn({ records: true });
  const long = 'Ab3'.repeat(3000);
  await server.end('access_token');
  await server.set({ tokenAnswer: { status: 200, body: { access_token: long, token_type: 'Bearer' } } });
  await box.json('mcp call tracker read');
  await server.set({ isOpen: true });
  await box.ok('mcp call tracker read');
  expect((await sent(server)).at(-1).bearer).toBe(long);
  expect((await secretsIn(box)).map(({ length }) => length)).toEqual([44]);
  expect(box.tree()[loginFile(box)]).toMatch(/^600 /);
});

test('a login belongs to one name, scope and address', async () => {
  const { box, server } = await loggedIn({ records: true });
  const before = (await sent(server)).length;
  const isRefused = async (line: string) => expect((await box.json(line)).error.code).toBe('AUTH_REQUIRED');
  await addServer(box, 'twin', server.flags);
  await isRefused('mcp test twin');
  box.project();
  await box.ok(['mcp', 'add', 'tracker', '--scope', 'local', '--yes', ...server.flags]);
  await box.ok('mcp approve tracker --scope local --yes');
  await isRefused('mcp test tracker --scope local');
  const { notes } = await box.ok(`mcp update tracker --scope user --url ${server.url}/other --yes`);
  expect(notes.join()).toMatch(/no longer used.*mcp logout tracker/);
  await box.ok('mcp approve tracker --scope user --yes');
  await isRefused('mcp test tracker --scope user');
  expect(await sent(server)).toHaveLength(before);

  await box.ok(`mcp update tracker --scope user --url ${server.url}?readonly=1 --yes`);
  await box.ok('mcp approve tracker --scope user --yes');
  await box.ok('mcp test tracker --scope user');
});

test('a URL from a variable takes no token to another server', async () => {
  const { box, server } = await consented();
  box.env.MCP_URL = server.url;
  await box.ok('mcp update tracker --url ${MCP_URL} --yes');
  await box.ok('mcp approve tracker --yes');
  await box.ok('mcp login tracker');
  const other = await Mock.start(box, { transport: 'http' }, 'other');
  const { error } = await box.json('mcp test tracker', { env: { MCP_URL: other.url } });
  expect(error.message).toContain('is for another address');
  expect(other.log.filter(({ http }) => http)).toEqual([]);
  expect((await box.ok('mcp get tracker')).server.login.state).toBe('logged-in');
});

test('no token follows a redirect, to another origin or out of its resource', async () => {
  const { box, server } = await loggedIn({ records: true });
  const other = await Mock.start(box, { transport: 'http' }, 'other');
  for (const redirect of [other.url, '/another-team/mcp']) {
    await server.set({ redirect });
    expect((await box.json('mcp call tracker read')).error.message).toContain('Nothing was sent there');
  }
  expect((await sent(server)).filter(({ path }) => path !== '/mcp')).toEqual([]);
  await server.set({ redirect: '/mcp/' });
  await box.ok('mcp call tracker read');

  await server.end('access_token');
  await server.set({ tokenAnswer: { status: 307, headersToSet: { location: other.url } } });
  expect((await box.json('mcp call tracker read')).error.code).toBe('UNREACHABLE');
  expect(other.log.filter(({ http }) => http)).toEqual([]);
});

test.each(['logout tracker', 'remove tracker --yes'])(
  '%s revokes and deletes, and stops a running guard',
  async (line) => {
    const { box, server } = await loggedIn();
    const agent = await openGuard(box, 'tracker');
    expect(await failureOf(agent)).toBeUndefined();
    const before = box.tree(LOGINS);
    expect((await box.ok(`mcp ${line} --dry-run`)).records).toContainEqual(expect.objectContaining({ kind: 'login' }));
    expect(box.tree(LOGINS)).toEqual(before);

    expect((await box.ok(`mcp ${line}`)).notes).toContain('The tokens of tracker are revoked and deleted.');
    expect((await server.revoked()).sort()).toEqual((await server.tokens()).sort());
    expect(await secretsIn(box)).toEqual([]);
    expect(JSON.stringify(box.tree())).not.toContain('sealed');
    expect(await failureOf(agent)).toMatch(line.startsWith('logout') ? /agents-pack mcp login tracker/ : /tracker/);
    expect((await box.ok(`mcp ${line}`)).changed).toBe(false);
  },
);

test.each([
  ['has no way to revoke', { withoutRevocation: true }, false],
  ['did not revoke', {}, true],
])('logout deletes the tokens, and says so, when the authorization server %s', async (words, settings, isDown) => {
  const { box, server } = await loggedIn(settings);
  if (isDown) await server.setDown(true);
  expect((await box.ok('mcp logout tracker')).notes.join()).toContain(words);
  expect(await secretsIn(box)).toEqual([]);
  expect(await rowOf(box)).toMatchObject({ state: 'needs-attention', login: { state: 'needed' } });
});

test('a keyring that is out of reach is no logout, and a damaged file asks for a login', async () => {
  const { box } = await loggedIn();
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${box.root}/no-bus` };
  expect((await box.json('mcp call tracker read', { env })).error.code).toBe('KEYRING_UNAVAILABLE');
  expect((await box.json('mcp logout tracker', { env })).error.hint).toContain('logout tracker --yes');
  await box.ok('mcp call tracker read');

  const file = loginFile(box);
  const whole = box.read(file);
  for (const damaged of [whole.replace(/"sealed":"..../, '"sealed":"AAAA'), whole.slice(0, 50)]) {
    fs.writeFileSync(box.path(file), damaged);
    expect((await box.json('mcp call tracker read')).error.hint).toContain('mcp login tracker');
    expect((await rowOf(box)).state).toBe('needs-attention');
  }
  await box.ok('mcp login tracker');
  await box.ok('mcp call tracker read');
});

test('a keyring that crashes under a request, and comes back, fails no call', async () => {
  const { box } = await loggedIn();
  const pid = keyringPid(box);
  process.kill(pid, 'SIGSTOP');
  const called = box.json('mcp call tracker read');
  await sleep(2000);
  process.kill(pid, 'SIGKILL');
  expect((await called).error).toBeUndefined();
  expect(keyringPid(box)).not.toBe(pid);
});
