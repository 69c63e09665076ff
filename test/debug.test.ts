import fs from 'node:fs';
import path from 'node:path';
import { withBug } from './support/bug.mjs';
import { McpClient, openGuard, spawnGuard, textOf } from './support/mcp-client.mjs';
import { Mock, tool } from './support/mcp-servers.mjs';
import { repository, Sandbox } from './support/sandbox.mjs';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const MESSAGE = `Broke on ${TOKEN} \x1b[2J`;
const SHOWN = 'TypeError: Broke on [redacted] \\u001b[2J';

const debugging = (kind, message = MESSAGE) => ({ env: { ...withBug(kind, message), AGENTS_PACK_DEBUG: '1' } });

/** The source from the place of the first frame that is ours to the end of that line. */
function firstInSource(stderr: string): string {
  const [, file, line, column] = /^ {4}at (src\/[\w/-]+\.ts):(\d+):(\d+)$/m.exec(stderr);
  return fs
    .readFileSync(path.join(repository, file), 'utf8')
    .split('\n')
    [line - 1].slice(column - 1);
}

test('an INTERNAL error has no stack, and tells how to get one', async () => {
  const { code, stderr } = await new Sandbox().run('mcp list', { env: withBug('lookingForLock', MESSAGE) });
  expect(code).toBe(1);
  expect(stderr).toMatch(/^Error INTERNAL.*AGENTS_PACK_DEBUG=1/s);
  expect(stderr).not.toContain('    at ');
});

describe('AGENTS_PACK_DEBUG=1', () => {
  test('adds a redacted and escaped stack that points into the source, and leaves --json alone', async () => {
    const { code, stdout, stderr } = await new Sandbox().run('mcp list --json', debugging('lookingForLock'));
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ ok: false, error: { code: 'INTERNAL' } });
    expect(stderr.split('\n')[0]).toBe(SHOWN);
    expect(firstInSource(stderr)).toMatch(/^join\(.*LOCK_NAME/);
    expect(stdout + stderr).not.toContain(TOKEN);
    expect(stderr).not.toContain('main.js');
  });

  test('takes no line of a message for a frame', async () => {
    const key = '-----BEGIN PRIVATE KEY-----\n    at hunter2\n-----END PRIVATE KEY-----';
    const { stderr } = await new Sandbox().run('mcp list', debugging('lookingForLock', key));
    expect(stderr).toContain('    at src/');
    expect(stderr).not.toContain('hunter2');
  });

  test.each(['mcp get missing', 'mcp list --no-such-flag'])('adds nothing to the refusal of %s', async (line) => {
    const box = new Sandbox();
    expect(await box.run(line, { env: { AGENTS_PACK_DEBUG: '1' } })).toEqual(await box.run(line));
  });

  test.each(['lateException', 'lateRejection'])('covers a %s, without a second JSON object', async (kind) => {
    const { code, stdout, stderr } = await new Sandbox().run('mcp list --json', debugging(kind));
    expect(code).toBe(1);
    expect(JSON.parse(stdout).ok).toBe(true);
    expect(stderr.split('\n')[0]).toBe(SHOWN);
    expect(stderr).toContain('Error INTERNAL');
    expect(stderr).not.toContain(TOKEN);
  });

  test('covers a request that the guard fails to answer, but not one that it refuses', async () => {
    const box = new Sandbox();
    await Mock.guarded(box);
    const agent = new McpClient(spawnGuard(box, 'mock', debugging('shakingHands')));
    await expect(agent.request('no/such/method')).rejects.toThrow('-32601');
    await expect(agent.initialize()).rejects.toThrow('Broke');
    await agent.close();
    expect(agent.stderr.split('\n')[0]).toBe(SHOWN);
    expect(firstInSource(agent.stderr)).toMatch(/^find\(/);
  });

  test("covers the guard's comparison of tools", async () => {
    const box = new Sandbox();
    (await Mock.guarded(box)).set({ tools: [tool('unapproved')] });
    const agent = await openGuard(box, 'mock', debugging('comparingTools'));
    expect(textOf(await agent.call('read'))).toContain('AGENTS_PACK_DEBUG=1');
    await agent.close();
    expect(agent.stderr).toContain(SHOWN);
    expect(firstInSource(agent.stderr)).toMatch(/^toSorted\(/);
  });
});
