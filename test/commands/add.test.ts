import fs from 'node:fs';
import {
  ADD_DOCS,
  ALL_CLEAN,
  CLAUDE,
  CODEX,
  CURSOR,
  DOCS_URL,
  entries,
  LOCK,
  refused,
  states,
} from '../support/homes.js';
import { Sandbox } from '../support/sandbox.mjs';

test('writes each dialect and the plain form of the lock, and says what remains', async () => {
  const box = new Sandbox();
  const result = await box.ok(ADD_DOCS);
  expect(result).toMatchObject({ schemaVersion: 1, ok: true, dryRun: false, changed: true, state: 'available' });
  expect(result.actions).toMatchObject(
    [CLAUDE, CODEX, CURSOR].map((file) => ({ server: 'docs', action: 'add', path: box.path(file) })),
  );
  expect(result.next.map(({ argv }) => argv.join(' '))).toEqual(
    ['claude', 'codex', 'cursor-agent'].map((program) => `${program} mcp login docs`),
  );
  expect(result.restart).toContain('claude');
  expect(entries(box, CLAUDE)).toEqual({ docs: { type: 'http', url: DOCS_URL } });
  expect(entries(box, CODEX)).toEqual({ docs: { url: DOCS_URL } });
  expect(entries(box, CURSOR)).toEqual({ docs: { url: DOCS_URL } });
  expect(box.readJson(LOCK)).toEqual({
    schemaVersion: 1,
    servers: { docs: { url: DOCS_URL, targets: ['claude', 'codex', 'cursor'], addedAt: expect.stringMatching(/Z$/) } },
  });
  expect(fs.statSync(box.path('.agents-pack')).mode & 0o777).toBe(0o700);
  expect(Object.values(box.tree()).filter((file) => !file.startsWith('600 '))).toEqual([]);
});

test('without --yes or a terminal it prints the plan and exits 2', async () => {
  const box = new Sandbox();
  const text = await box.run(`mcp add docs ${DOCS_URL}`);
  expect(text).toMatchObject({ code: 2, stdout: expect.stringContaining(`+ url = "${DOCS_URL}"`) });
  const json = await box.json(`mcp add docs ${DOCS_URL}`);
  expect(json).toMatchObject({ exit: 2, error: { code: 'CONFIRMATION_REQUIRED' }, actions: { length: 3 } });
  expect(fs.readdirSync(box.home)).toEqual([]);
});

test('a repeat changes nothing, more agents extend it, and another definition points to update', async () => {
  const box = new Sandbox();
  await box.ok(`${ADD_DOCS} --agents claude`);
  const before = box.tree();
  expect(await box.ok(`mcp add docs ${DOCS_URL}`)).toMatchObject({ changed: false, actions: [] });
  expect(box.tree()).toEqual(before);
  await box.ok(`${ADD_DOCS} --agents cursor`);
  expect(await states(box, 'docs')).toEqual({ claude: 'clean', codex: 'absent', cursor: 'clean' });
  const { hint } = await refused(box, 'mcp add docs https://example.com/other --yes', 'OWNERSHIP_CONFLICT');
  expect(hint).toContain('agents-pack mcp update docs');
});

test('an agent that is not installed stops it, and is never started to find out', async () => {
  const box = new Sandbox({ programs: ['codex'] });
  box.program('claude', `require('fs').writeFileSync(${JSON.stringify(box.path('started'))}, '')`);
  expect((await refused(box, ADD_DOCS, 'UNAVAILABLE')).hint).toContain('--agents claude,codex');
  await box.ok(`mcp add some ${DOCS_URL} --agents detected --yes`);
  expect(entries(box, LOCK).some.targets).toEqual(['claude', 'codex']);
  await box.ok(`mcp add one ${DOCS_URL} --yes`, { env: { AGENTS_PACK_AGENTS: 'codex' } });
  expect(entries(box, LOCK).one.targets).toEqual(['codex']);
  await box.ok(`${ADD_DOCS} --allow-unavailable`);
  const { servers } = await box.ok('mcp status docs');
  expect(servers[0].providers.cursor).toMatchObject({ state: 'unavailable', config: 'clean' });
  expect(box.exists('started')).toBe(false);
});

test('honours moved folders and the legacy location of Claude Code', async () => {
  const box = new Sandbox();
  const env = { CLAUDE_CONFIG_DIR: box.path('c'), CODEX_HOME: box.path('x'), AGENTS_PACK_HOME: box.path('s') };
  await box.ok(ADD_DOCS, { env });
  for (const file of ['c/.claude.json', 'x/config.toml', 's/mcp-lock.json'])
    expect(entries(box, file)).toHaveProperty('docs');
  box.write('.claude/.config.json', {});
  await box.ok(`mcp add old ${DOCS_URL} --agents claude --yes`);
  expect(entries(box, '.claude/.config.json')).toHaveProperty('old');
  expect(box.exists(CLAUDE)).toBe(false);
});

test("reports every target's problem at once", async () => {
  const box = new Sandbox();
  box.write(CLAUDE, '{');
  box.write(CODEX, '[mcp_servers.docs]\ncommand = "x"\n');
  box.write(CURSOR, {}, 0o444);
  const { problems } = await box.json(ADD_DOCS);
  expect(problems.map(({ code }) => code)).toEqual(['MALFORMED_STATE', 'OWNERSHIP_CONFLICT', 'READ_ONLY']);
});

test.each([
  ['bad.name https://example.com', 'USAGE'],
  [`${'a'.repeat(65)} https://example.com`, 'USAGE'],
  ['docs http://example.com/mcp', 'USAGE'],
  ['docs ftp://example.com', 'USAGE'],
  ['docs https://me:pw@example.com', 'USAGE'],
  ['docs https://example.com?api_key=abc123', 'USAGE'],
  ['docs https://example.com --env A=1', 'USAGE'],
  ['docs https://example.com -t ws', 'USAGE'],
  ['docs https://example.com --agents claud', 'USAGE'],
  ['docs https://example.com --header X-A:${env:A}', 'USAGE'],
  ['docs https://example.com --header X-A:${input:a} --direct', 'USAGE'],
  ['docs --command x --url https://example.com', 'USAGE'],
  ['docs docker run -e A image', 'USAGE'],
  ['docs', 'USAGE'],
  ['docs localhost:3000/mcp', 'USAGE'],
  ['docs {"url":1}', 'USAGE'],
  ['docs https://example.com -H Authorization:Bearer', 'USAGE'],
  ['workspace https://example.com', 'UNSUPPORTED'],
  ['docs https://example.com/sse -t sse', 'UNSUPPORTED'],
  ['docs wss://example.com', 'UNSUPPORTED'],
  ['docs https://example.com --header X-Key:${NPM_TOKEN}', 'UNSUPPORTED'],
  ['docs --direct --env A=${B} --command x', 'UNSUPPORTED'],
])('refuses add %s', async (args, code) => {
  expect((await refused(new Sandbox(), `mcp add ${args} --yes`, code)).hint).not.toBe('');
});

test.each([
  'http://127.0.0.1:9/mcp',
  'http://[::1]/mcp',
  'http://localhost/',
  'http://intranet/mcp --allow-insecure',
  'https://example.com?key=3 --plain key',
])('accepts %s', async (args) => {
  const box = new Sandbox();
  await box.ok(`mcp add constructor ${args} --yes`);
  expect(await states(box, 'constructor')).toEqual(ALL_CLEAN);
});

test.each([
  [['--command', 'npx', '--arg=-y', '--arg', 'pkg'], { command: 'npx', args: ['-y', 'pkg'] }],
  [['--command', 'docker', '--arg=-e', '--arg', 'TOKEN', '--arg=--json'], { args: ['-e', 'TOKEN', '--json'] }],
  [['npx', '-y', 'pkg@1.0.0'], { command: 'npx', args: ['-y', 'pkg@1.0.0'] }],
  [['--', 'docker', '-e', 'A', '-e', 'B', '--help'], { command: 'docker', args: ['-e', 'A', '-e', 'B', '--help'] }],
  [
    [String.raw`"C:\My Tools\a.exe" C:\data 'a "b"' "" $(x);y`],
    { command: String.raw`C:\My Tools\a.exe`, args: [String.raw`C:\data`, 'a "b"', '', '$(x);y'] },
  ],
  [
    ['-t', 'stdio', '-e', 'A=1', 'B=x=y', '-e', 'API_KEY', '--', 'x'],
    { env: { A: '1', B: 'x=y', API_KEY: '${API_KEY}' } },
  ],
])('saves the command %j off and guarded, touching no provider', async (words, saved) => {
  const box = new Sandbox();
  expect(await box.ok(['mcp', 'add', 'tool', ...words])).toMatchObject({ state: 'off', actions: [] });
  expect(entries(box, LOCK).tool).toMatchObject({ ...saved, route: 'guarded', enabled: false });
  expect(fs.readdirSync(box.home)).toEqual(['.agents-pack']);
});

test("spells references in each provider's dialect, unexpanded, and says which are unset", async () => {
  const box = new Sandbox();
  const headers = ['--header', 'Authorization: Bearer ${TOKEN}', '-H', 'X-Key: ${KEY}'];
  const result = await box.ok(['mcp', 'add', '--transport', 'http', 'api', DOCS_URL, ...headers, '--yes'], {
    env: { TOKEN: 'the-value' },
  });
  expect(entries(box, CLAUDE).api.headers).toEqual({ Authorization: 'Bearer ${TOKEN}', 'X-Key': '${KEY}' });
  expect(entries(box, CURSOR).api.headers).toEqual({ Authorization: 'Bearer ${env:TOKEN}', 'X-Key': '${env:KEY}' });
  expect(entries(box, CODEX).api).toEqual({
    url: DOCS_URL,
    bearer_token_env_var: 'TOKEN',
    env_http_headers: { 'X-Key': 'KEY' },
  });
  expect(result.notes).toEqual([expect.stringMatching(/^KEY is not set/)]);
  expect(JSON.stringify([result, box.tree()])).not.toContain('the-value');
});

test("passes on an argument's reference to the server's own variable as written", async () => {
  const box = new Sandbox();
  await box.ok('mcp add bridge --direct --yes -e AUTH -- mcp-remote --header Authorization:${AUTH}');
  for (const file of [CLAUDE, CODEX, CURSOR])
    expect(entries(box, file).bridge.args).toEqual(['--header', 'Authorization:${AUTH}']);
});

describe('--verify', () => {
  test("asks about that one name after releasing Claude Code's lock, and passes on no output", async () => {
    const box = new Sandbox();
    const source = `const fs = require('fs'); console.log('leak'); console.error('leak');
      fs.writeFileSync('asked', JSON.stringify([process.argv.slice(2), fs.existsSync('.claude.json.lock')]));`;
    box.program('claude', source);
    const { code, stdout, stderr } = await box.run(`${ADD_DOCS} --verify`);
    expect(code).toBe(0);
    expect(stdout).toMatch(/claude: accepted\ncodex: accepted\ncursor: not checked/);
    expect(stdout + stderr).not.toContain('leak');
    expect(box.readJson('asked')).toEqual([['mcp', 'get', 'docs'], false]);
  });

  test.each([
    ['fails', 'process.exit(1)', /exited with code 1/],
    ['hangs', 'setInterval(() => {}, 1000)', /no answer in 5 s/],
  ])('rolls back when a provider %s', async (_, source, message) => {
    const box = new Sandbox();
    box.write(CODEX, '# mine\n');
    box.program('codex', source);
    expect((await refused(box, `${ADD_DOCS} --verify --timeout 5`, 'EXECUTION_FAILED')).message).toMatch(message);
  });
});
