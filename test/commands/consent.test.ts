import { DOCS_URL, entries, LOCK, refused, rowOf } from '../support/homes.js';
import { Sandbox } from '../support/sandbox.mjs';

function withProjectEntry(entry) {
  const box = new Sandbox();
  box.project();
  box.write('shop/.mcp.json', { mcpServers: { tool: entry } });
  return box;
}

test.each(['approve --yes', 'import --yes', 'test'])('%s without a name does not mean all', async (command) => {
  await refused(withProjectEntry({ command: 'run' }), `mcp ${command}`, 'USAGE');
});

test('taking a command off the guard is consent, so it needs confirmation even while it is off', async () => {
  const box = new Sandbox();
  await box.ok('mcp add tool --command run');
  await refused(box, 'mcp update tool --direct', 'CONFIRMATION_REQUIRED');
});

test('redaction never hides part of a command that is consented to', async () => {
  const box = withProjectEntry({ command: 'sh', args: ['-c', 'TOKEN=abc$(id>ran) run'] });
  await refused(box, 'mcp approve tool --origin discovered --yes', 'LITERAL_SECRET');
});

test("consent to another client's entry keeps none of its values", async () => {
  const box = withProjectEntry({ command: 'run', env: { ODD: 'unrecognised-4711' } });
  expect(JSON.stringify(await box.ok('mcp approve tool --origin discovered --yes'))).toContain('unrecognised-4711');
  expect(JSON.stringify(box.tree('.agents-pack'))).not.toContain('unrecognised-4711');
});

test.each(['--guard', '--as other', '--env A=b', '--agents codex'])(
  "following the hint lets a project's entry be imported with %s",
  async (flags) => {
    const box = withProjectEntry({ command: 'run' });
    const { next } = await box.json(`mcp import tool ${flags} --yes`);
    expect(box.exists(`shop/${LOCK}`)).toBe(false);
    await box.ok([...next[0].argv.slice(1), '--yes']);
    await box.ok(`mcp import tool ${flags} --yes`);
    expect(Object.keys(entries(box, `shop/${LOCK}`))).toHaveLength(1);
  },
);

test('a step for a user server names its scope when a project has the name too', async () => {
  const box = new Sandbox();
  box.project();
  await box.ok(`mcp add docs ${DOCS_URL} --scope project --agents claude --yes`);
  const { next } = await box.ok('mcp add docs --command run');
  expect(next[0].argv).toEqual(['agents-pack', 'mcp', 'approve', 'docs', '--scope', 'user']);
  expect(await rowOf(box, 'docs')).toMatchObject({ scope: 'project' });
});
