import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { add, FILES, LOCK } from '../support/faults.mjs';
import { posixTest } from '../support/posix.js';
import { cli, Sandbox } from '../support/sandbox.mjs';

const LIMIT = 256 * 2 ** 20;
/** Less memory than a file at the limit would take, and seconds of processor time, which a busy machine does not use up. */
const CAPS = ['--data=200000000', '--cpu=5'];
const canCap = spawnSync('prlimit', [...CAPS, 'true']).status === 0;

async function refusalOf(sandbox: Sandbox): Promise<string> {
  const argv = [process.execPath, '--max-old-space-size=128', cli, ...add('docs').split(' '), '--json'];
  const [program, ...args] = canCap ? ['prlimit', ...CAPS, ...argv] : argv;
  const { code, stdout, stderr } = await sandbox.exec(program, args);
  expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
  expect(sandbox.exists(FILES.cursor)).toBe(false);
  return JSON.parse(stdout).error.message;
}

test.each([FILES.claude, FILES.codex, LOCK])('%s is refused unread past 256 MiB', async (name) => {
  const sandbox = new Sandbox();
  const file = sandbox.write(name, '');
  fs.truncateSync(file, LIMIT + 1);
  expect(await refusalOf(sandbox)).toBe(`Cannot read ${file}: it is larger than the limit of 256 MiB.`);
});

test('a change that would take a file past 256 MiB is refused', async () => {
  const sandbox = new Sandbox();
  const bytes = Buffer.alloc(LIMIT, 'x');
  bytes.write('{"padding":"');
  bytes.write('"}', LIMIT - 2);
  const file = sandbox.write(FILES.claude, bytes);
  const { error } = await sandbox.json(add('docs'));
  expect(error.message).toBe(`${file} would become larger than the limit of 256 MiB.`);
  expect(fs.statSync(file).size).toBe(LIMIT);
});

describe('input', () => {
  const MIB = 2 ** 20;
  const SNIPPET = 'mcp add docs --dry-run --from-json';
  const KEYED = 'mcp add keyed --env KEY=${input:key} --command node';
  const TOO_LARGE = { code: 'LIMIT_EXCEEDED', message: expect.stringContaining('limit of 1 MiB') };

  /** `$@` is the CLI with its arguments. */
  async function errorIn(sandbox: Sandbox, line: string, command: string): Promise<unknown> {
    const argv = [...(canCap ? ['prlimit', ...CAPS] : []), process.execPath, cli, ...command.split(' '), '--json'];
    return JSON.parse((await sandbox.exec('sh', ['-c', line, 'sh', ...argv])).stdout).error;
  }

  posixTest.each([
    ['a pipe', 'yes | "$@"', '-'],
    ['a device', '"$@"', '/dev/zero'],
    ['a device as standard input', '"$@" < /dev/zero', '-'],
    ['a FIFO', 'mkfifo fifo; yes > fifo & "$@"', 'fifo'],
  ])('of a snippet from %s that never ends is refused', async (_, line, source) => {
    expect(await errorIn(new Sandbox(), line, `${SNIPPET} ${source}`)).toMatchObject(TOO_LARGE);
  });

  test.each(['-', 'snippet.json'])('of a snippet from %s may be 1 MiB, and no more', async (source) => {
    const sandbox = new Sandbox();
    const run = (size: number) => {
      const input = '{"url":"https://example.com/mcp"}'.padStart(size);
      sandbox.write('snippet.json', input);
      return sandbox.json(`${SNIPPET} ${source}`, { input });
    };
    expect(await run(MIB)).toMatchObject({ exit: 0 });
    expect((await run(MIB + 1)).error).toMatchObject(TOO_LARGE);
  });

  posixTest('of a secret that never ends is refused', async () => {
    const sandbox = new Sandbox();
    expect(await errorIn(sandbox, 'yes | "$@"', `${KEYED} --secret key`)).toMatchObject(TOO_LARGE);
    await sandbox.ok(KEYED);
    expect(await errorIn(sandbox, 'yes | "$@"', 'mcp secret set keyed key')).toMatchObject(TOO_LARGE);
  });
});

const keys = (levels: number): string => `${'a.'.repeat(levels - 1)}a`;
const nested = (open: string, close: string, levels: number): string =>
  `${open.repeat(levels)}1${close.repeat(levels)}`;

describe.each<[string, string, (levels: number) => string]>([
  ['JSON objects', FILES.claude, (levels) => nested('{"a":', '}', levels)],
  ['JSON arrays', LOCK, (levels) => `{"schemaVersion":1,"servers":{},"a":${nested('[', ']', levels - 1)}}`],
  ['TOML arrays', FILES.codex, (levels) => `a = ${nested('[', ']', levels - 1)}\n`],
  ['TOML inline tables', FILES.codex, (levels) => `a = ${nested('{a = ', '}', levels - 1)}\n`],
  ['TOML dotted keys', FILES.codex, (levels) => `${keys(levels)} = 1\n`],
  ['TOML headers', FILES.codex, (levels) => `[${keys(levels - 1)}]\n`],
])('%s', (_, name, textOf) => {
  test('are edited at 200 levels', async () => {
    const sandbox = new Sandbox();
    sandbox.write(name, textOf(200));
    await sandbox.ok(add('docs'));
    expect(sandbox.read(name)).toContain('example.com/docs');
  });

  test.each([201, 2_000_000])('are refused at %i', async (levels) => {
    const sandbox = new Sandbox();
    sandbox.write(name, textOf(levels));
    expect(await refusalOf(sandbox)).toMatch(/line 1, column \d+: it is nested more than 200 levels deep\.$/);
  });
});

test('dots in strings, comments and numbers are no levels', async () => {
  const sandbox = new Sandbox();
  const dotted = keys(300);
  const lines = [
    `# ${dotted}`,
    `"${dotted}" = '${dotted}'`,
    `b = """\n${dotted} = 1"""`,
    `c = [${'1.5, '.repeat(300)}]`,
  ];
  sandbox.write(FILES.codex, `${lines.join('\n')}\n`);
  await sandbox.ok(add('docs'));
});
