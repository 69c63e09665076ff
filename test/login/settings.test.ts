// The OAuth settings of a definition, and what happens to them and to a login's server on either route.
import { CLAUDE, CODEX, DOCS_URL, entries, LOCK, refused, rewrite } from '../support/homes.js';
import { Sandbox } from '../support/sandbox.mjs';

const ADD = `mcp add docs ${DOCS_URL} --yes`;
const CLIENT = { clientId: 'ours', callbackPort: 8080, scopes: 'read' };
const CLIENT_FLAGS = '--client-id ours --callback-port 8080 --oauth-scopes read';

test("a client moves between Claude Code's entry and the guard, with the route", async () => {
  const box = new Sandbox();
  await box.ok(`${ADD} ${CLIENT_FLAGS}`);
  const [entry, lock] = [entries(box, CLAUDE).docs, box.readJson(LOCK)];
  expect(entry.oauth).toEqual(CLIENT);
  expect(box.readJson(LOCK).schemaVersion).toBe(1);

  await box.ok('mcp update docs --guard --yes');
  expect(entries(box, LOCK).docs.oauth).toEqual(CLIENT);
  expect(entries(box, CLAUDE).docs.oauth).toBeUndefined();
  expect(box.readJson(LOCK).schemaVersion).toBe(2);
  expect((await box.ok(`${ADD} --client-id ours`)).changed).toBe(false);
  await refused(box, `${ADD} --client-id theirs`, 'OWNERSHIP_CONFLICT');

  await box.ok('mcp update docs --direct --yes');
  expect([entries(box, CLAUDE).docs, box.readJson(LOCK)]).toEqual([entry, lock]);
  await box.ok('mcp update docs --unset-oauth --yes');
  expect(entries(box, CLAUDE).docs.oauth).toBeUndefined();
});

test('a secret needs the guard, a client, and a reference', async () => {
  const box = new Sandbox();
  for (const secret of ['hunter2', 'x${A}', '${A:-hunter2}']) {
    const error = await refused(box, `${ADD} --client-id ours --client-secret ${secret}`, 'USAGE');
    expect(JSON.stringify(error)).not.toMatch(/hunter2|has a client secret \[redacted\]/);
  }
  await refused(box, `${ADD} --client-secret \${A}`, 'USAGE');
  await refused(box, `${ADD} --client-id ours --client-credentials`, 'USAGE');
  await refused(box, `${ADD} --client-id ours --client-secret \${A} --direct`, 'USAGE');
  await refused(box, 'mcp add tool --client-id ours --yes -- node', 'USAGE');
  await box.ok(`${ADD} --client-id ours --client-secret \${A}`);
  expect(entries(box, LOCK).docs).toMatchObject({ route: 'guarded', oauth: { clientSecret: '${A}' } });
  expect((await box.ok('mcp approve docs --yes')).records[0].diff).toContain('clientSecret');

  rewrite(box, LOCK, ({ servers }) => Object.assign(servers.docs.oauth, { clientSecert: 'x' }));
  expect((await refused(box, 'mcp status', 'MALFORMED_STATE')).message).toContain('"oauth.clientSecert"');
});

describe('import --guard', () => {
  const home = () => {
    const box = new Sandbox();
    const keyed = { type: 'http', url: DOCS_URL, headers: { Authorization: 'Bearer ${TOKEN}' } };
    const mcpServers = {
      keyed,
      open: { type: 'http', url: DOCS_URL },
      slack: { type: 'http', url: DOCS_URL, oauth: CLIENT },
    };
    box.write(CLAUDE, { mcpServers });
    return { box, mcpServers };
  };

  test('with --all, a URL that agents may be logged in to stays as it is', async () => {
    const { box, mcpServers } = home();
    const { notes } = await box.ok('mcp import --all --guard --yes');
    expect(entries(box, CLAUDE)).toMatchObject({
      open: mcpServers.open,
      slack: mcpServers.slack,
      keyed: { type: 'stdio' },
    });
    expect(notes.filter((note) => note.includes('stays direct'))).toHaveLength(2);
    expect(notes.filter((note) => note.includes('offers no tools'))).toEqual([expect.stringMatching(/^keyed/)]);
  });

  test('by name, it keeps its client, and the login is among the next steps', async () => {
    const { box, mcpServers } = home();
    const { next, notes } = await box.ok('mcp import slack --guard --yes');
    expect(entries(box, LOCK).slack).toMatchObject({ route: 'guarded', oauth: CLIENT });
    expect(next.map(({ argv }) => argv[2])).toEqual(['approve', 'login', 'test', 'enable']);
    expect(notes.join()).toContain('update slack --direct');
    await box.ok('mcp undo --yes');
    expect(entries(box, CLAUDE)).toEqual(mcpServers);
  });

  test("a client that is registered for another agent's redirect address stays with that agent", async () => {
    const box = new Sandbox();
    box.write(CODEX, `[mcp_servers.slack]\nurl = "${DOCS_URL}"\noauth = { client_id = "ours" }\n`);
    await refused(box, 'mcp import slack --guard --yes', 'UNSUPPORTED');
  });
});
