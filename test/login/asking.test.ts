// A server that asks for a login, on a machine with no keyring.
import { checkAddress } from '../../src/login/contact.js';
import { scopesIn } from '../../src/model/login.js';
import { installBrowser } from '../support/browser.mjs';
import { CLAUDE, refused } from '../support/homes.js';
import { addServer, Mock } from '../support/mcp-servers.mjs';
import { OAuthServer } from '../support/oauth.mjs';
import { Sandbox } from '../support/sandbox.mjs';

test('with no keyring, login says so before it registers or opens a browser', async () => {
  const box = new Sandbox();
  const opened = installBrowser(box);
  const server = await OAuthServer.start(box);
  await addServer(box, 'tracker', server.flags);
  const { error } = await box.json('mcp login tracker');
  expect(error).toMatchObject({
    code: 'KEYRING_UNAVAILABLE',
    hint: expect.stringContaining('update tracker --direct'),
  });
  expect([opened(), await server.events()]).toEqual([[], []]);
});

test('for a direct server, test names both ways on; and for one that is not ours, the import', async () => {
  const box = new Sandbox();
  const { url } = await OAuthServer.start(box);
  box.write(CLAUDE, { mcpServers: { theirs: { type: 'http', url } } });
  await box.ok(`mcp add tracker ${url} --yes`);
  const { error } = await box.json('mcp test tracker');
  expect(error.hint).toMatch(/agents-pack mcp update tracker --guard\n.*agents-pack mcp login tracker\n/);
  expect((await box.ok('mcp get tracker')).server.state).toBe('available');
  await refused(box, 'mcp login tracker --client-id ours', 'USAGE');
  expect((await box.ok('mcp logout tracker')).notes.join()).toContain('log out in each agent');

  await box.ok('mcp approve theirs --origin discovered --from claude --yes');
  expect((await box.json('mcp test theirs')).error.hint).toContain('agents-pack mcp import theirs --guard');
});

test('a server that asks for nothing needs no login, and one that takes only a token is told apart', async () => {
  const box = new Sandbox();
  const mock = await Mock.start(box, { transport: 'http', token: 'plum-kettle-41' });
  await addServer(box, 'mock', mock.flags);
  for (const verb of ['test', 'login']) {
    expect((await box.json(`mcp ${verb} mock`)).error.hint).toContain("--header 'Authorization: Bearer ${TOKEN}'");
  }
  mock.set({ token: '' });
  expect((await box.run('mcp login mock')).stdout).toContain('mock: asks for no login');
  expect((await box.ok('mcp get mock')).server.login).toBeUndefined();
});

test("a guard's entry in Codex can reach the keyring before any login, so that one needs no restart", async () => {
  const box = new Sandbox();
  await box.ok('mcp add docs https://example.com/mcp --yes');
  await box.ok('mcp update docs --guard --yes');
  expect(box.read('.codex/config.toml')).toContain('DBUS_SESSION_BUS_ADDRESS');
});

test.each([
  ['https://mcp.example', 'https://login.example/auth', true],
  ['http://localhost:1', 'http://127.0.0.1:2/auth', true],
  ['https://mcp.example', 'http://login.example/auth', false],
  ['https://mcp.example', 'http://localhost:631/admin', false],
  ['http://localhost:1', 'vscode://localhost/run', false],
  ['http://localhost:1', 'javascript:alert(1)', false],
])('a server at %s may send its login to %s: %s', (url, address, isAllowed) => {
  const check = () => checkAddress({ name: 'it', scope: 'user', url, values: [] }, address);
  if (isAllowed) expect(check).not.toThrow();
  else expect(check).toThrow('for its login');
});

test('only what may be a scope is kept of one', () => {
  expect(scopesIn('read  a:b/c read', ['x\ny', '\x1b[2J', 'é', 'a"b', 'z'.repeat(300)])).toEqual(['read', 'a:b/c']);
});
