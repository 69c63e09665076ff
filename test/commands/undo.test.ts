// Every change can be undone, and the history brings back what the lock cannot.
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
import { openGuard } from '../support/mcp-client.mjs';
import { Mock } from '../support/mcp-servers.mjs';
import { Sandbox } from '../support/sandbox.mjs';

const SECRET = 'canary-7f3a9c1e5b';
const HISTORY = '.agents-pack/machine/history.json';
const everyEntry = (box) => [CLAUDE, CODEX, CURSOR].map((file) => entries(box, file));

async function edited(edit) {
  const box = new Sandbox();
  await box.ok(ADD_DOCS);
  rewrite(box, CURSOR, ({ mcpServers }) => Object.assign(mcpServers.docs, edit));
  return box;
}

describe('an entry that was overwritten or dropped', () => {
  test.each(['sync --force', 'remove docs --force'])('comes back after %s, as drift', async (command) => {
    const box = await edited({ url: 'https://example.com/mine', headers: { 'X-Team': 'a' } });
    const before = everyEntry(box);
    await box.ok(`mcp ${command} --yes`);
    await box.ok('mcp undo --yes');
    expect(everyEntry(box)).toEqual(before);
    expect(await states(box, 'docs')).toEqual({ ...ALL_CLEAN, cursor: 'drifted' });
  });

  test('comes back after an import, as unmanaged', async () => {
    const box = new Sandbox();
    box.write(CLAUDE, { mcpServers: { docs: { type: 'http', url: DOCS_URL } } });
    box.write(CURSOR, { mcpServers: { docs: { command: 'mine' } } });
    const before = everyEntry(box);
    for (const flags of ['--agents cursor', '--agents cursor --guard']) {
      await box.ok(`mcp import docs --from claude ${flags} --yes`);
      await box.ok('mcp undo --yes');
      expect(everyEntry(box)).toEqual(before);
      expect(await states(box, 'docs')).toMatchObject({ claude: 'unmanaged', cursor: 'unmanaged' });
    }
  });

  test("comes back with a reference, in the agent's dialect, in a secret's place", async () => {
    const box = await edited({ headers: { Authorization: `Bearer ${SECRET}` } });
    await box.ok('mcp sync --force --yes');
    expect(JSON.stringify(box.tree())).not.toContain(SECRET);
    expect((await box.ok('mcp undo --yes')).notes.join()).toContain('Set DOCS_TOKEN');
    expect(entries(box, CURSOR).docs.headers).toEqual({ Authorization: 'Bearer ${env:DOCS_TOKEN}' });
  });

  test('says to put a secret back by hand where the agent expands nothing', async () => {
    const box = new Sandbox();
    await box.ok(ADD_DOCS);
    box.write(CODEX, `[mcp_servers.docs]\nurl = "${DOCS_URL}?api_key=${SECRET}"\n`);
    await box.ok('mcp sync --force --yes');
    expect(JSON.stringify(box.tree())).not.toContain(SECRET);
    expect((await box.ok('mcp undo --yes')).notes.join()).toContain('by hand, in place of ${DOCS_API_KEY}');
    expect(entries(box, CODEX).docs.url).toBe(`${DOCS_URL}?api_key=\${DOCS_API_KEY}`);
  });

  test('does not come back over a later edit', async () => {
    const box = await edited({ url: 'https://example.com/first' });
    await box.ok('mcp sync --force --yes');
    rewrite(box, CURSOR, ({ mcpServers }) => Object.assign(mcpServers.docs, { url: 'https://example.com/second' }));
    await refused(box, 'mcp undo --yes', 'DRIFT');
  });

  test("goes back to the folder that it was in, in a copied home's copy", async () => {
    const original = new Sandbox();
    await original.ok(ADD_DOCS, { env: { CODEX_HOME: original.path('old') } });
    await original.ok('mcp sync --yes');
    const copy = new Sandbox();
    fs.cpSync(original.home, copy.home, { recursive: true });
    await copy.ok('mcp undo --yes');
    expect([entries(original, 'old/config.toml'), entries(copy, CODEX)]).toEqual([{}, {}]);
    expect(entries(copy, 'old/config.toml')).toEqual({ docs: { url: DOCS_URL } });
  });
});

describe('a sync', () => {
  test('of another lock is undone, and your own servers work again', async () => {
    const box = new Sandbox();
    await Mock.guarded(box);
    await box.ok(ADD_DOCS);
    const before = everyEntry(box);
    box.write(LOCK, { schemaVersion: 1, servers: { theirs: { url: DOCS_URL, targets: ['claude'], addedAt: 'then' } } });
    await box.ok('mcp sync --yes');
    expect(Object.keys(entries(box, CLAUDE))).toEqual(['theirs']);
    await box.ok('mcp undo --yes');
    expect(everyEntry(box)).toEqual(before);
    expect(Object.keys(entries(box, LOCK)).sort()).toEqual(['docs', 'mock', 'theirs']);
    expect(await (await openGuard(box, 'mock')).toolNames()).toEqual(['read', 'write']);
  });

  test('of another lock is undone for servers that were off, and for those that the history never saw', async () => {
    const box = new Sandbox();
    await box.ok(ADD_DOCS);
    const { docs } = entries(box, LOCK);
    await box.ok('mcp add waiting --command run');
    box.write(LOCK, { schemaVersion: 1, servers: {} });
    for (const verb of ['sync', 'undo']) await box.ok(`mcp ${verb} --yes`);
    expect(Object.keys(entries(box, LOCK))).toEqual(['docs', 'waiting']);

    fs.rmSync(box.path(HISTORY));
    box.write(LOCK, { schemaVersion: 1, servers: {} });
    for (const verb of ['sync', 'undo']) await box.ok(`mcp ${verb} --yes`);
    expect(entries(box, LOCK)).toEqual({ docs: { ...docs, addedAt: expect.any(String) } });
    await box.ok('mcp status --check');
  });

  test('is undone without a server that was on, and was deleted by hand long before', async () => {
    const box = new Sandbox();
    for (const line of [ADD_DOCS, 'mcp add old --direct --agents cursor --yes -- old']) await box.ok(line);
    rewrite(box, LOCK, ({ servers }) => delete servers.old);
    rewrite(box, CURSOR, ({ mcpServers }) => delete mcpServers.old);
    await box.ok('mcp sync --yes');
    box.write(LOCK, { schemaVersion: 1, servers: {} });
    for (const verb of ['sync', 'undo']) await box.ok(`mcp ${verb} --yes`);
    expect(Object.keys(entries(box, LOCK))).toEqual(['docs']);
  });

  test('says so when it cannot put a guarded server back in the lock', async () => {
    const box = new Sandbox();
    await Mock.guarded(box);
    fs.rmSync(box.path(HISTORY));
    box.write(LOCK, { schemaVersion: 1, servers: {} });
    await box.ok('mcp sync --yes');
    expect((await box.ok('mcp undo --yes')).notes.join()).toContain('lacks its definition');
  });

  test('of an edited lock is undone in the agents, and the edit stays', async () => {
    const box = new Sandbox();
    await box.ok(ADD_DOCS);
    rewrite(box, LOCK, ({ servers }) => Object.assign(servers.docs, { url: 'https://example.com/v2' }));
    for (const verb of ['sync', 'undo']) await box.ok(`mcp ${verb} --yes`);
    expect([entries(box, CODEX).docs.url, entries(box, LOCK).docs.url]).toEqual([DOCS_URL, 'https://example.com/v2']);
    expect(await states(box, 'docs')).toMatchObject({ codex: 'outdated' });
  });

  test('of two scopes is undone at once', async () => {
    const box = new Sandbox();
    box.project();
    for (const scope of ['user', 'project']) await box.ok(`${ADD_DOCS} --scope ${scope} --agents cursor`);
    for (const file of [CURSOR, `shop/${CURSOR}`]) box.write(file, {});
    for (const verb of ['sync', 'undo']) await box.ok(`mcp ${verb} --yes`);
    expect([entries(box, CURSOR), entries(box, `shop/${CURSOR}`)]).toEqual([{}, {}]);
    expect((await box.ok('mcp history')).changes.map(({ command }) => command)).toEqual(['add docs', 'add docs']);
  });
});

test('an undo puts each secret that the lock still holds in its own place', async () => {
  const box = new Sandbox();
  const [first, second] = ['q7Zp2LmX9vKd4RtB8wNc', 'Xk4Vb9Qm2Wz7Hj3Lp8Rd'];
  const s = { command: 'srv', args: [first, second], targets: ['claude'], addedAt: 'then' };
  box.write(LOCK, { schemaVersion: 1, servers: { s } });
  for (const line of ['sync --yes', `update s --yes -- srv ${second}`, 'undo --yes']) await box.ok(`mcp ${line}`);
  expect(entries(box, LOCK).s.args).toEqual([expect.stringMatching(/^\$\{\w+\}$/), second]);
});

test('undoing --plain keeps the value', async () => {
  const box = new Sandbox();
  const s = { command: 'srv', env: { DBPASS: 'tiger' }, targets: ['claude'], addedAt: 'then' };
  box.write(LOCK, { schemaVersion: 1, servers: { s } });
  for (const line of ['sync', 'update s --plain DBPASS', 'undo']) await box.ok(`mcp ${line} --yes`);
  expect(entries(box, LOCK)).toEqual({ s });
});

describe('in a project, an undo', () => {
  async function withDocs() {
    const box = new Sandbox();
    box.project();
    await box.ok(`${ADD_DOCS} --scope project`);
    return box;
  }
  const pull = (box) =>
    rewrite(box, `shop/${LOCK}`, ({ servers }) => Object.assign(servers.docs, { url: `${DOCS_URL}/pulled` }));

  test("of your own edit leaves the team's files as they were", async () => {
    const box = await withDocs();
    const files = () => [LOCK, '.mcp.json', CODEX, CURSOR].map((file) => box.read(`shop/${file}`));
    const before = files();
    for (const line of [`update docs --url ${DOCS_URL}/v2`, 'undo']) await box.ok(`mcp ${line} --yes`);
    expect(files()).toEqual(before);
    await box.ok('mcp status --check');
  });

  test('gives no consent to a definition that was only pulled', async () => {
    const box = await withDocs();
    pull(box);
    for (const line of [`update docs --url ${DOCS_URL}`, 'undo']) await box.ok(`mcp ${line} --yes`);
    expect(JSON.stringify(entries(box, 'shop/.mcp.json'))).not.toContain('pulled');
    await refused(box, 'mcp enable docs --yes', 'CONSENT_REQUIRED');
  });

  test('never reaches consent that a removal revoked, however far back it goes', async () => {
    const box = await withDocs();
    for (const line of ['disable docs', 'enable docs', 'remove docs', 'undo', 'undo', 'undo'])
      await box.ok(`mcp ${line} --yes`);
    expect(entries(box, 'shop/.mcp.json')).toEqual({});
  });

  test('leaves a server off that a colleague has turned off since', async () => {
    const box = await withDocs();
    await box.ok(`mcp update docs --url ${DOCS_URL}/v2 --yes`);
    rewrite(box, `shop/${LOCK}`, ({ servers }) => Object.assign(servers.docs, { enabled: false }));
    expect(await box.ok('mcp undo --yes')).toMatchObject({ state: 'off' });
    expect(entries(box, `shop/${LOCK}`).docs.url).toBe(DOCS_URL);
  });

  test('that brings earlier entries back does not call the server off', async () => {
    const box = await withDocs();
    pull(box);
    await box.ok('mcp disable docs --yes');
    expect(await box.ok('mcp undo --yes')).toMatchObject({ state: 'available' });
    expect(entries(box, 'shop/.mcp.json').docs.url).toBe(DOCS_URL);
  });
});

describe("a project's override", () => {
  test.each(['shop', '.'])('comes back with its server, when undo runs in %s', async (folder) => {
    const box = new Sandbox();
    const root = box.project();
    for (const line of [ADD_DOCS, 'mcp disable docs --scope local --yes', 'mcp remove docs --yes']) await box.ok(line);
    expect(box.readJson(CLAUDE).projects[root].disabledMcpServers).toEqual([]);
    await box.ok('mcp undo --yes', { cwd: box.path(folder) });
    expect(box.readJson(CLAUDE).projects[root].disabledMcpServers).toEqual(['docs']);
    expect(await rowOf(box, 'docs')).toMatchObject({ offHere: true });
  });

  test('is no obstacle to undoing what came before it', async () => {
    const box = new Sandbox();
    box.project();
    for (const line of [ADD_DOCS, 'mcp disable docs --scope local --yes', 'mcp undo --yes', 'mcp undo --yes'])
      await box.ok(line);
    expect(entries(box, LOCK)).toEqual({});
  });

  test("stays for the user's server when the project's of that name goes", async () => {
    const box = new Sandbox();
    box.project();
    for (const scope of ['user', 'project']) await box.ok(`${ADD_DOCS} --scope ${scope}`);
    await box.ok('mcp disable docs --scope local --yes');
    await box.ok('mcp remove docs --scope project --yes');
    expect(await rowOf(box, 'docs')).toMatchObject({ scope: 'user', offHere: true });
  });
});

describe('when the lock is deleted, a guarded server', () => {
  test('is reported, and restored with its approval, however long ago it changed', async () => {
    const box = new Sandbox();
    await Mock.guarded(box);
    const { mock } = entries(box, LOCK);
    for (let count = 0; count < 20; count++) await box.ok(`mcp add s${count} --command run`);
    fs.rmSync(box.path(LOCK));
    expect(await box.json('mcp status --check')).toMatchObject({ exit: 3, servers: [{ state: 'needs-attention' }] });
    expect((await box.json('mcp doctor --check')).findings).toMatchObject([{ check: 'orphaned-guard' }]);
    expect(await box.ok('mcp import --all --yes')).toMatchObject({ skipped: [] });
    expect(entries(box, LOCK)).toEqual({ mock });
    await box.ok('mcp status --check');
    expect(await (await openGuard(box, 'mock')).toolNames()).toEqual(['read', 'write']);
  });

  test('is restored as it was last edited by hand', async () => {
    const box = new Sandbox();
    await Mock.guarded(box);
    rewrite(box, LOCK, ({ servers }) => Object.assign(servers.mock, { env: { MODE: 'edited' } }));
    await box.ok('mcp approve mock --yes');
    fs.rmSync(box.path(LOCK));
    await box.ok('mcp import --all --yes');
    expect(entries(box, LOCK).mock.env).toEqual({ MODE: 'edited' });
  });

  test('is still reported when the history has gone too, and can be taken out', async () => {
    const box = new Sandbox();
    await Mock.guarded(box);
    for (const file of [LOCK, HISTORY]) fs.rmSync(box.path(file));
    expect((await box.ok('mcp import --all --yes')).skipped).toMatchObject([
      { hint: expect.stringContaining('backup') },
    ]);
    const { exit, servers } = await box.json('mcp status --check');
    expect(exit).toBe(3);
    await box.ok([...servers[0].next[0].argv.slice(1), '--yes']);
    expect(everyEntry(box)).toEqual([{}, {}, {}]);
  });
});

test.each(['{"schemaVersion":1,"chan', '', '{"schemaVersion":2,"changes":[1]}', '{"schemaVersion":1}'])(
  'a history of %j is set aside, and the change goes on',
  async (text) => {
    const box = new Sandbox();
    box.write(HISTORY, text);
    await refused(box, 'mcp undo --yes', 'MALFORMED_STATE');
    expect((await box.ok(ADD_DOCS)).notes.join()).toContain('history.json.damaged');
    expect(box.read(`${HISTORY}.damaged`)).toBe(text);
    expect((await box.ok('mcp undo --yes')).actions).toHaveLength(3);
  },
);
