import { renderEntry } from '../../src/documents/document.js';
import { open, refusal, set } from './support.js';

describe('adding, then removing', () => {
  test.each([
    ['an empty file', '', '[s.n]\nu = 1\n'],
    ['a last comment', 'a = 1\n# end\n', 'a = 1\n# end\n\n[s.n]\nu = 1\n'],
    ['no final line end', 'a = 1', 'a = 1\n\n[s.n]\nu = 1'],
    ['CRLF and a byte order mark', '\ufeffa = 1\r\n', '\ufeffa = 1\r\n\r\n[s.n]\r\nu = 1\r\n'],
    ['indented siblings', ' [s.a]\n   u = 0\n', ' [s.a]\n   u = 0\n\n [s.n]\n   u = 1\n'],
    ['dotted keys', 's.a.u = 0\n', 's.a.u = 0\n\n[s.n]\nu = 1\n'],
    ['an inline table', 's = { a = 0 } # x\n', 's = { a = 0, n = { u = 1 } } # x\n'],
    ['an empty inline table', 's = {}\n', 's = { n = { u = 1 } }\n'],
    ['an inline table of TOML 1.1', 's = {\n  a = 0, # x\n}\n', 's = {\n  a = 0, # x\n  n = { u = 1 },\n}\n'],
    ['a header in a string', 'a = """\n[s.n]\n"""\n', 'a = """\n[s.n]\n"""\n\n[s.n]\nu = 1\n'],
  ])('%s', (_name, before, after) => {
    expect(set(before, 'toml', 's.n', { u: 1 })).toBe(after);
    expect(set(after, 'toml', 's.n')).toBe(before);
  });
});

test.each([
  [
    'sub-tables, wherever they stand',
    '# above\n[s."n"] # beside\n# inside\nu = 1\n\n# next\n[t]\na = 1\n\n[s.n.env]\nA = "b"\n\n[[s.n.list]]\n# below\n',
    '# above\n\n# next\n[t]\na = 1\n# below\n',
  ],
  ['the first table', '[s.n]\nu = 1\n\n[s.n.env]\n\n[t]\n', '[t]\n'],
  ['dotted keys', 's.n.u = 1\ns.a.u = 2\ns . n.v = 3 # note\n', 's.a.u = 2\n# note\n'],
  ['dotted keys in an inline table', 's = { n.u = 1, a = 2, n.v = 3 }', 's = { a = 2 }'],
])('removes %s', (_name, before, after) => {
  expect(set(before, 'toml', 's.n')).toBe(after);
});

test('an update changes only what differs', () => {
  const before = `[s.n]\n# why\nu = 'old' # note\nt = 20.0\nargs = [\n  "a", # keep\n]\nx = 1\n\n[s.n.env]\nA = 'a'\n`;
  const entry = { u: 'new', t: 20, args: ['a', 'b'], env: { A: 'a', B: 'b' }, headers: { H: 'h' } };
  expect(set(before, 'toml', 's.n', entry)).toBe(
    `[s.n]\n# why\nu = "new" # note\nt = 20.0\nargs = [\n  "a", # keep\n  "b",\n]\nheaders = { H = "h" }\n\n[s.n.env]\nA = 'a'\nB = "b"\n`,
  );
});

test('a table of dotted keys stays when an update empties it', () => {
  expect(set('[n]\nenv.A = 1\n', 'toml', 'n', { env: {} })).toBe('[n]\n\n[n.env]\n');
});

test('big integers and dates do not matter', () => {
  const before = 'a = 9223372036854775807\nb = 1979-05-27 07:32:00.123456Z\nc = [07:32, 1979-05-27 ]\n';
  expect(set(before, 'toml', 'n', {})).toBe(`${before}\n[n]\n`);
});

test('any string and key is written as TOML 1.0', () => {
  expect(renderEntry('toml', ['s', 'a.b'], { '': '"\\\n\x1b\x7fé', env: { 'x y': [1e20] } })).toBe(
    '[s."a.b"]\n"" = "\\"\\\\\\n\\u001b\\u007fé"\nenv = { "x y" = [1e+20] }',
  );
});

test.each([
  [null, '1:1 TOML has no null'],
  ['\ud83d', '1:1 TOML cannot hold half of a surrogate pair'],
])('refuses to write %j', (value, expected) => {
  expect(refusal(() => set('', 'toml', 'n', value))).toBe(expected);
});

test.each([
  ['[s.a]\n[s."a"]\n', '2:2 a table is defined twice'],
  ['a = 1\na = "secret"\n', '2:1 a key is defined twice'],
  ['a = "secr', '1:5 it ends in mid-value'],
  ['a = secret\n', '1:5 a value is missing or not valid'],
  ['a =\u00a01\n', '1:4 it has a no-break space, where only a plain one may stand'],
  ['\u00a0a = 1\n', '1:1 it has a no-break space, where only a plain one may stand'],
  ['# Mine\ra = 1\r', '1:7 a line ends in a carriage return alone'],
  ['a = [1 2]\n', '1:8 a comma or a closing bracket is missing'],
  ['a = "C:\\dir"\n', '1:9 a backslash starts no valid escape'],
  ['a = [\n  1979-=5-27,\n]\n', '2:3 a date is not valid'],
  ['\ufeff\ufeffa = 1\n', '1:1 it has two byte order marks'],
])('refuses %j', (source, expected) => {
  expect(refusal(() => open(source, 'toml'))).toBe(expected);
});

test.each([
  ['a = 1\ns = 2\n', ['s'], '2:5'],
  ['a = 1\n[[s]]\n', ['s'], '2:1'],
  ['s = { a = 1, n = [] }', ['s', 'n'], '1:18'],
])('a container that is not a table is refused where it stands: %j', (source, keyPath, position) => {
  const document = open(source, 'toml');
  expect(refusal(() => document.members(keyPath))).toBe(`${position} a value is not a table`);
  expect(refusal(() => document.get([...keyPath, 'x']))).toBe(`${position} a value is not a table`);
});
