import { CLAUDE, CODEX, entries, refused } from '../support/homes.js';
import { secretsIn, startKeyring } from '../support/keyring.mjs';
import { openGuard } from '../support/mcp-client.mjs';
import { approveTools, Mock, stateOf } from '../support/mcp-servers.mjs';
import { ENTER, onTerminal } from '../support/pty.js';
import { Sandbox } from '../support/sandbox.mjs';

const SECRET = 'canary-7f3a9c1e5b';
const IN_VARIABLE = ['--env', 'TOKEN=${input:my-token}'];
const IN_HEADER = ['--header', 'Authorization: Bearer ${input:my-token}'];

let box: Sandbox;

beforeEach(async () => {
  box = new Sandbox();
  await startKeyring(box);
});

/** Adds a mock with the secret, and takes it through the five steps. */
async function guardWithSecret(settings: object, reference: string[]): Promise<Mock> {
  const mock = await Mock.start(box, settings);
  await box.ok(['mcp', 'add', 'mock', ...mock.flags, ...reference, '--secret', 'my-token'], { input: `${SECRET}\n` });
  await box.ok('mcp approve mock --yes');
  await approveTools(box, 'mock');
  mock.forget();
  return mock;
}

const local = (settings = {}) => guardWithSecret({ witness: true, ...settings }, IN_VARIABLE);
const hosted = () => guardWithSecret({ transport: 'http', token: SECRET }, IN_HEADER);

async function secretStates(): Promise<Record<string, string>> {
  const { secrets } = await box.ok('mcp secret list');
  return Object.fromEntries(secrets.map(({ id, state }) => [id, state]));
}

const USES = {
  test: () => box.ok('mcp test mock'),
  call: () => box.ok('mcp call mock read'),
  'the guard': async () => (await openGuard(box, 'mock')).call('read'),
};

describe.each(Object.entries(USES))('through %s, the secret', (_, use) => {
  test('reaches a local server in its variable', async () => {
    const mock = await local();
    await use();
    expect(mock.given.env.TOKEN).toBe(SECRET);
  });

  test('reaches a hosted server in its header', async () => {
    const mock = await hosted();
    await use();
    expect(mock.log.findLast(({ http }) => http).headers.authorization).toBe(`Bearer ${SECRET}`);
  });
});

test('no command prints it and no file holds it, even when the server repeats it', async () => {
  const mock = await local({ stderr: 'Using $TOKEN' });
  const refusal = JSON.stringify({ do: 'refuse', code: -1, message: 'Bad:$TOKEN' });
  const printedBy = async (line: string) =>
    JSON.stringify([await box.run(`mcp ${line}`), await box.run(`mcp ${line} --json`)]);
  for (const line of ['get mock', 'list', 'status', 'secret list', 'history', 'test mock', 'remove mock --dry-run']) {
    expect(await printedBy(line)).not.toContain(SECRET);
  }

  const refusedCall = await printedBy(`call mock read --args ${refusal}`);
  mock.set({ exitCode: 1 });
  const crash = await printedBy('test mock');
  expect([refusedCall, crash]).toEqual([expect.stringContaining('Bad:'), expect.stringContaining('Using')]);
  expect(refusedCall + crash + JSON.stringify(box.tree())).not.toContain(SECRET);
});

test('several secrets come a line each', async () => {
  const flags = '--env A=${input:first} --env B=${input:second} --secret first --secret second';
  await box.ok(`mcp add mock --command node ${flags}`, { input: 'one\ntwö "2"\n' });
  expect(await secretsIn(box)).toEqual(['one', 'twö "2"']);
});

test('a dry run keeps nothing', async () => {
  await box.ok(['mcp', 'add', 'mock', '--command=node', ...IN_VARIABLE, '--secret=my-token', '--dry-run'], {
    input: SECRET,
  });
  expect(await secretsIn(box)).toEqual([]);
});

test('secret set replaces the value, and secret remove deletes it', async () => {
  const mock = await local();
  await box.ok('mcp secret set mock my-token', { input: 'newer' });
  await box.ok('mcp call mock read');
  expect(mock.given.env.TOKEN).toBe('newer');
  expect(await secretsIn(box)).toEqual(['newer']);
  expect(await secretStates()).toEqual({ 'my-token': 'set' });

  await box.ok('mcp secret remove mock my-token --yes');
  expect(await secretsIn(box)).toEqual([]);
  expect(await secretStates()).toEqual({ 'my-token': 'missing' });
  expect(await stateOf(box, 'mock')).toBe('needs-attention');
});

test.each([
  ['command', local, {}],
  ['origin', hosted, { transport: 'http' }],
])('a changed %s does not get it until it is given again', async (_, start, settings) => {
  await start();
  const other = await Mock.start(box, settings, 'other');
  await box.ok(['mcp', 'update', 'mock', ...other.flags, '--yes']);
  await box.ok('mcp approve mock --yes');
  expect((await refused(box, 'mcp test mock', 'SECRET_REQUIRED')).hint).toContain('secret set mock');
  expect(other.log.filter(({ started }) => !started)).toEqual([]);

  await box.ok('mcp secret set mock my-token', { input: 'newer' });
  await box.ok('mcp test mock');
  expect(await secretsIn(box)).toEqual(['newer']);
});

describe('after a change to its command line', () => {
  async function changed(): Promise<Mock> {
    await local();
    const other = await Mock.start(box, { witness: true }, 'other');
    await box.ok(['mcp', 'update', 'mock', ...other.flags, '--yes']);
    return other;
  }

  test.each([[[]], [['mcp approve mock --yes']]])('approve --keep-secrets hands it on, after %j', async (before) => {
    const other = await changed();
    for (const line of before) await box.ok(line);
    const { records } = await box.json('mcp approve mock --keep-secrets');
    expect(records).toMatchObject([
      { kind: 'consent', diff: expect.stringContaining('other.json') },
      { kind: 'secret' },
    ]);
    expect(await secretStates()).toEqual({ 'my-token': 'stale' });
    await box.ok('mcp approve mock --keep-secrets --yes');
    await box.ok('mcp test mock');
    expect(other.given.env.TOKEN).toBe(SECRET);
  });

  test.each([
    ['approve', ENTER, 'stale'],
    ['approve', 'y', 'set'],
    ['enable', 'y', 'set'],
  ])('%s asks in a terminal, where %j leaves it %s', async (verb, keys, state) => {
    await changed();
    const terminal = onTerminal(box, `mcp ${verb} mock`);
    await terminal.answer(/Consent to.*No/s, 'y');
    expect(await terminal.answer(/Hand it.*No/s, keys)).toContain('other.json');
    if (verb === 'enable') await terminal.answer(/Not now/, ENTER);
    expect(await terminal.ended).toBe(0);
    expect([await secretStates(), await secretsIn(box)]).toEqual([{ 'my-token': state }, [SECRET]]);
  });
});

describe('a variable that loads code', () => {
  const LOADER = ['--env', 'NODE_OPTIONS=--no-warnings'];

  /** Leaves the ledger as 0.2.0 wrote it. */
  function dropLoaders(): void {
    const [file] = Object.entries(box.tree()).find(([, content]) => String(content).includes('"loaders"')) ?? [];
    box.write(file, box.read(file).replace(/,\s*"loaders": *"[^"]*"/, ''), 0o600);
    expect(box.read(file)).not.toContain('loaders');
  }

  test.each([false, true])('is a changed command, where 0.2.0 wrote the record: %s', async (isOld) => {
    await local();
    if (isOld) dropLoaders();
    await box.ok(['mcp', 'update', 'mock', ...LOADER, '--yes']);
    await box.ok('mcp approve mock --yes');
    expect((await refused(box, 'mcp test mock', 'SECRET_REQUIRED')).hint).toContain('--keep-secrets');
    await box.ok('mcp approve mock --keep-secrets --yes');
    await box.ok('mcp test mock');
  });

  test('that a server had under 0.2.0 keeps its secret', async () => {
    await guardWithSecret({}, [...IN_VARIABLE, ...LOADER]);
    dropLoaders();
    await box.ok('mcp call mock read');
    for (const line of ['update mock --timeout 90 --yes', 'approve mock --yes', 'test mock'])
      await box.ok(`mcp ${line}`);
  });
});

test('undoing import --guard brings the entry back, and keeps the only copy of its secret', async () => {
  box.write(CLAUDE, { mcpServers: { db: { command: 'db', env: { API_KEY: SECRET } } } });
  await box.ok('mcp import db --guard --yes');
  expect((await box.ok('mcp undo --yes')).notes.join()).toMatch(/Set API_KEY.*keyring keeps/);
  expect(entries(box, CLAUDE).db.env).toEqual({ API_KEY: '${API_KEY}' });
  expect(await secretsIn(box)).toEqual([SECRET]);
});

test('a changed path on the same origin keeps it', async () => {
  const mock = await hosted();
  await box.ok(`mcp update mock --url ${mock.url}/v2 --yes`);
  expect(await secretStates()).toEqual({ 'my-token': 'set' });
});

test('remove deletes it, and its plan says so', async () => {
  await local();
  expect((await box.run('mcp remove mock --dry-run')).stdout).toMatch(/remove +mock +secret +my-token/);
  expect(await secretsIn(box)).toEqual([SECRET]);
  await box.ok('mcp remove mock --yes');
  expect(await secretsIn(box)).toEqual([]);
});

test('a change that is rolled back leaves the old value, and not the new', async () => {
  await local();
  box.program('claude', 'process.exit(1)');
  await refused(box, 'mcp update mock --secret my-token --verify --yes', 'EXECUTION_FAILED', { input: 'newer' });
  expect(await secretsIn(box)).toEqual([SECRET]);
  await box.ok('mcp call mock read');
});

test("import --guard moves a literal secret out of the providers' files", async () => {
  const { url } = await Mock.start(box, { transport: 'http', token: SECRET });
  box.write(CLAUDE, { mcpServers: { mock: { type: 'http', url, headers: { Authorization: `Bearer ${SECRET}` } } } });
  box.write(CODEX, `[mcp_servers.mock]\nurl = "${url}"\nhttp_headers = { Authorization = "Bearer ${SECRET}" }\n`);
  await box.ok('mcp import mock --guard --yes');
  expect(await secretsIn(box)).toEqual([SECRET]);
  expect(JSON.stringify(box.tree())).not.toContain(SECRET);

  await box.ok('mcp approve mock --yes');
  await approveTools(box, 'mock');
  for (const file of [CLAUDE, CODEX]) expect(entries(box, file).mock.args).toContain('serve');
  await box.ok('mcp call mock read');
});
