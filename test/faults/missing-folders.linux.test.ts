// Runs whose working folder was deleted, or that have no home folder.
import { add, FILES, furnish, namesIn } from '../support/faults.mjs';
import { McpClient, textOf } from '../support/mcp-client.mjs';
import { Mock } from '../support/mcp-servers.mjs';
import { cli, Sandbox } from '../support/sandbox.mjs';

const NEED_NO_HOME = ['--help', '--version', 'mcp add --help', 'help mcp add', 'completion bash'];

describe('in a working folder that was deleted', () => {
  /** Arguments for `sh`. */
  const inDeleted = (line: string): string[] => [
    '-c',
    'cd "$(mktemp -d -p "$HOME")" && rmdir "$PWD" && exec "$@"',
    ...['sh', process.execPath, cli, ...line.split(' ')],
  ];
  const run = (sandbox: Sandbox, line: string, env = {}) => sandbox.exec('sh', inDeleted(line), { env });

  test.each(NEED_NO_HOME)('%s works', async (line) => {
    const sandbox = new Sandbox();
    expect(await run(sandbox, line)).toEqual(await sandbox.run(line));
  });

  test('user scope works', async () => {
    const sandbox = furnish(new Sandbox());
    const snippet = sandbox.write('snippet.json', { url: 'https://example.com/wiki' });
    for (const line of [
      `${add('docs')} --dry-run`,
      `${add('docs')} --verify`,
      `mcp add wiki --from-json ${snippet} --yes`,
      ...['status', 'list', 'get docs', 'discover', 'doctor', 'history', 'secret list'].map((each) => `mcp ${each}`),
      ...['disable docs', 'enable docs', 'remove wiki', 'undo', 'sync'].map((each) => `mcp ${each} --yes`),
      'skill install --yes',
    ]) {
      expect({ line, ...(await run(sandbox, `${line} --json`)) }).toMatchObject({ line, code: 0, stderr: '' });
    }
    expect(namesIn(sandbox, FILES.codex)).toEqual(['docs', 'theirs', 'wiki']);
    expect((await run(sandbox, 'completion --names managed')).stdout).toBe('docs\nwiki\n');
  });

  test('a server is tested, and served behind the guard', async () => {
    const sandbox = new Sandbox();
    await sandbox.ok(['mcp', 'add', 'mock', ...(await Mock.start(sandbox)).flags]);
    await run(sandbox, 'mcp approve mock --yes');
    const { candidate } = JSON.parse((await run(sandbox, 'mcp test mock --json')).stdout);
    await run(sandbox, `mcp enable mock --candidate ${candidate} --approve`);
    const agent = new McpClient(sandbox.spawn('sh', inDeleted('mcp serve mock --scope user')));
    await agent.initialize();
    expect(textOf(await agent.call('read', { word: 'hello' }))).toContain('hello');
    expect(await agent.close()).toBe(0);
  });

  test.each([
    [`${add('docs')} --scope project`, 'no project scope', {}],
    [`${add('docs')} --scope local`, 'no local scope', {}],
    ['mcp status --scope project', 'no project scope', {}],
    ['mcp add docs --from-json snippet.json --yes', 'a relative path', {}],
    [add('docs'), 'AGENTS_PACK_HOME', { AGENTS_PACK_HOME: 'state' }],
  ])('%s is refused: %s', async (line, cause, env) => {
    const sandbox = new Sandbox();
    sandbox.write('snippet.json', { url: 'https://example.com/docs' });
    const before = sandbox.tree();
    const { error } = JSON.parse((await run(sandbox, `${line} --json`, env)).stdout);
    expect(error).toMatchObject({ code: 'USAGE', message: expect.stringMatching(`was deleted.*${cause}`) });
    expect(sandbox.tree()).toEqual(before);
  });
});

/** Stands for a user who is not in /etc/passwd, so that the real home cannot be looked up. */
function withoutAccount(sandbox: Sandbox, setUp: string): object {
  const source = `
    const os = require('node:os');
    os.userInfo = () => { throw new Error('uv_os_get_passwd returned ENOENT'); };
    os.homedir = () => process.env.HOME ?? os.userInfo();
    ${setUp};`;
  return { node: ['--require', sandbox.write('../no-account.cjs', source)] };
}

describe.each<[string, string, (sandbox: Sandbox) => object]>([
  ['unset', 'HOME is not set', (sandbox) => withoutAccount(sandbox, 'delete process.env.HOME')],
  ['empty', 'HOME is not set', (sandbox) => withoutAccount(sandbox, "process.env.HOME = ''")],
  ['a file', 'file is not a folder', (sandbox) => ({ env: { HOME: sandbox.write('file', '') } })],
])('when HOME is %s', (_, cause, optionsFor) => {
  test('a command says so, and writes nothing', async () => {
    const sandbox = new Sandbox();
    const options = optionsFor(sandbox);
    const before = sandbox.tree();
    const error = { code: 'USAGE', message: expect.stringContaining(cause), hint: 'Set HOME to a folder that exists.' };
    expect(await sandbox.json(add('docs'), options)).toMatchObject({ exit: 2, error });
    for (const line of ['mcp status', 'mcp serve docs', 'completion --names managed']) {
      expect(await sandbox.run(line, options)).toMatchObject({ code: 2, stdout: '', stderr: error.message });
    }
    expect(sandbox.tree()).toEqual(before);
  });

  test('help, the version and a slip of the keyboard need none', async () => {
    const sandbox = new Sandbox();
    const options = optionsFor(sandbox);
    for (const line of [...NEED_NO_HOME, 'mcp stauts', 'help nothing']) {
      expect(await sandbox.run(line, options)).toEqual(await sandbox.run(line));
    }
  });
});

test("an empty HOME means the account's home, not the working folder", async () => {
  const sandbox = new Sandbox();
  const options = withoutAccount(
    sandbox,
    'const homedir = process.env.HOME; os.userInfo = () => ({ homedir }); process.env.HOME = ""',
  );
  await sandbox.ok(add('docs'), { ...options, cwd: sandbox.bin });
  expect(namesIn(sandbox, FILES.claude)).toEqual(['docs']);
});

test('a home that does not exist yet is read as empty, and made by a change', async () => {
  const sandbox = new Sandbox();
  const env = { HOME: sandbox.path('new') };
  await sandbox.ok('mcp status --check', { env });
  expect(sandbox.exists('new')).toBe(false);
  await sandbox.ok('mcp add docs https://example.com/mcp --yes', { env });
  expect(sandbox.exists('new/.claude.json')).toBe(true);
});
