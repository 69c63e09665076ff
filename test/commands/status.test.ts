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
  rewrite,
  rowOf,
  states,
} from '../support/homes.js';
import { Sandbox } from '../support/sandbox.mjs';

async function withDocs() {
  const box = new Sandbox();
  await box.ok(ADD_DOCS);
  return box;
}

test('tells drifted, missing and malformed apart, and writes nothing', async () => {
  const box = await withDocs();
  rewrite(box, CLAUDE, ({ mcpServers }) =>
    Object.assign(mcpServers.docs, { url: 'https://example.com/b', timeout: 5 }),
  );
  box.write(CODEX, '');
  box.write(CURSOR, '{"hush" 1}');
  const before = box.tree();
  const { providers } = await rowOf(box, 'docs');
  expect(providers).toMatchObject({
    claude: { state: 'drifted', differences: ['timeout', 'url'], path: box.path(CLAUDE) },
    codex: { state: 'missing' },
    cursor: { state: 'malformed', detail: expect.stringMatching(/line 1, column \d+/) },
  });
  expect(JSON.stringify(providers)).not.toContain('hush');
  expect((await box.run('mcp status --check')).code).toBe(3);
  expect(box.tree()).toEqual(before);
});

test('another spelling of the same entry is clean', async () => {
  const box = await withDocs();
  box.write(CLAUDE, JSON.stringify({ mcpServers: { docs: { headers: {}, url: DOCS_URL, type: 'streamable-http' } } }));
  box.write(CODEX, `mcp_servers.docs = { enabled = true, url = '${DOCS_URL}' }`);
  expect(await states(box, 'docs')).toEqual(ALL_CLEAN);
});

test('an unmanaged entry counts only with --strict, and is never removed', async () => {
  const box = await withDocs();
  rewrite(box, CURSOR, ({ mcpServers }) => Object.assign(mcpServers, { mine: { command: 'x' } }));
  expect(await rowOf(box, 'mine')).toMatchObject({
    managed: false,
    providers: { cursor: { state: 'unmanaged' }, codex: { state: 'absent' } },
  });
  expect((await box.run('mcp status --check')).code).toBe(0);
  expect((await box.run('mcp status --check --strict')).code).toBe(3);
  await refused(box, 'mcp remove mine --force --yes', 'OWNERSHIP_CONFLICT');
});

test('remove stops on drift until forced, and a name that exists nowhere is a success', async () => {
  const box = await withDocs();
  rewrite(box, CURSOR, ({ mcpServers }) => Object.assign(mcpServers.docs, { note: 'mine' }));
  expect((await refused(box, 'mcp remove docs --yes', 'DRIFT')).hint).toMatch(
    /sync docs --force.*import docs --from cursor/s,
  );
  await box.ok('mcp remove docs --force --yes');
  for (const file of [CLAUDE, CODEX, CURSOR, LOCK]) expect(entries(box, file)).toEqual({});
  expect(await box.ok('mcp remove docs')).toMatchObject({ changed: false });
  expect((await box.run('mcp status docs --check')).code).toBe(3);
});

test('remove leaves an entry of the same name in a provider that is no target', async () => {
  const box = new Sandbox();
  box.write(CURSOR, { mcpServers: { docs: { url: DOCS_URL } } });
  await box.ok(`${ADD_DOCS} --agents claude,codex`);
  await box.ok('mcp remove docs --agents codex --yes');
  expect(await states(box, 'docs')).toEqual({ claude: 'clean', codex: 'absent', cursor: 'unmanaged' });
  await box.ok('mcp remove docs --yes');
  expect(await states(box, 'docs')).toEqual({ claude: 'absent', codex: 'absent', cursor: 'unmanaged' });
});

test('a lock that changed elsewhere is outdated, and plain sync follows it', async () => {
  const box = await withDocs();
  await box.ok(`mcp add gone ${DOCS_URL} --yes`);
  rewrite(box, LOCK, ({ servers }) => {
    servers.docs.url = 'https://example.com/v2';
    delete servers.gone;
  });
  for (const name of ['docs', 'gone'])
    expect(await states(box, name)).toEqual({ claude: 'outdated', codex: 'outdated', cursor: 'outdated' });
  await box.ok('mcp sync --yes');
  expect(entries(box, CODEX)).toEqual({ docs: { url: 'https://example.com/v2' } });
  expect(await box.ok('mcp status --check --strict')).toMatchObject({ servers: { length: 1 } });
});

test.each(['sync', 'remove docs'])('moving CODEX_HOME orphans no entry after %s', async (command) => {
  const box = await withDocs();
  const env = { CODEX_HOME: box.path('moved') };
  expect((await rowOf(box, 'docs', '', { env })).providers.codex).toMatchObject({
    state: 'missing',
    detail: expect.stringContaining(CODEX),
  });
  await box.ok(`mcp ${command} --yes`, { env });
  expect(entries(box, CODEX)).toEqual({});
  expect(Object.keys(entries(box, 'moved/config.toml'))).toEqual(command === 'sync' ? ['docs'] : []);
  await box.ok('mcp status --check --strict', { env });
});

describe('the lock', () => {
  const docs = { url: DOCS_URL, targets: ['claude', 'codex', 'cursor'], addedAt: '2027-01-02T12:00:00.000Z' };

  test('that is gone is not taken to have dropped every server', async () => {
    const box = await withDocs();
    fs.rmSync(box.path(LOCK));
    for (const command of ['sync --yes', 'add tool --command run', 'sync --force --yes'])
      await box.ok(`mcp ${command}`);
    expect(await states(box, 'docs')).toEqual({ claude: 'unmanaged', codex: 'unmanaged', cursor: 'unmanaged' });
  });

  test('opens without receipts', async () => {
    const box = await withDocs();
    fs.rmSync(box.path('.agents-pack'), { recursive: true });
    box.write(LOCK, { schemaVersion: 1, servers: { docs } });
    expect(await states(box, 'docs')).toEqual(ALL_CLEAN);
    await box.ok('mcp remove docs --yes');
    expect(entries(box, CLAUDE)).toEqual({});
  });

  test("stays sorted, and keeps a person's comments, mark and line ends", async () => {
    const box = new Sandbox();
    const text = `\ufeff// mine\n${JSON.stringify({ schemaVersion: 1, servers: { docs } }, null, '\t')}\n`.replaceAll(
      '\n',
      '\r\n',
    );
    box.write(LOCK, text);
    await box.ok(`mcp add api ${DOCS_URL} --yes`);
    expect(box.read(LOCK)).toMatch(/\r\n\t\t"api": .*"docs": /s);
    await box.ok('mcp remove api --yes');
    expect(box.read(LOCK)).toBe(text);
  });

  test.each([
    [{ schemaVersion: 3, servers: {} }, 'UNSUPPORTED', /upgrade agents-pack/],
    [{ servers: {} }, 'MALFORMED_STATE', /schemaVersion/],
    [{ schemaVersion: 1, servers: { '../../x': docs } }, 'MALFORMED_STATE', /invalid name/],
    [{ schemaVersion: 1, servers: { docs: { ...docs, header: {} } } }, 'MALFORMED_STATE', /"header"/],
    [{ schemaVersion: 1, servers: { docs: { ...docs, targets: ['../x'] } } }, 'MALFORMED_STATE', /"targets"/],
    [{ schemaVersion: 1, servers: { docs: { ...docs, url: 'http://example.com' } } }, 'USAGE', /not encrypted/],
    ['{\n<<<<<<< HEAD\n', 'MALFORMED_STATE', /line 2/],
    ['', 'MALFORMED_STATE', /schemaVersion/],
  ])('%j is refused', async (lock, code, message) => {
    const box = new Sandbox();
    box.write(LOCK, lock);
    expect((await refused(box, 'mcp sync --yes', code)).message).toMatch(message);
  });
});
