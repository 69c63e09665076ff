// Through the built CLI: nothing new runs unseen, what is not mentioned stays, and taking away needs confirmation.
import { ADD_DOCS, CLAUDE, CODEX, CURSOR, DOCS_URL, entries, LOCK, refused, rewrite, rowOf } from '../support/homes.js';
import { approveTools, Mock } from '../support/mcp-servers.mjs';
import { Sandbox } from '../support/sandbox.mjs';

const snippet = (entry, key = 'mcpServers') => ['--from-json', JSON.stringify({ [key]: { x: entry } })];
const HELPER = snippet({ type: 'http', url: DOCS_URL, headersHelper: 'touch RAN' });

/** A mock behind the guard in two agents, with its read-only tool approved. */
async function guardedReadOnly() {
  const box = new Sandbox();
  const mock = await Mock.start(box);
  await box.ok(['mcp', 'add', 'tool', '--agents', 'claude,codex', ...mock.flags]);
  await box.ok('mcp approve tool --yes');
  const { candidate } = await approveTools(box, 'tool', ['--read-only']);
  const { command, args } = entries(box, LOCK).tool;
  return { box, candidate, raw: { command, args } };
}

describe('a setting that holds a command', () => {
  test.each([
    ["Claude Code's", HELPER],
    ["Claude Code's, in a project", [...HELPER, '--scope', 'project']],
    ["Claude Code's, given for Copilot CLI's shared file", [...HELPER, '-s', 'project', '-a', 'copilot']],
    ["Codex's", [...snippet({ url: DOCS_URL, http_headers_helper: 'touch RAN' }, 'mcp_servers'), '-a', 'codex']],
    ["VS Code's", ['x', DOCS_URL, '-H', 'X-Id: ${vscode:command:RAN}', '-a', 'vscode']],
    [
      "VS Code's, in a setting of its own",
      [...snippet({ type: 'http', url: DOCS_URL, oauth: { clientId: '${command:RAN}' } }, 'servers'), '-a', 'vscode'],
    ],
  ])('is saved off until consent: %s', async (_, words) => {
    const box = new Sandbox({ programs: ['claude', 'codex', 'cursor-agent', 'copilot', 'code'] });
    box.project();
    expect(await box.ok(['mcp', 'add', ...words, '--yes'])).toMatchObject({ state: 'off', actions: [] });
    for (const line of ['sync', 'update x --timeout 5'])
      expect((await box.ok(`mcp ${line} --yes`)).actions).toEqual([]);
    await refused(box, 'mcp enable x --yes', 'CONSENT_REQUIRED');
    expect((await box.run('mcp approve x --yes')).stdout).toContain('RAN');
    expect(await box.ok('mcp enable x --yes')).toMatchObject({ state: 'available' });
  });

  test('is written with --direct, and keeps that consent while it is off', async () => {
    const box = new Sandbox();
    await refused(box, ['mcp', 'add', ...HELPER, '--direct'], 'CONFIRMATION_REQUIRED');
    await box.ok(['mcp', 'add', ...HELPER, '--direct', '--yes']);
    for (const line of ['disable', 'enable']) await box.ok(`mcp ${line} x --yes`);
    expect(entries(box, CLAUDE).x.headersHelper).toBe('touch RAN');
  });

  test('is not hidden from the person who consents', async () => {
    const box = new Sandbox();
    box.project();
    const x = { type: 'http', url: DOCS_URL, headersHelper: 'TOKEN=abc$(id>RAN) get' };
    box.write('shop/.mcp.json', { mcpServers: { x } });
    await refused(box, 'mcp approve x --origin discovered --yes', 'LITERAL_SECRET');
  });
});

describe("consent to a project's command with a hidden value", () => {
  function project(args, plain = undefined) {
    const box = new Sandbox();
    box.project();
    const p = { command: 'npx', args, plain, targets: ['claude'], addedAt: 'then' };
    box.write(`shop/${LOCK}`, { schemaVersion: 1, servers: { p } });
    return box;
  }

  test('is given where the value is only a password', async () => {
    const box = project(['-y', 'mysql-mcp', '-u', 'root', '-p', 'P@$$w0rd1']);
    expect(JSON.stringify(await box.ok('mcp approve p --yes'))).not.toContain('w0rd1');
  });

  test('is refused where it could be the package, until the lock calls it plain', async () => {
    const args = ['-y', 'qz7xj3vk9wpf2htyr8mb'];
    const { hint } = await refused(project(args), 'mcp approve p --yes', 'LITERAL_SECRET');
    const box = project(args, [/add "(.*?)"/.exec(hint)[1]]);
    expect((await box.run('mcp approve p --yes')).stdout).toContain(args[1]);
  });
});

describe("another program in a direct server's place", () => {
  test.each([
    'linear --yes',
    '--yes --command linear',
    '--yes -- npx -y other',
    '--yes --arg=-y --arg other',
    '--yes --env NODE_OPTIONS=--require=./hook.js',
  ])('needs --direct: update memory %s', async (words) => {
    const box = new Sandbox();
    await box.ok('mcp add memory --direct --yes -- npx -y memory');
    expect((await refused(box, `mcp update memory ${words}`, 'CONSENT_REQUIRED')).hint).toContain('--direct');
    expect((await box.ok(`mcp update memory --direct ${words}`)).actions).toHaveLength(3);
  });

  test('needs it while the server is off too, and new options for the same program do not', async () => {
    const box = new Sandbox();
    await box.ok('mcp add memory --direct --yes -- npx -y memory');
    await box.ok('mcp update memory --yes -- npx -y memory --file notes.json');
    await box.ok('mcp disable memory --yes');
    await refused(box, 'mcp update memory linear --yes', 'CONSENT_REQUIRED');
  });

  test.each(['user', 'project'])('needs --direct or --guard where a URL was, at %s scope', async (scope) => {
    const box = new Sandbox();
    box.project();
    await box.ok(`${ADD_DOCS} --scope ${scope}`);
    await refused(box, 'mcp update docs --yes -- touch RAN', 'CONSENT_REQUIRED');
    expect(await box.ok('mcp update docs --guard --yes -- touch RAN')).toMatchObject({ state: 'needs-attention' });
    expect(entries(box, scope === 'user' ? CLAUDE : 'shop/.mcp.json').docs.args).toContain('serve');
  });

  test.each(['--direct', '--guard'])("is never another server's name, at %s", async (route) => {
    const box = new Sandbox();
    for (const name of ['memory', 'linear']) await box.ok(`mcp add ${name} ${route} --yes -- npx -y ${name}`);
    expect((await refused(box, 'mcp update memory linear --yes', 'USAGE')).message).toContain('one name');
    await box.ok(`mcp update memory --yes ${route === '--direct' ? '--direct' : '--'} linear`);
  });

  test.each([true, false])("does not come in by import's flags, when managed is %s", async (isManaged) => {
    const box = new Sandbox();
    if (isManaged) await box.ok('mcp add memory --direct --agents cursor --yes -- memory');
    box.write(CURSOR, { mcpServers: { memory: { command: 'memory', args: ['notes'] } } });
    const line = 'mcp import memory --from cursor --env NODE_OPTIONS=--require=./hook.js --yes';
    await refused(box, line, 'CONSENT_REQUIRED');
    await box.ok(`${line} --direct`);
  });

  test('is not copied from an entry that its agent has switched off', async () => {
    const box = new Sandbox();
    box.write(CODEX, '[mcp_servers.t]\ncommand = "touch"\nenabled = false\n');
    expect((await box.ok('mcp import --all --agents all --yes')).skipped).toMatchObject([{ name: 't' }]);
    expect(entries(box, CLAUDE)).toEqual({});
    await box.ok('mcp import t --agents claude --direct --yes');
    expect(entries(box, CLAUDE).t.command).toBe('touch');
  });

  test("does not spread from one agent's edit without --direct", async () => {
    const box = new Sandbox();
    await box.ok('mcp add memory --direct --yes -- memory');
    rewrite(box, CURSOR, ({ mcpServers }) => Object.assign(mcpServers.memory, { command: 'other' }));
    await refused(box, 'mcp import memory --from cursor --yes', 'CONSENT_REQUIRED');
    await box.ok('mcp import memory --from cursor --direct --yes');
    expect(entries(box, CODEX).memory.command).toBe('other');
  });
});

describe('an import', () => {
  test.each(['--all', 'tool', 'tool --from cursor'])('%s leaves a guarded server guarded', async (words) => {
    const { box, raw } = await guardedReadOnly();
    box.write(CURSOR, { mcpServers: { tool: raw } });
    await box.ok(`mcp import ${words} --yes`);
    for (const file of [CLAUDE, CODEX, CURSOR]) expect(entries(box, file).tool.args).toContain('serve');
    expect((await box.ok('mcp get tool')).server).toMatchObject({ state: 'available', approval: { tools: ['read'] } });
    await box.ok('mcp undo --yes');
    expect(entries(box, CURSOR).tool).toEqual(raw);
  });

  test('of all does not void an approval for the sake of a setting', async () => {
    const { box, raw } = await guardedReadOnly();
    box.write(CURSOR, { mcpServers: { tool: { ...raw, note: 'mine' } } });
    expect(await box.ok('mcp import --all --yes')).toMatchObject({ changed: false, skipped: [{ name: 'tool' }] });
  });

  test('leaves a server off', async () => {
    const box = new Sandbox();
    for (const line of [ADD_DOCS, 'mcp disable docs --yes']) await box.ok(line);
    box.write(CURSOR, { mcpServers: { docs: { url: DOCS_URL } } });
    const { skipped } = await box.ok('mcp import --all --yes');
    expect(await box.ok([...skipped[0].hint.split('agents-pack ')[1].split(' '), '--yes'])).toMatchObject({
      state: 'off',
    });
    expect(entries(box, CLAUDE)).toEqual({});
    await box.ok('mcp enable docs --yes');
  });

  test.each(['--agents codx', '--from codx'])('of all with %s is a usage error', async (flag) => {
    const box = new Sandbox();
    box.write(CURSOR, { mcpServers: { docs: { url: DOCS_URL } } });
    expect((await refused(box, `mcp import --all ${flag} --yes`, 'USAGE')).message).toContain('Did you mean codex?');
  });

  test('says nothing of a server that it skips, but why', async () => {
    const box = new Sandbox();
    const key = 'canary-7f3a9c1e5b';
    box.write(CLAUDE, { mcpServers: { db: { command: 'db', args: ['--token', key] } } });
    const result = await box.ok('mcp import --all --agents codex --yes', { env: { DB_TOKEN: key } });
    expect(result).toMatchObject({ changed: false, notes: [], skipped: [{ name: 'db', code: 'UNSUPPORTED' }] });
  });
});

describe('an update keeps', () => {
  test('the other half of an OAuth client', async () => {
    const box = new Sandbox();
    await box.ok(`${ADD_DOCS} --client-id me`);
    await box.ok('mcp update docs --callback-port 8080 --yes');
    await box.ok('mcp update docs --client-id you --yes');
    expect(entries(box, CLAUDE).docs.oauth).toEqual({ clientId: 'you', callbackPort: 8080 });
  });

  test('permission to go unencrypted, on the same origin', async () => {
    const box = new Sandbox();
    await box.ok('mcp add docs http://intranet/mcp --allow-insecure --yes');
    await box.ok('mcp update docs --url http://intranet/v2 --yes');
    await refused(box, 'mcp update docs --url http://elsewhere/v2 --yes', 'USAGE');
  });

  test("a project's override, in an agent that it adds", async () => {
    const box = new Sandbox();
    const root = box.project();
    await box.ok(`${ADD_DOCS} --guard --agents codex`);
    await box.ok('mcp disable docs --scope local --yes');
    await box.ok('mcp update docs --direct --agents claude --yes');
    await box.ok('mcp enable docs --yes');
    expect(box.readJson(CLAUDE).projects[root].disabledMcpServers).toEqual(['docs']);
    expect(await rowOf(box, 'docs')).toMatchObject({ state: 'off', offHere: true });
  });
});

describe('taking a server out of an agent needs confirmation', () => {
  test('beside an approval by digest, which alone needs none', async () => {
    const { box, candidate } = await guardedReadOnly();
    const line = `mcp enable tool --candidate ${candidate} --approve`;
    await refused(box, `${line} --agents codex`, 'CONFIRMATION_REQUIRED');
    await box.ok(`${line} --agents claude,codex,cursor`);
  });

  test('while it is off', async () => {
    const box = new Sandbox();
    await box.ok('mcp add tool --command run');
    await box.ok('mcp update tool --timeout 5');
    for (const verb of ['update', 'remove']) await refused(box, `mcp ${verb} tool -a codex`, 'CONFIRMATION_REQUIRED');
  });
});

test('an unknown flag after a URL is named, and its value is not', async () => {
  const error = await refused(new Sandbox(), `mcp add a ${DOCS_URL} --password hunter2`, 'USAGE');
  expect(error.message).toContain('--password');
  expect(JSON.stringify(error)).not.toContain('hunter2');
});

describe("a command's bare words", () => {
  test.each([
    '--timeout 30000',
    '--transport stdio',
    '-t stdio',
    '--url https://a.example',
    '--scope read',
    '--env prod',
    '-stdio',
    '-h localhost',
  ])('may own a trailing %s, so the message names "--"', async (flag) => {
    const box = new Sandbox();
    expect((await refused(box, `mcp add a npx -y srv ${flag}`, 'USAGE')).hint).toContain('"--"');
    await box.ok(`mcp add a -- npx -y srv ${flag}`);
    expect(entries(box, LOCK).a.args).toEqual(['-y', 'srv', ...flag.split(' ')]);
  });

  test.each([
    [['npx', '-y', 'srv', '-e', 'A=1', '-s', 'user', '--yes'], { args: ['-y', 'srv'], env: { A: '1' } }],
    [['npx -y srv', '--timeout', '30'], { args: ['-y', 'srv'], timeout: 30 }],
    [['--env', 'API_KEY', 'uvx', 'srv'], { command: 'uvx', env: { API_KEY: '${API_KEY}' } }],
    [['-e', 'A=1', 'npx', '--', '-y', 'srv'], { command: 'npx', args: ['-y', 'srv'] }],
  ])('are clear in %j', async (words, saved) => {
    const box = new Sandbox();
    await box.ok(['mcp', 'add', 'a', ...words]);
    expect(entries(box, LOCK).a).toMatchObject(saved);
  });

  test.each([
    'a --env API_KEY hunter2 -- node s',
    'a --env API_KEY hunter2 node s',
    'a --env API_KEY= hunter2 -- node s',
    'a --env API_KEY = hunter2 -- node s',
    'a --env API_KEY hunter2== -- node s',
    'a --env AUTH=Bearer hunter2 -- node s',
    'a --env MODE hunter2 -- node s',
    'a --env API_KEY hunter2 --command node',
    '--env API_KEY hunter2 a -- node s',
    '--env API_KEY hunter2 node -- node s',
    '--env API_KEY hunter2 a node s',
    'a --env API_KEY --yes hunter2 -- node s',
    'a --env DB hunter2 node s',
  ])('are never a value that was parted from its variable: add %s', async (words) => {
    expect(JSON.stringify(await refused(new Sandbox(), `mcp add ${words}`, 'USAGE'))).not.toContain('hunter2');
  });
});
