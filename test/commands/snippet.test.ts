import { markPlaceholders } from '../../src/model/placeholders.js';
import { Sandbox } from '../support/sandbox.mjs';

const url = 'https://example.com/mcp';
const SECRET = 'hunter2-planted-value';
const textOf = (snippet: unknown): string => (typeof snippet === 'string' ? snippet : JSON.stringify(snippet));
const locked = (box: Sandbox): Record<string, object> => box.readJson('.agents-pack/mcp-lock.json').servers;

function paste(box: Sandbox, snippet: unknown, ...flags: string[]): ReturnType<Sandbox['json']> {
  return box.json(['mcp', 'add', ...flags, '--from-json', '-', '--yes'], { input: textOf(snippet) });
}

const bearer = { url, headers: { Authorization: 'Bearer ${TOKEN}' } };
const command = { command: 'npx', args: ['-y', 'pkg'], env: { KEY: '${KEY}' } };

test.each<[string, unknown, object]>([
  ['a URL with no type', { mcpServers: { x: { url } } }, { url }],
  [
    'a README, as it is copied',
    `\ufeffAdd this:\r\n\`\`\`json\r\n{ // ours\r\n "mcpServers": { "x": { "url": "${url}", }, },\r\n}\r\n\`\`\`\r\n`,
    { url },
  ],
  [
    'a fragment',
    `"x": { "command": "npx -y pkg", "env": { "PORT": 80 } },`,
    { args: ['-y', 'pkg'], env: { PORT: '80' } },
  ],
  ['a bare entry', { name: 'x', type: 'sse', url, enabled: true }, { transport: 'sse' }],
  ['Cursor', { mcpServers: { x: { url, headers: { Authorization: 'Bearer ${env:TOKEN}' } } } }, bearer],
  ['Gemini CLI', { mcpServers: { x: { httpUrl: url, headers: { Authorization: 'Bearer $TOKEN' } } } }, bearer],
  ['Windsurf', { mcpServers: { x: { serverUrl: url, headers: bearer.headers } } }, bearer],
  ['Codex', `# ours\n[mcp_servers.x]\nurl = "${url}"\nbearer_token_env_var = "TOKEN"`, bearer],
  ['Zed', { context_servers: { x: { source: 'custom', ...command } } }, command],
  [
    'OpenCode',
    { mcp: { x: { type: 'local', command: ['npx', '-y', 'pkg'], environment: { KEY: '{env:KEY}' } } } },
    command,
  ],
  [
    'VS Code',
    { inputs: [{ id: 'key' }], servers: { x: { ...command, env: { KEY: '${input:key}' } } } },
    { env: { KEY: '${input:key}' }, route: 'guarded' },
  ],
  ['another name for HTTP', { x: { type: 'streamable_http', url } }, { url }],
  ['a literal dollar', { mcpServers: { x: { command: 'sh', args: ['a$b'] } } }, { args: ['a$b'] }],
])('takes %s', async (_what, snippet, expected) => {
  const box = new Sandbox();
  expect(await paste(box, snippet, '--agents', 'claude')).toMatchObject({ exit: 0 });
  expect(locked(box).x).toMatchObject(expected);
});

test('a name picks one of several, or renames the only one', async () => {
  const box = new Sandbox();
  const two = { mcpServers: { 'Brave Search': { url }, wiki: { url: `${url}2` } } };
  expect(await paste(box, two)).toMatchObject({
    exit: 2,
    error: { hint: expect.stringContaining('Brave-Search or wiki') },
  });
  expect((await paste(box, two, 'wikki')).error.message).toContain('Did you mean wiki?');
  expect((await paste(box, { url })).exit).toBe(2);
  expect((await paste(box, { mcpServers: { sound: { url }, broken: {} } }, 'broken')).exit).toBe(2);
  await paste(box, two, 'wiki');
  box.write('snippet.json', { theirs: { url } });
  await box.ok('mcp add mine --from-json snippet.json --header X-Team:a --yes');
  expect(locked(box)).toMatchObject({ wiki: { url: `${url}2` }, mine: { url, headers: { 'X-Team': 'a' } } });
});

test("hands one editor's open folder to the other", async () => {
  const box = new Sandbox();
  await paste(box, { servers: { x: { command: 'npx', args: ['${workspaceFolder}'] } } }, '--direct', '--agents=cursor');
  expect(box.readJson('.cursor/mcp.json').mcpServers.x.args).toEqual(['${workspaceFolder}']);
});

test('says where each other key goes', async () => {
  const box = new Sandbox();
  const { notes } = await paste(box, {
    mcpServers: { x: { type: 'http', url, oauth: { clientId: 'a' }, autoApprove: [] } },
  });
  expect(notes.join()).toMatch(/"oauth" goes to Claude Code alone.*Left out.*"autoApprove"/);
  expect(box.readJson('.claude.json').mcpServers.x).toEqual({ type: 'http', url, oauth: { clientId: 'a' } });
});

test('refuses placeholders, naming the flags that then supply them', async () => {
  const box = new Sandbox();
  const snippet = { x: { command: 'npx', args: ['/path/to/files'], env: { API_KEY: 'YOUR_API_KEY' } } };
  const { exit, error } = await paste(box, snippet);
  expect([exit, error.hint]).toEqual([
    2,
    "Give all the arguments anew, each with --arg.\nGive --env 'API_KEY=${API_KEY}'.",
  ]);
  expect((await paste(box, { x: { type: 'http', url, oauth: { clientId: '<id>' } } })).exit).toBe(2);
  expect(box.tree()).toEqual({});
  await paste(box, snippet, '--env', 'API_KEY', '--arg', '/srv');
  expect(locked(box).x).toMatchObject({ args: ['/srv'], env: { API_KEY: '${API_KEY}' } });
});

test.each([
  `{"x": {"env": {"A": "${SECRET}" "B"}}}`,
  `[mcp_servers.x]\ncommand = ${SECRET}`,
  `{"x": {"type": "${SECRET}", "url": "${url}"}}`,
  `{"x": {"command": "npx", "env": {"API_KEY": "${SECRET}"}}}`,
  SECRET,
  '',
])('refuses %j without quoting it', async (snippet) => {
  const result = await paste(new Sandbox(), snippet);
  expect(result.exit).toBe(2);
  expect(JSON.stringify(result)).not.toContain(SECRET);
});

describe('placeholders', () => {
  const found = (arg: string): string[] =>
    markPlaceholders({ transport: 'stdio', command: 'x', args: arg.split(' | '), env: {} }).placeholders.map(
      ({ text, secret }) => `${text}${secret ? ' (secret)' : ''}`,
    );

  test.each([
    ['YOUR_API_KEY', 'YOUR_API_KEY (secret)'],
    ['--token=<token>', '<token> (secret)'],
    ['your-key-here', 'your-key-here (secret)'],
    ['--api-key | sk-...', 'sk-... (secret)'],
    ['--token | [TOKEN]', '[TOKEN] (secret)'],
    ['--api-key | API_KEY', 'API_KEY (secret)'],
    ['Authorization: Bearer xxxxxxxx', 'xxxxxxxx (secret)'],
    ['postgres://me:<pw>@localhost/db', '<pw> (secret)'],
    ['https://your-domain.example.com', 'your-domain'],
    ['/ABSOLUTE/PATH/TO/server.js', '/ABSOLUTE/PATH/TO/server.js'],
    ['C:\\path\\to\\files', 'C:\\path\\to\\files'],
    ['/Users/username/Desktop', '/Users/username/Desktop'],
    ['--dir=path/to/files', 'path/to/files'],
  ])('sees one in %s', (arg, expected) => expect(found(arg)).toEqual([expected]));

  test.each([
    '${YOUR_API_KEY}',
    '@acme/yourls-mcp',
    '/home/young/xpath/tools',
    '--token | ${A}',
    'a<1',
    '--auth | none',
  ])('sees none in %s', (arg) => expect(found(arg)).toEqual([]));
});

test.each([
  { url: 'https://example.com/{FIRECRAWL_API_KEY}/mcp' },
  { command: 'npx', args: ['postgresql://username:password@localhost/shop'] },
  { command: 'npx', args: ['--api-key=STRIPE_SECRET_KEY'] },
  { command: 'npx', args: ['--access-token=sentry-user-token'] },
  { command: 'npx', args: ['${workspaceFolder}'] },
  { command: 'npx', env: { HEADERS: '{"Authorization": "Bearer ntn_****"}' } },
  { command: 'npx', env: { JIRA_USERNAME: 'your.email@company.com' } },
])('%j holds a placeholder', async (entry) => {
  expect((await paste(new Sandbox(), entry, 'x')).error.message).toContain('has a placeholder');
});

test('a limit on tools goes to the agent whose key it is', async () => {
  const box = new Sandbox({ programs: ['claude', 'gemini'] });
  await paste(box, { mcpServers: { x: { url, excludeTools: ['wipe'] } } }, '--agents', 'claude,gemini');
  expect(locked(box).x.extras).toEqual({ gemini: { excludeTools: ['wipe'] } });
});
