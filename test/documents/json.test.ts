import { renderEntry } from '../../src/documents/document.js';
import { edit, open, refusal, set } from './support.js';

describe('adding, then removing', () => {
  test.each([
    ['two spaces', '{\n  "a": 1\n}\n', '{\n  "a": 1,\n  "n": {\n    "u": 1\n  }\n}\n'],
    ['tabs and CRLF', '{\r\n\t"a": 1\r\n}', '{\r\n\t"a": 1,\r\n\t"n": {\r\n\t\t"u": 1\r\n\t}\r\n}'],
    ['minified', '{"a":1}', '{"a":1,"n":{"u":1}}'],
    ['one line', '{ "a": 1 }\n', '{ "a": 1, "n": {"u": 1} }\n'],
    ['a byte order mark', '\ufeff{"é":"☕"}', '\ufeff{"é":"☕","n":{"u":1}}'],
    ['a trailing comma', '{"a":1,}', '{"a":1,"n":{"u":1},}'],
    ['a comment', '{\n "a": 1 // x, y\n}', '{\n "a": 1, // x, y\n "n": {\n  "u": 1\n }\n}'],
    ['a bare object', '{}\n', '{\n  "n": {\n    "u": 1\n  }\n}\n'],
    ['odd numbers', '{"9":1.50,"1":12345678901234567890}', '{"9":1.50,"1":12345678901234567890,"n":{"u":1}}'],
    ['a lone CR, then a blank line', '{\r"a":1\n\n}', '{\r"a":1,\n"n":{\r"u":1\r}\n\n}'],
  ])('%s', (_name, before, after) => {
    expect(set(before, 'jsonc', 'n', { u: 1 })).toBe(after);
    expect(set(after, 'jsonc', 'n')).toBe(before);
  });
});

test.each([
  ['', ''],
  [' \n', ' \n'],
  ['// note', '// note\n'],
])('a blank file %j gets its containers', (before, kept) => {
  const after = set(before, 'jsonc', 's.n', [1]);
  expect(after).toBe(`${kept}{\n  "s": {\n    "n": [\n      1\n    ]\n  }\n}\n`);
  expect(set(after, 'jsonc', 's.n')).toBe(`${kept}{\n  "s": {}\n}\n`);
});

test('removing keeps the comments around an entry', () => {
  const before = '{\n  "a": 1, // a\n  // above\n  "n": { /* inside */ } // beside\n  // below\n}';
  expect(set(before, 'jsonc', 'n')).toBe('{\n  "a": 1 // a\n  // above\n  // beside\n  // below\n}');
  expect(set('{"a":1, // a\n"n":2}', 'jsonc', 'n')).toBe('{"a":1 // a\n}');
});

test('an update changes only what differs', () => {
  const before = '{"n": {\n  // why\n  "u": "old",\n  "t": 1.0,\n  "args": ["a", /* keep */ "b"],\n  "x": 1\n}}';
  expect(set(before, 'jsonc', 'n', { args: ['a', 'b', 'c'], t: 1, u: 'new', y: 2 })).toBe(
    '{"n": {\n  // why\n  "u": "new",\n  "t": 1.0,\n  "args": ["a", /* keep */ "b", "c"],\n  "y": 2\n}}',
  );
});

test('the last duplicate counts, and a removal takes them all', () => {
  const source = '{"n":1,"a":0,"\\u006e":2}';
  expect(open(source, 'json').get(['n'])).toBe(2);
  expect(set(source, 'json', 'n', 3)).toBe('{"n":1,"a":0,"\\u006e":3}');
  expect(set(source, 'json', 'n')).toBe('{"a":0}');
});

test('sorted keys go in code-unit order, above the comment of the next', () => {
  const edits = ['z', '9', 'B', '10'].map((key) => ({ keyPath: [key], value: 0 }));
  expect(edit('{\n  // a\n  "a": 1\n}', 'jsonc', edits, { sorted: true })).toBe(
    '{\n  "10": 0,\n  "9": 0,\n  "B": 0,\n  // a\n  "a": 1,\n  "z": 0\n}',
  );
  expect(edit('', 'json', edits, { sorted: true }).replace(/\s/g, '')).toBe('{"10":0,"9":0,"B":0,"z":0}');
  const whole = [{ keyPath: ['s'], value: { z: 0, m: 0, a: 0 } }];
  expect(edit('{"s":{"m":0}}', 'json', whole, { sorted: true })).toBe('{"s":{"a":0,"m":0,"z":0}}');
});

test.each([
  ['{\n  "a": 1\n  "b": 2\n}', '3:3 a comma is missing'],
  ['{"é": "secr', '1:12 it ends in mid-value'],
  ['{"a": tr', '1:9 it ends in mid-value'],
  ['{"a": 1,}', '1:8 it has a trailing comma, which plain JSON does not allow'],
  ['// x\n{}', '1:1 it has a comment, which plain JSON does not allow'],
  ["{'a': 1}", '1:2 a key in double quotes is missing'],
  ['{"a" 1}', '1:6 a colon is missing'],
  ['{"a": secret}', '1:7 a value is missing or not valid'],
  ['{"a": "C:\\Users"}', '1:11 a backslash starts no valid escape'],
  ['{"a": "x\n}', '1:9 a string is not closed'],
  ['{"a": 01}', '1:7 a number starts with a zero'],
  ['{"a": [1}', '1:9 the brackets do not match'],
  ['{"a":\u00a01}', '1:6 it has a no-break space, where only a plain one may stand'],
  ['{\n\u00a0"a": 1}', '2:1 it has a no-break space, where only a plain one may stand'],
  ['{}{}', '1:3 there is more text after the end'],
])('refuses %j', (source, expected) => {
  expect(refusal(() => open(source, 'json'))).toBe(expected);
});

test('a container that is not an object is refused where it stands', () => {
  const document = open('{\n  "s": null\n}', 'json');
  expect(document.get(['s'])).toBeNull();
  expect(refusal(() => document.members(['s']))).toBe('2:8 a value is not an object');
  expect(refusal(() => document.edit([{ keyPath: ['s', 'n'], value: 1 }]))).toBe('2:8 a value is not an object');
  expect(refusal(() => open(' []', 'json').get(['s']))).toBe('1:2 the top level is not an object');
});

test('an edit that would not read back is refused', () => {
  expect(refusal(() => set('{}', 'json', 'n', Number.NaN))).toBe('1:1 the edit could not be proved safe');
});

test('an entry is rendered alone', () => {
  expect(renderEntry('json', ['s', 'docs'], { url: 'u' })).toBe('"docs": {\n  "url": "u"\n}');
});
