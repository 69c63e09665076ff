import fs from 'node:fs';
import path from 'node:path';
import { CHECKS } from '../../src/operations/report/doctor/report.js';
import { add, crash } from '../support/faults.mjs';
import { crashed, logWriter } from '../support/logs.js';
import { EVERYTHING, Mock, tool } from '../support/mcp-servers.mjs';
import { posixTest } from '../support/posix.js';
import { Sandbox } from '../support/sandbox.mjs';

const SECRET = 'hunter2-planted-value';
const url = 'https://example.com/mcp';
const hosted = { type: 'http', url };
const leaky = { command: 'node', env: { API_KEY: SECRET } };
const servers = (entry: unknown, name = 'x'): object => ({ mcpServers: { [name]: entry } });
const claude = (box: Sandbox, entry: unknown, name?: string): string =>
  box.write('.claude.json', servers(entry, name), 0o600);

/** Audits, and holds every run to the promises: nothing written, no value told, a fix for each finding. */
async function audit(box: Sandbox, flags = ''): Promise<{ checks: string[]; skipped: string }> {
  const before = box.tree();
  const result = await box.json(`mcp doctor --check${flags}`);
  expect(box.tree()).toEqual(before);
  expect(JSON.stringify(result)).not.toContain(SECRET);
  const fails = result.findings.some(
    ({ check }: { check: string }) => !['failed-run', 'tools-changed', 'login-needed'].includes(check),
  );
  expect(result.exit).toBe(fails ? 3 : 0);
  for (const { fix } of result.findings) expect(fix).not.toBe('');
  return {
    checks: result.findings.map(({ check }: { check: string }) => check),
    skipped: JSON.stringify(result.notChecked),
  };
}

async function git(box: Sandbox, ...commands: string[]): Promise<void> {
  for (const command of commands) expect((await box.exec('git', command.split(' '))).code).toBe(0);
}

async function track(box: Sandbox): Promise<void> {
  box.cwd = box.path('shop');
  for (const name of ['.cursor/a-longer-name', '.cursor/mcp.js', 'z']) box.write(`shop/${name}`, '');
  box.write('shop/.cursor/mcp.json', servers(leaky), 0o600);
  await git(box, 'init -q', 'add .');
}

function underNvm(box: Sandbox, name: string): string {
  const program = box.write(
    `.nvm/versions/node/v22/bin/${name}`,
    `#!/bin/sh\nexec '${process.execPath}' "$@"\n`,
    0o755,
  );
  box.env.PATH = path.dirname(program) + path.delimiter + box.env.PATH;
  return program;
}

function inBoth(box: Sandbox, file: string, user: unknown, project: unknown): void {
  box.write(file, user);
  box.write(path.join(box.project(), file), project);
}

const codexCommand = '[mcp_servers.x]\ncommand = "node"\n';
const planted: [checks: string, what: string, plant: (box: Sandbox) => unknown][] = [
  ['unfinished-operation', 'a crash', (box) => crash(box, add('docs'))],
  [
    'failed-run',
    'a server that crashed',
    (box) => box.ok(add('docs')).then(() => logWriter(box).write(crashed('codex'))),
  ],
  [
    'tools-changed',
    'a server that has lost a tool',
    async (box) => {
      (await Mock.guarded(box)).set({ tools: [tool('read')] });
      await box.ok('mcp test mock');
    },
  ],
  [
    'login-needed',
    'a server that has begun to ask for a login',
    async (box) => {
      (await Mock.guarded(box, { transport: 'http' })).set({ token: 'any' });
      await box.json('mcp test mock');
    },
  ],
  ['malformed-lock', 'a torn lock', (box) => box.write('.agents-pack/mcp-lock.json', '{"schemaVersion":')],
  ['malformed-file', 'a torn file', (box) => box.write('.cursor/mcp.json', `{"${SECRET}`)],
  ['rejected-file', 'a byte order mark', (box) => box.write('.gemini/settings.json', '\ufeff{}')],
  ['rejected-file', 'a trailing comma', (box) => box.write('.gemini/settings.json', '{"a": 1, /* b */ }')],
  ['stops-loading', 'a command with a URL', (box) => box.write('.codex/config.toml', `${codexCommand}url = "${url}"`)],
  [
    'stops-loading',
    'two scopes that merge badly',
    (box) => inBoth(box, '.codex/config.toml', codexCommand, `[mcp_servers.x]\nurl = "${url}"`),
  ],
  ['skipped-entry', 'a URL with no type', (box) => claude(box, { url })],
  ['skipped-entry', 'a reserved name', (box) => claude(box, hosted, 'workspace')],
  ['command-not-found', 'a missing program', (box) => claude(box, { command: 'no-such-program' })],
  [
    'orphaned-guard command-not-found',
    'a guard that has moved, and has no server',
    (box) => claude(box, { command: 'node', args: [box.path('gone.js'), 'mcp', 'serve', 'x', '--scope', 'user'] }),
  ],
  ['committed-secret literal-secret', 'a tracked file', (box) => track(box)],
  [
    'committed-secret literal-secret',
    'a split index',
    (box) => track(box).then(() => git(box, 'update-index --split-index')),
  ],
  ['readable-secret literal-secret', 'mode 644', (box) => box.write('.claude.json', servers(leaky), 0o644)],
  ['literal-secret', 'an argument', (box) => claude(box, { command: 'node', args: ['--token', SECRET] })],
  [
    'literal-secret',
    'a lock',
    (box) => {
      const x = { ...leaky, enabled: false, targets: ['claude'], addedAt: '' };
      box.write('.agents-pack/mcp-lock.json', { schemaVersion: 1, servers: { x } }, 0o600);
    },
  ],
  ['unread-key', "another agent's key", (box) => box.write('.codex/config.toml', '[mcpServers.x]\ncommand = "node"')],
  ['unread-key', 'no key', (box) => box.write(path.join(box.project(), '.mcp.json'), { x: hosted })],
  ['unread-file', 'settings.json', (box) => box.write('.claude/settings.json', servers(hosted))],
  ['unset-variable', 'a header', (box) => claude(box, { ...hosted, headers: { Authorization: 'Bearer ${TOKEN}' } })],
  ['unexpanded-reference', "Cursor's spelling", (box) => claude(box, { command: 'node', env: { A: '${env:A}' } })],
  ['version-manager', 'nvm', (box) => [underNvm(box, 'only-here'), claude(box, { command: 'only-here' })]],
  ['plain-http', 'a remote host', (box) => claude(box, { type: 'http', url: 'http://example.com/mcp' })],
  [
    'hidden-name',
    'two scopes',
    (box) => inBoth(box, '.cursor/mcp.json', servers({ url }), servers({ url: `${url}2` })),
  ],
  [
    'different-definitions',
    'two agents',
    (box) => [claude(box, hosted), box.write('.cursor/mcp.json', servers({ url: `${url}2` }))],
  ],
];

test.each(planted)('finds %s: %s', async (checks, _what, plant) => {
  const box = new Sandbox();
  await plant(box);
  expect((await audit(box)).checks.join(' ')).toBe(checks);
});

test('every check has a planted case, and a row in the manual', () => {
  const manual = fs.readFileSync('docs/doctor.md', 'utf8');
  for (const check of Object.keys(CHECKS)) {
    expect(planted.flatMap(([checks]) => checks.split(' '))).toContain(check);
    expect(manual).toContain(`| \`${check}\` |`);
  }
});

test('finds nothing in a healthy home', async () => {
  const box = new Sandbox();
  box.env.TOKEN = SECRET;
  const node = underNvm(box, 'node');
  const preload = box.write('under-nvm.cjs', `process.execPath = ${JSON.stringify(node)}`);
  box.env.NODE_OPTIONS = `--require ${preload}`;
  const run = (line: string): Promise<{ candidate: string }> => box.ok(`mcp ${line}`);
  const everywhere = '--agents claude,codex,cursor,gemini,copilot,opencode,vscode,windsurf --allow-unavailable --yes';
  await run(`add docs ${url} --header X-Key:\${TOKEN} ${everywhere}`);
  await run(`add mock --command node --arg ${EVERYTHING} --arg stdio ${everywhere}`);
  await run('approve mock --yes');
  await run(`enable mock --candidate ${(await run('test mock')).candidate} --approve --allow-unavailable`);
  await run('add unused --command not-installed --env UNSET');
  box.project();
  await run('add team http://localhost:8080/mcp --scope project --yes');
  expect(box.read('.codex/config.toml')).toMatch(/\.nvm.*HTTPS_PROXY/s);

  fs.appendFileSync(box.path('shop/.codex/config.toml'), '\n[mcp_servers.docs]\nenabled = false\n');
  box.write('.config/zed/settings.json', { context_servers: { extension: { settings: {} } } });
  box.write('.claude/settings.json', { statusLine: { type: 'command', command: 'date' } });
  const { checks, skipped } = await audit(box);
  expect(checks).toEqual([]);
  expect(skipped).toMatch(/belongs to an extension.*trust the folder|trust the folder.*belongs to an extension/);
});

const LEAVES_A_TRACE = `require('fs').writeFileSync(process.env.HOME + '/ran', '')`;

test('starts no agent and no server, and lists what it cannot know', async () => {
  const box = new Sandbox();
  for (const name of ['claude', 'server']) box.program(name, LEAVES_A_TRACE);
  box.cwd = box.path('shop');
  box.write('shop/.mcp.json', servers({ ...leaky, command: 'server' }), 0o600);
  await git(box, 'init -q');
  box.write('shop/.git/index', 'DIRC, and then nonsense');
  expect(await audit(box)).toEqual({ checks: ['literal-secret'], skipped: expect.stringContaining('did not answer') });
});

describe('git', () => {
  const COMMITTED = ['committed-secret', 'literal-secret'];

  test('is not started without a secret, nor for one outside a repository', async () => {
    const box = new Sandbox();
    box.program('git', LEAVES_A_TRACE);
    box.write(path.join(box.project(), '.mcp.json'), servers(hosted));
    claude(box, leaky, 'y');
    expect((await audit(box)).checks).toEqual(['literal-secret']);
  });

  posixTest('is asked once for a file', async () => {
    const box = new Sandbox();
    box.program('git', `require('fs').appendFileSync(process.env.HOME + '/asked', 'once')`);
    box.write(path.join(box.project(), '.mcp.json'), { mcpServers: { x: leaky, y: leaky } }, 0o600);
    await box.ok('mcp doctor');
    expect(box.read('asked')).toBe('once');
  });

  posixTest('that is missing leaves the file not checked', async () => {
    const box = new Sandbox();
    await track(box);
    box.env.PATH = box.bin;
    expect(await audit(box)).toEqual({ checks: ['literal-secret'], skipped: expect.stringContaining('not on PATH') });
  });

  test('tells an untracked file from a tracked one', async () => {
    const box = new Sandbox();
    await track(box);
    await git(box, 'rm -q --cached .cursor/mcp.json');
    expect(await audit(box)).toEqual({ checks: ['literal-secret'], skipped: expect.stringContaining('not track') });
  });

  test("is asked about the file's own repository, also from a hook of another", async () => {
    const box = new Sandbox();
    await track(box);
    box.env.GIT_INDEX_FILE = box.path('another-index');
    expect((await audit(box)).checks).toEqual(COMMITTED);
  });

  posixTest.each(['', '/', '/.'])("is never the project's own program, from .bin%s", async (ending) => {
    const box = new Sandbox();
    await track(box);
    const planted = box.write('shop/node_modules/.bin/git', `#!/usr/bin/env node\n${LEAVES_A_TRACE}`, 0o755);
    box.env.PATH = path.dirname(planted) + ending + path.delimiter + box.env.PATH;
    expect((await audit(box)).checks).toEqual(COMMITTED);
  });

  posixTest("runs no file-system monitor that the repository's configuration names", async () => {
    const box = new Sandbox();
    await track(box);
    box.program('monitor', LEAVES_A_TRACE);
    await git(box, 'config core.fsmonitor monitor');
    expect((await audit(box)).checks).toEqual(COMMITTED);
    await git(box, 'ls-files');
    expect(box.exists('ran')).toBe(true);
  });

  posixTest('fetches nothing that a partial clone lacks', async () => {
    const box = new Sandbox();
    box.write('shop/elsewhere/file', '');
    await track(box);
    box.program('fetcher', LEAVES_A_TRACE);
    await git(
      box,
      '-c user.name=a -c user.email=a@example.com commit -qm a',
      'sparse-checkout set --sparse-index .cursor',
    );
    const tree = (await box.exec('git', ['rev-parse', 'HEAD:elsewhere'])).stdout.trim();
    fs.rmSync(box.path(`shop/.git/objects/${tree.slice(0, 2)}/${tree.slice(2)}`));
    await git(
      box,
      'remote add origin .',
      'config remote.origin.promisor true',
      'config remote.origin.uploadpack fetcher',
    );
    await box.ok('mcp doctor');
    expect(box.exists('ran')).toBe(false);
    await box.exec('git', ['ls-files']);
    expect(box.exists('ran')).toBe(true);
  });
});

test('goes on past a broken lock, and keeps to --scope and --agents', async () => {
  const box = new Sandbox();
  box.write(path.join(box.project(), '.agents-pack/mcp-lock.json'), '[');
  box.write('shop/.mcp.json', servers({ url }));
  expect((await audit(box, ' --scope project')).checks).toEqual(['malformed-lock', 'skipped-entry']);
  expect((await audit(box, ' --agents codex')).checks).toEqual(['malformed-lock']);
  expect((await audit(box, ' --scope user')).checks).toEqual([]);
  expect(await box.run('mcp doctor')).toMatchObject({ code: 0, stdout: expect.stringContaining('Found 2 errors.') });
});

test("a reference in Gemini CLI's short spelling, or a placeholder, is no secret", async () => {
  const box = new Sandbox();
  box.env.MY_KEY = 'set';
  box.write(
    '.gemini/settings.json',
    servers({ command: 'node', env: { API_KEY: '$MY_KEY', TOKEN: 'YOUR_TOKEN' } }),
    0o644,
  );
  expect((await audit(box)).checks).toEqual([]);
});

test.each([
  ['.claude.json', { projects: { '/other': servers(leaky) } }],
  ['.config/opencode/config.json', { mcp: { x: { type: 'local', command: ['node'], environment: leaky.env } } }],
])('a secret in a server that is not audited in full is found in %s', async (file, content) => {
  const box = new Sandbox({ programs: ['claude', 'opencode'] });
  box.write(file, content, 0o600);
  expect(await audit(box)).toEqual({
    checks: ['literal-secret'],
    skipped: expect.stringContaining('Other servers in'),
  });
});

test("a token in the place of a variable's name is neither printed nor imported", async () => {
  const box = new Sandbox();
  const token = `ghp_${'a1'.repeat(18)}`;
  box.write('.codex/config.toml', `[mcp_servers.x]\nurl = "${url}"\nbearer_token_env_var = "${token}"\n`, 0o600);
  const results = [
    await box.json('mcp doctor'),
    await box.json('mcp discover'),
    await box.json('mcp import x --guard --yes'),
  ];
  expect(results[2].error.code).toBe('LITERAL_SECRET');
  expect(JSON.stringify(results)).not.toContain(token);
});
