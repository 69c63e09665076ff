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

async function git(box, ...args) {
  const result = await box.exec('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args]);
  expect(result).toMatchObject({ code: 0 });
}

async function repositoryIn(box) {
  await git(box, 'init', '-q', 'shop');
  box.cwd = box.path('shop');
  await git(box, 'commit', '--allow-empty', '-m', 'Start');
}

async function commit(box) {
  await git(box, 'add', '-A');
  await git(box, 'commit', '-m', 'Servers');
}

test('a team: add, approve, enable, clone, check, pull a changed command, be asked again', async () => {
  const author = new Sandbox();
  await repositoryIn(author);
  expect(await author.ok(['mcp', 'add', 'reader', 'cmd --read-only', '--scope', 'project'])).toMatchObject({
    state: 'off',
    actions: [],
  });
  await refused(author, 'mcp enable reader --yes', 'CONSENT_REQUIRED');
  await refused(author, 'mcp approve reader --origin project', 'CONFIRMATION_REQUIRED');
  await author.ok('mcp approve reader --origin project --yes');
  const { notes } = await author.ok('mcp enable reader --yes');
  expect(notes.join()).toMatch(/Claude Code ignores.*Codex ignores/);
  expect(entries(author, 'shop/.codex/config.toml').reader).toEqual({ command: 'cmd', args: ['--read-only'] });
  expect([author.exists(CLAUDE), author.exists(CODEX)]).toEqual([false, false]);
  expect(author.read(`shop/${LOCK}`)).not.toContain(author.root);
  await commit(author);

  const colleague = new Sandbox({ programs: [] });
  await git(colleague, 'clone', '-q', author.cwd, 'shop');
  colleague.cwd = colleague.path('shop');
  await colleague.ok('mcp status --check --files-only');
  expect((await colleague.run('mcp status --check')).code).toBe(3);
  await refused(colleague, 'mcp test reader', 'CONSENT_REQUIRED');
  await colleague.ok('mcp approve --all --yes');
  await refused(colleague, 'mcp test reader', 'COMMAND_NOT_FOUND');

  await author.ok('mcp update reader --arg=--write --yes');
  await commit(author);
  await git(colleague, 'pull', '-q');
  await refused(colleague, 'mcp test reader', 'CONSENT_REQUIRED');
  expect((await colleague.run('mcp approve reader --dry-run')).stdout).toMatch(
    /- args: \["--read-only"\]\n +\+ args: \["--write"\]/,
  );
});

test("no other command's --yes consents to a pulled definition", async () => {
  const box = new Sandbox();
  box.project();
  await box.ok(`${ADD_DOCS} --scope project`);
  rewrite(box, `shop/${LOCK}`, ({ servers }) => Object.assign(servers.docs, { url: 'https://example.com/pulled' }));
  for (const command of [
    'sync --force',
    'enable docs',
    'update docs -H A:b',
    'add docs https://example.com/pulled -s project',
  ]) {
    await refused(box, `mcp ${command} --yes`, 'CONSENT_REQUIRED');
  }
  await refused(box, 'mcp login docs', 'CONSENT_REQUIRED');
  await box.ok('mcp approve docs --yes');
  await box.ok('mcp sync --yes');
  expect(await states(box, 'docs')).toEqual(ALL_CLEAN);
});

test('a clone follows a pulled lock once it has approved, though it never wrote the entries', async () => {
  const box = new Sandbox();
  box.project();
  await box.ok(`${ADD_DOCS} --scope project`);
  fs.cpSync(box.path('shop'), box.path('clone'), { recursive: true });
  box.cwd = box.path('clone');
  await refused(box, 'mcp enable docs --yes', 'CONSENT_REQUIRED');
  await box.ok('mcp approve docs --yes');
  rewrite(box, `clone/${LOCK}`, ({ servers }) => Object.assign(servers.docs, { url: 'https://example.com/pulled' }));
  expect(await states(box, 'docs')).toMatchObject({ claude: 'outdated' });
});

test("project scope is the worktree's, and local scope the main worktree's, from any subfolder", async () => {
  const box = new Sandbox();
  await repositoryIn(box);
  await git(box, 'worktree', 'add', '-q', box.path('branch'));
  box.write('branch/deep/file', '');
  box.cwd = box.path('branch/deep');
  await box.ok(`${ADD_DOCS} --scope project`);
  await box.ok(`mcp add mine ${DOCS_URL} --scope local --yes`);
  for (const file of ['.mcp.json', CODEX, CURSOR, LOCK])
    expect(Object.keys(entries(box, `branch/${file}`))).toEqual(['docs']);
  expect(box.readJson(CLAUDE)).toEqual({
    projects: { [box.path('shop')]: { mcpServers: { mine: { type: 'http', url: DOCS_URL } } } },
  });
  box.cwd = box.path('shop');
  expect((await box.ok('mcp list')).servers).toMatchObject([{ name: 'mine', scope: 'local', targets: ['claude'] }]);
  await refused(box, `mcp add more ${DOCS_URL} --scope local --agents codex --yes`, 'UNSUPPORTED');
});

test('status says which scope hides another, and a change asks which is meant', async () => {
  const box = new Sandbox();
  box.project();
  await box.ok(ADD_DOCS);
  expect(Object.keys(box.tree('shop'))).toEqual(['.git/HEAD']);
  await box.ok(`${ADD_DOCS} --scope project`);
  expect((await box.run('mcp status')).stdout).toContain('docs, claude: hidden by the entry at project scope');
  expect((await refused(box, 'mcp remove docs --yes', 'USAGE')).hint).toContain('--scope project');
});

test.each([
  ['user', 'project'],
  ['project', 'user'],
])('refuses a clash that would stop Codex loading: a URL at %s scope, a command at %s', async (first, second) => {
  const box = new Sandbox();
  box.project();
  await box.ok(`${ADD_DOCS} --scope ${first}`);
  expect(
    (await refused(box, `mcp add docs --command run --direct --scope ${second} --yes`, 'UNSUPPORTED')).message,
  ).toContain('Codex');
});

test('refuses project scope in the home folder, even when that is a repository', async () => {
  const box = new Sandbox();
  box.project('.');
  await refused(box, `${ADD_DOCS} --scope project`, 'USAGE');
});

test.each(['.mcp.json', '.cursor', '.agents-pack'])('refuses a %s that links outside the project', async (name) => {
  const box = new Sandbox();
  box.project();
  fs.symlinkSync(box.path('elsewhere'), box.path(`shop/${name}`));
  expect((await refused(box, `${ADD_DOCS} --scope project`, 'UNSUPPORTED')).message).toContain('outside the project');
});

test("a project's broken lock does not stand in the way of user scope", async () => {
  const box = new Sandbox();
  box.project();
  box.write(`shop/${LOCK}`, '{');
  await box.ok(ADD_DOCS);
  await box.ok('mcp remove docs --scope user --yes');
  expect(entries(box, CLAUDE)).toEqual({});
});

test('disable --scope local turns a wider server off here, where a provider can', async () => {
  const box = new Sandbox();
  const root = box.project();
  await box.ok(ADD_DOCS);
  expect((await box.ok('mcp disable docs --scope local --yes')).notes.join()).toContain('Codex and Cursor cannot');
  expect(box.readJson(CLAUDE).projects[root]).toEqual({ disabledMcpServers: ['docs'] });
  expect(await rowOf(box, 'docs')).toMatchObject({ offHere: true });
  await box.ok('mcp enable docs --scope local --yes');
  expect(box.readJson(CLAUDE).projects[root]).toEqual({ disabledMcpServers: [] });
  await box.ok('mcp update docs --agents codex --yes');
  await refused(box, 'mcp disable docs --scope local --yes', 'UNSUPPORTED');
});

test('a file that two providers share is edited once, and kept for the one that remains', async () => {
  const box = new Sandbox({ programs: ['claude', 'copilot'] });
  box.project();
  await box.ok(`${ADD_DOCS} --scope project --agents claude,copilot`);
  expect(await states(box, 'docs')).toMatchObject({ claude: 'clean', copilot: 'clean' });
  expect((await box.ok('mcp remove docs --agents copilot --yes')).notes.join()).toMatch(/Copilot.*will have docs/);
  expect(entries(box, 'shop/.mcp.json')).toHaveProperty('docs');
  await box.ok('mcp status --check --strict');
  expect((await box.ok('mcp remove docs --yes')).notes.join()).toMatch(/Copilot.*also loses docs/);
});
