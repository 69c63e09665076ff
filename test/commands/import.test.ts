import { runWith } from '../support/faults.mjs';
import {
  ALL_CLEAN,
  CLAUDE,
  CODEX,
  CURSOR,
  DOCS_URL,
  entries,
  LOCK,
  refused,
  rewrite,
  states,
} from '../support/homes.js';
import { Sandbox } from '../support/sandbox.mjs';

const SECRET = 'made-up-secret-4711';

test('a laptop: import all, carry only the lock to an empty home, and sync', async () => {
  const old = new Sandbox();
  old.write(CLAUDE, {
    numStartups: 9,
    mcpServers: {
      docs: { type: 'http', url: DOCS_URL },
      'my.files': { command: 'files', args: ['${HOME}/notes'], env: {} },
    },
  });
  old.write(
    CODEX,
    `# mine\n[mcp_servers.docs]\nurl = "${DOCS_URL}"\nstartup_timeout_sec = 20.0\n\n[mcp_servers.sh]\ncommand = "sh"\nargs = ["-c", "echo \${X}"]\ncwd = "/srv"\n`,
  );
  old.write(
    CURSOR,
    `{ // mine\n"mcpServers": { "docs": { "url": "${DOCS_URL}" }, "repo": { "command": "repo", "args": ["\${workspaceFolder}"] } } }`,
  );
  const files = old.tree();
  expect((await old.ok('mcp discover')).servers.map(({ name, provider }) => `${name} ${provider}`)).toEqual([
    'docs claude',
    'docs codex',
    'docs cursor',
    'my.files claude',
    'repo cursor',
    'sh codex',
  ]);
  expect(old.tree()).toEqual(files);
  expect(await old.ok('mcp import --all --yes')).toMatchObject({ skipped: [] });
  expect(old.tree()).toMatchObject(files);
  await old.ok('mcp status --check --strict');

  const fresh = new Sandbox();
  fresh.write(LOCK, old.read(LOCK));
  await fresh.ok('mcp sync --yes');
  await fresh.ok('mcp status --check --strict');
  expect(entries(fresh, CODEX)).toEqual(entries(old, CODEX));
  expect(entries(fresh, CURSOR).repo.args).toEqual(['${workspaceFolder}']);
  expect(await fresh.ok('mcp sync --yes')).toMatchObject({ changed: false });
});

test('providers that disagree are shown, and --from decides', async () => {
  const box = new Sandbox();
  box.write(CLAUDE, { mcpServers: { docs: { type: 'http', url: DOCS_URL } } });
  box.write(CURSOR, { mcpServers: { docs: { url: 'https://example.com/other' } } });
  const { message, hint } = await refused(box, 'mcp import docs --yes', 'OWNERSHIP_CONFLICT');
  expect(message).toMatch(/differ in url.*claude: .*\/mcp.*cursor: .*\/other/s);
  expect(hint).toContain('--from cursor');
  await box.ok('mcp import docs --from claude --yes');
  expect(await states(box, 'docs')).toEqual({ claude: 'clean', codex: 'absent', cursor: 'unmanaged' });
  await box.ok('mcp import docs --agents codex --from claude --yes');
  expect(await states(box, 'docs')).toEqual({ claude: 'clean', codex: 'clean', cursor: 'unmanaged' });
});

test('an SSE server agrees with the entry of a provider that does not name transports', async () => {
  const box = new Sandbox();
  box.write(CLAUDE, { mcpServers: { old: { type: 'sse', url: DOCS_URL } } });
  box.write(CURSOR, { mcpServers: { old: { url: DOCS_URL } } });
  await box.ok('mcp import old --yes');
  rewrite(box, CURSOR, ({ mcpServers }) => Object.assign(mcpServers.old, { url: 'https://example.com/v2' }));
  await box.ok('mcp import old --from cursor --yes');
  expect(entries(box, CLAUDE).old).toEqual({ type: 'sse', url: 'https://example.com/v2' });
});

test('a name that another provider cannot take is imported --as another', async () => {
  const box = new Sandbox();
  box.write(CURSOR, { mcpServers: { 'My Docs': { url: DOCS_URL } } });
  const command = ['mcp', 'import', 'My Docs', '--agents', 'all', '--yes'];
  expect((await refused(box, command, 'UNSUPPORTED')).hint).toContain('--as');
  await box.ok([...command, '--as', 'docs']);
  expect(await states(box, 'docs')).toEqual(ALL_CLEAN);
});

describe('a literal secret', () => {
  function withSecrets() {
    const box = new Sandbox();
    box.write(CLAUDE, {
      mcpServers: {
        api: { type: 'http', url: DOCS_URL, headers: { Authorization: `Bearer ${SECRET}` } },
        db: { command: 'db', env: { API_KEY: SECRET, REGION: 'north' } },
        docs: { type: 'http', url: DOCS_URL },
      },
    });
    return box;
  }

  test('stays where it is until a reference resolves to the same value', async () => {
    const box = withSecrets();
    expect((await refused(box, 'mcp import db --yes', 'LITERAL_SECRET')).hint).toContain('Set API_KEY');
    await refused(box, 'mcp import db --yes', 'LITERAL_SECRET', { env: { API_KEY: 'another' } });
    await refused(box, 'mcp import db --env API_KEY=${OTHER} --yes', 'LITERAL_SECRET', { env: { OTHER: 'another' } });
    await box.ok('mcp import db --yes', { env: { API_KEY: SECRET } });
    await box.ok(['mcp', 'import', 'api', '-H', 'Authorization: Bearer ${MINE}', '--agents', 'codex', '--yes'], {
      env: { MINE: SECRET },
    });
    expect(entries(box, CLAUDE).db.env).toEqual({ API_KEY: '${API_KEY}', REGION: 'north' });
    expect(entries(box, CODEX).api.bearer_token_env_var).toBe('MINE');
    expect(JSON.stringify(box.tree())).not.toContain(SECRET);
  });

  test('--all imports the rest, and lists those', async () => {
    const box = withSecrets();
    const { skipped } = await box.ok('mcp import --all --yes');
    expect(skipped).toMatchObject([{ name: 'api', hint: expect.stringContaining('API_TOKEN') }, { name: 'db' }]);
    expect(Object.keys(entries(box, LOCK))).toEqual(['docs']);
  });

  test("is not overwritten by another provider's definition", async () => {
    const box = withSecrets();
    box.write(CURSOR, { mcpServers: { db: { command: 'db' } } });
    await refused(box, 'mcp import db --from cursor --agents claude --yes', 'LITERAL_SECRET');
  });

  test('is not lost when a hand edit in another provider is accepted', async () => {
    const box = new Sandbox();
    await box.ok(`mcp add docs ${DOCS_URL} --yes`);
    rewrite(box, CLAUDE, ({ mcpServers }) => Object.assign(mcpServers.docs, { headers: { 'X-Api-Key': SECRET } }));
    rewrite(box, CURSOR, ({ mcpServers }) => Object.assign(mcpServers.docs, { url: 'https://example.com/v2' }));
    await refused(box, 'mcp import docs --from cursor --yes', 'DRIFT');
  });
});

test('approve --origin discovered consents without adopting', async () => {
  const box = new Sandbox();
  box.write(CURSOR, { mcpServers: { tool: { command: 'no-such-program' } } });
  await refused(box, 'mcp test tool', 'CONSENT_REQUIRED');
  await box.ok('mcp approve tool --origin discovered --yes');
  await refused(box, 'mcp test tool', 'COMMAND_NOT_FOUND');
  expect(await states(box, 'tool')).toMatchObject({ cursor: 'unmanaged' });
  rewrite(box, CURSOR, ({ mcpServers }) => Object.assign(mcpServers.tool, { args: ['more'] }));
  await refused(box, 'mcp test tool', 'CONSENT_REQUIRED');
});

test('a command replaces each file once, however many servers it handles', async () => {
  const box = new Sandbox();
  box.write(CURSOR, {
    mcpServers: Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`s${index}`, { url: DOCS_URL }])),
  });
  const { steps } = await runWith(box, 'mcp import --all --agents all --yes');
  const replaced = steps.filter((step) => step.startsWith('rename ') && !step.includes('machine/'));
  expect(replaced.toSorted()).toEqual([LOCK, CLAUDE, CODEX].map((file) => `rename ${file}`));
  expect(Object.keys(entries(box, CODEX))).toHaveLength(50);
});
