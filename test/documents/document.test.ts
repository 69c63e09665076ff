import { edit, open, refusal, set } from './support.js';

describe.each(['json', 'jsonc', 'toml'])('%s', (format) => {
  test('a blank file is an empty document', () => {
    const document = open('\ufeff \n', format);
    expect(document.get(['s', 'n'])).toBeUndefined();
    expect(document.members([])).toEqual({});
    expect(document.members(['s'])).toEqual({});
    expect(document.edit([{ keyPath: ['s', 'n'], value: undefined }]).toString()).toBe('\ufeff \n');
  });

  test.each(['__proto__', 'constructor'])('%s is an ordinary key', (key) => {
    expect(open(set('', format, 's.a', 1), format).get(['s', key])).toBeUndefined();
    const document = open(set('', format, `s.${key}.${key}`, 1), format);
    expect(Object.keys(document.members(['s']))).toEqual([key]);
    expect(document.get(['s', key, key])).toBe(1);
  });

  test('edits that overlap apply in order', () => {
    const edits = [
      { keyPath: ['n'], value: { a: 1, b: 2 } },
      { keyPath: ['n', 'a'], value: undefined },
      { keyPath: ['n', 'c'], value: 3 },
    ];
    expect(open(edit('', format, edits), format).get(['n'])).toEqual({ b: 2, c: 3 });
  });

  test.each([
    [Buffer.from('\ufeff{}', 'utf16le'), '1:1 it is UTF-16; save it as UTF-8'],
    [Buffer.from('{}', 'utf16le').swap16(), '1:1 it is UTF-16; save it as UTF-8'],
    [Buffer.from('{}\n\0\0\0'), '2:1 it holds a NUL byte'],
    [Buffer.from('\n\n"caf\xe9 au lait"', 'latin1'), '3:5 it is not valid UTF-8'],
  ])('refuses other encodings (%#)', (bytes, expected) => {
    expect(refusal(() => open(bytes, format))).toBe(expected);
  });

  test('many edits take time in proportion', () => {
    const time = (count) => {
      const started = process.cpuUsage();
      let source = '';
      for (const value of [{ url: 'a' }, { url: 'b' }, undefined]) {
        const edits = Array.from({ length: count }, (_, index) => ({ keyPath: ['s', `n${index}`], value }));
        source = edit(source, format, edits, { sorted: true });
      }
      return process.cpuUsage(started).user;
    };
    // Quadratic work would take 400 times as long.
    expect(time(2000) / time(100)).toBeLessThan(150);
  });
});

test.each([
  ['json', (depth) => `{"a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`],
  ['toml', (depth) => `a = ${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}`],
  ['toml', (depth) => `${'a.'.repeat(depth - 1)}a = 1`],
  ['toml', (depth) => `[${'a.'.repeat(depth - 2)}a]`],
])('%s may nest 200 levels and no more (%#)', (format, nested) => {
  expect(open(set(nested(200), format, 'n', 1), format).get(['n'])).toBe(1);
  for (const depth of [201, 100_000]) {
    expect(refusal(() => open(nested(depth), format))).toMatch(/^1:\d+ it is nested more than 200 levels deep$/);
  }
});

test('a deep edit in a large file touches nothing else', () => {
  const project = { history: ['"mcpServers": {} ☕'.repeat(100)], mcpServers: {} };
  const projects = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`/p${index}`, project]));
  const after = set(JSON.stringify({ projects }, null, 2), 'json', 'projects./p500.mcpServers.n', { url: 'u' });
  projects['/p500'] = { ...project, mcpServers: { n: { url: 'u' } } };
  expect(after === JSON.stringify({ projects }, null, 2)).toBe(true);
});
