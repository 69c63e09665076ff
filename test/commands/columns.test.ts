import { createRequire } from 'node:module';
import { cut } from '../../src/views/layout.js';
import { Sandbox } from '../support/sandbox.mjs';

// The source runs as a CommonJS bundle.
globalThis.require = createRequire(import.meta.url);

test('a table lines up by the columns that a name takes', async () => {
  const box = new Sandbox();
  const padded = { abcdefgh: '', 日本語: '  ', 'a🚀': '     ', 'cafe\u0301': '    ' };
  const entries = Object.keys(padded).map((name) => [name, { command: 'node' }]);
  box.write('.cursor/mcp.json', { mcpServers: Object.fromEntries(entries) });
  const { stdout } = await box.run('mcp status');
  for (const [name, padding] of Object.entries(padded))
    expect(stdout).toContain(`\n${name}${padding}${' '.repeat(15)}-`);
});

test.each([
  ['abcdef', 6, 'abcdef'],
  ['abcdefg', 6, 'abcde…'],
  ['日本語', 6, '日本語'],
  ['日本語版', 6, '日本…'],
  ['ab🚀🚀🚀', 6, 'ab🚀…'],
  ['a👨‍👩‍👧bcdef', 4, 'a👨‍👩‍👧…'],
  ['cafe\u0301', 4, 'cafe\u0301'],
  ['cafe\u0301 noir', 5, 'cafe\u0301…'],
])('%s is cut to %i columns', (text, width, expected) => {
  expect(cut(text, width)).toBe(expected);
});

test('a table of plain names loads no library', async () => {
  const box = new Sandbox();
  const spy = box.write('spy.cjs', `process.on('exit', () => console.error(Object.keys(require.cache)))`);
  const loadedFor = async (name: string): Promise<string> => {
    box.write('.cursor/mcp.json', { mcpServers: { [name]: { command: 'node' } } });
    return (await box.run('mcp status', { node: ['--require', spy] })).stderr;
  };
  expect(await loadedFor('docs')).not.toContain('string-width');
  expect(await loadedFor('日本語')).toContain('string-width');
});
