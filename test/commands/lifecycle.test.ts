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
  rewrite,
  rowOf,
  states,
} from '../support/homes.js';
import { Sandbox } from '../support/sandbox.mjs';

test('update changes only what it names', async () => {
  const box = new Sandbox();
  await box.ok('mcp add tool --direct --yes -e A=1 -e B=2 -- run one');
  await box.ok('mcp update tool --unset-env A -e C=3 --agents claude,codex --yes');
  expect(entries(box, CODEX).tool).toEqual({ command: 'run', args: ['one'], env: { B: '2', C: '3' } });
  expect(entries(box, CURSOR)).toEqual({});
  await box.ok(`mcp update tool --url ${DOCS_URL} -H X-Team:a --yes`);
  await box.ok('mcp update tool --unset-header x-team -H X-Room:b --yes');
  expect(entries(box, CLAUDE).tool).toEqual({ type: 'http', url: DOCS_URL, headers: { 'X-Room': 'b' } });
  expect((await refused(box, 'mcp update tol --yes', 'NOT_FOUND')).message).toContain('Did you mean tool?');
});

test("a provider's extras last through import, update, disable, enable and sync", async () => {
  const box = new Sandbox();
  box.write(CODEX, `[mcp_servers.docs]\nurl = "${DOCS_URL}"\n# slow\ntool_timeout_sec = 90\n`);
  await box.ok('mcp import docs --agents claude --yes');
  await box.ok('mcp update docs --url https://example.com/v2 --yes');
  expect(box.read(CODEX)).toBe('[mcp_servers.docs]\nurl = "https://example.com/v2"\n# slow\ntool_timeout_sec = 90\n');
  expect(await box.ok('mcp disable docs --yes')).toMatchObject({ state: 'off' });
  expect([entries(box, CODEX), entries(box, CLAUDE)]).toEqual([{}, {}]);
  await box.ok('mcp status --check');
  await box.ok('mcp enable docs --yes');
  box.write(CODEX, '');
  await box.ok('mcp sync --yes');
  expect(entries(box, CODEX).docs).toEqual({ url: 'https://example.com/v2', tool_timeout_sec: 90 });
  expect(entries(box, CLAUDE).docs).toEqual({ type: 'http', url: 'https://example.com/v2' });
});

test.each([
  ['sync docs --force', DOCS_URL],
  ['import docs --from cursor', 'https://example.com/theirs'],
])('%s resolves drift', async (command, url) => {
  const box = new Sandbox();
  await box.ok(ADD_DOCS);
  rewrite(box, CURSOR, ({ mcpServers }) => Object.assign(mcpServers.docs, { url: 'https://example.com/theirs' }));
  for (const stopped of ['sync', 'disable docs', 'update docs -H A:b', 'undo'])
    await refused(box, `mcp ${stopped} --yes`, 'DRIFT');
  await box.ok(`mcp ${command} --yes`);
  expect(await states(box, 'docs')).toEqual(ALL_CLEAN);
  expect(entries(box, CODEX).docs.url).toBe(url);
});

test('list and get show references unexpanded', async () => {
  const box = new Sandbox();
  await box.ok(`${ADD_DOCS} -H X-Key:\${KEY}`);
  await box.ok('mcp add tool --command run');
  const env = { KEY: 'the-value' };
  expect((await box.ok('mcp list', { env })).servers).toMatchObject([
    { name: 'docs', kind: 'hosted', state: 'available' },
    { name: 'tool', kind: 'local', state: 'off' },
  ]);
  expect((await box.run('mcp get docs', { env })).stdout).toMatch(/headers +X-Key: \$\{KEY\}/);
});

test('an entry that appeared while the server was off is not ours', async () => {
  const box = new Sandbox();
  await box.ok(ADD_DOCS);
  await box.ok('mcp disable docs --yes');
  box.write(CURSOR, { mcpServers: { docs: { url: DOCS_URL } } });
  await refused(box, 'mcp enable docs --yes', 'OWNERSHIP_CONFLICT');
  await box.ok('mcp remove docs --force --yes');
  expect(entries(box, CURSOR)).toHaveProperty('docs');
});

describe('history and undo', () => {
  test('undo walks back one change at a time, to the original bytes', async () => {
    const box = new Sandbox();
    box.write(CODEX, '# mine\nmodel = "x"\n');
    for (const command of [ADD_DOCS, 'mcp update docs --url https://example.com/v2 --yes', 'mcp remove docs --yes'])
      await box.ok(command);
    expect((await box.ok('mcp history')).changes.map(({ command }) => command)).toEqual([
      'remove docs',
      'update docs',
      'add docs',
    ]);
    await refused(box, 'mcp undo', 'CONFIRMATION_REQUIRED');
    for (const url of ['https://example.com/v2', DOCS_URL, undefined]) {
      await box.ok('mcp undo --yes');
      expect(entries(box, CODEX).docs?.url).toBe(url);
    }
    expect(box.read(CODEX)).toBe('# mine\nmodel = "x"\n');
    expect(await box.ok('mcp undo --yes')).toMatchObject({ changed: false });
  });

  test('keeps the last 20 changes', async () => {
    const box = new Sandbox();
    for (let count = 0; count < 22; count++) await box.ok(`mcp add s${count} --command run`);
    const { changes } = await box.ok('mcp history');
    expect(changes.map(({ command }) => command)).toEqual(
      Array.from({ length: 20 }, (_, index) => `add s${21 - index}`),
    );
  });

  test('stops when the lock has moved on', async () => {
    const box = new Sandbox();
    await box.ok(ADD_DOCS);
    rewrite(box, LOCK, ({ servers }) => Object.assign(servers.docs, { url: 'https://example.com/pulled' }));
    await refused(box, 'mcp undo --yes', 'DRIFT');
    await box.ok('mcp undo --skip --yes');
    expect([(await box.ok('mcp history')).changes, entries(box, LOCK).docs.url]).toEqual([
      [],
      'https://example.com/pulled',
    ]);
  });

  test('reverses a switch for one project, not the change before it', async () => {
    const box = new Sandbox();
    const root = box.project();
    for (const command of [ADD_DOCS, 'mcp disable docs --scope local --yes', 'mcp undo --yes']) await box.ok(command);
    expect(box.readJson(CLAUDE)).toMatchObject({
      mcpServers: { docs: {} },
      projects: { [root]: { disabledMcpServers: [] } },
    });
  });

  test('undoing an import gives up ownership, and leaves the source entry', async () => {
    const box = new Sandbox();
    const source = `{"mcpServers":{"docs":{"url":"${DOCS_URL}"}}}`;
    box.write(CURSOR, source);
    await box.ok('mcp import docs --agents codex --yes');
    await box.ok('mcp undo --yes');
    expect(box.read(CURSOR)).toBe(source);
    expect(await states(box, 'docs')).toEqual({ claude: 'absent', codex: 'absent', cursor: 'unmanaged' });
  });

  test('never restores consent', async () => {
    const box = new Sandbox();
    box.project();
    await box.ok(`${ADD_DOCS} --scope project`);
    await box.ok('mcp remove docs --yes');
    await box.ok('mcp undo --yes');
    expect(await rowOf(box, 'docs')).toMatchObject({ scope: 'project', state: 'off' });
    await refused(box, 'mcp enable docs --yes', 'CONSENT_REQUIRED');
  });
});
