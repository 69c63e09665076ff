import { PROVIDER_IDS } from '../../src/model/definition.js';
import { ADD_DOCS, CURSOR, DOCS_URL, refused } from '../support/homes.js';
import { cli, Sandbox } from '../support/sandbox.mjs';

test('the grid fits 80 columns with ten providers', async () => {
  const box = new Sandbox();
  await box.ok(
    `mcp add ${'long-name-'.repeat(6)} --agents ${PROVIDER_IDS.join()} --allow-unavailable --direct --yes --command run`,
  );
  await box.ok(ADD_DOCS);
  await box.ok('mcp update docs --guard --yes');
  const [grid] = (await box.run('mcp status')).stdout.split('\n\n');
  expect(grid).toMatch(/cla +cdx +cur +gem +cop +opc +vsc +dsk +win +zed\ndocs +Hosted +Needs attention +ok/);
  expect(Math.max(...grid.split('\n').map((line) => line.length))).toBeLessThanOrEqual(80);
});

test('a pipe gets ~ for the home folder, no colour, and no control character from a file', async () => {
  const box = new Sandbox();
  box.write(CURSOR, { mcpServers: { 'a\u001b[2J\nb': { command: 'run\u202e', args: ['\u009b', '\u{e0041}'] } } });
  const outputs = await Promise.all(
    ['status', 'discover', 'discover --json', 'import --all --yes', 'approve --all --origin discovered'].map(
      (command) => box.run(`mcp ${command}`),
    ),
  );
  for (const { stdout, stderr } of outputs) expect(stdout + stderr).toMatch(/^[\n -~]+$/);
  expect(outputs[1].stdout).toContain(String.raw`a\u001b[2J\nb  cursor  ~/.cursor/mcp.json`);
  expect(JSON.parse(outputs[2].stdout).servers[0].definition.args).toEqual(['\u009b', '\u{e0041}']);
});

test('a closed pipe ends it quietly', async () => {
  const box = new Sandbox();
  box.write(CURSOR, {
    mcpServers: Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`s${index}`, { url: DOCS_URL }])),
  });
  const child = box.spawn(process.execPath, [cli, 'mcp', 'status', '--json']);
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await new Promise((resolve) => child.on('close', resolve))).toBe(0);
  expect(stderr).toBe('');
});

test.each([
  ['mcp stauts', 'status'],
  ['status', 'mcp status'],
  ['mcp secret lst', 'list'],
  ['mcp status --chek', '--check'],
  ['mcp status --agents codx', 'codex'],
])('%s suggests %s', async (command, suggestion) => {
  expect((await refused(new Sandbox(), command, 'USAGE')).message).toContain(`Did you mean ${suggestion}?`);
});

test('piped text never becomes a name', async () => {
  const box = new Sandbox();
  await box.ok(ADD_DOCS);
  await refused(box, 'mcp remove --yes', 'USAGE', { input: 'docs\n' });
});

test('without a terminal the console is help, and the version is there for callers to test', async () => {
  const box = new Sandbox();
  expect(await box.run('mcp')).toMatchObject({ code: 0, stdout: expect.stringContaining('mcp status') });
  expect((await box.run('--version')).stdout).toMatch(/^agents-pack\/0\.3\.0 /);
});

describe('login', () => {
  const recorder = (code) =>
    `require('fs').appendFileSync('ran', require('path').basename(process.argv[1]) + ' ' + process.argv.slice(2).join(' ') + '\\n'); process.exit(${code});`;

  test("runs each agent's own in turn, goes on after a failure, and reports each", async () => {
    const box = new Sandbox({ programs: ['cursor'] });
    box.program('claude', recorder(1));
    box.program('codex', recorder(0));
    await box.ok(ADD_DOCS);
    const { code, stdout } = await box.run('mcp login docs --no-browser');
    expect(box.read('ran')).toBe('claude mcp login docs --no-browser\ncodex mcp login docs --no-browser\n');
    expect(stdout).toMatch(/claude: failed.*codex: logged in.*cursor: by hand.*settings/is);
    expect(code).toBe(1);
  });

  test('is refused for a guarded server whose own header a token would replace', async () => {
    const box = new Sandbox();
    await box.ok(`${ADD_DOCS} --guard --header authorization:\${TOKEN}`);
    expect((await refused(box, 'mcp login docs', 'UNSUPPORTED')).hint).toContain('--unset-header Authorization');
  });
});
