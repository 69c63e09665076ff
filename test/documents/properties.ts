import assert from 'node:assert/strict';
import fc from 'fast-check';
import { getNodeValue, parseTree, visit } from 'jsonc-parser';
import { DocumentError } from '../../src/documents/document.js';
import { canonical, isRecord, mapValues, own } from '../../src/model/json.js';
import { containerPath, damaged, edits, jsonText, keyPath, readToml, succeeds, tomlText, value } from './generators.js';
import { edit, open, refusal } from './support.js';

// The editors are checked against other parsers and a naive model. The tests run this briefly, and the fuzzer at length.

function readJsonc(source) {
  const errors = [];
  const tree = parseTree(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  assert.equal(errors.length, 0);
  return tree ? getNodeValue(tree) : {};
}

const FORMATS = {
  json: { source: jsonText(false), read: (source) => (/^[ \t\r\n]*$/.test(source) ? {} : JSON.parse(source)) },
  jsonc: { source: jsonText(true), read: readJsonc },
  toml: { source: tomlText(), read: readToml },
};

const at = (data, path) => path.reduce((inner, key) => (isRecord(inner) ? own(inner, key) : undefined), data);
const assertSame = (actual, expected) => assert.equal(canonical(actual), canonical(expected));

/** Whether something on the way to a key is not a container. */
function isBlocked(data, path) {
  return path.map((_, depth) => at(data, path.slice(0, depth))).some((each) => each !== undefined && !isRecord(each));
}

function modelEdit(data, [key, ...rest], next) {
  if (key === undefined) return next;
  if (!isRecord(data) && next === undefined) return data;
  const record = isRecord(data) ? data : {};
  return { ...record, [key]: modelEdit(own(record, key), rest, next) };
}

/** Drops the empty tables on the way to a removed key, since TOML may have nothing left to spell them with. */
function pruned(data, paths) {
  return mapValues(data, (member, key) => {
    const below = paths.filter((path) => path.length > 1 && path[0] === key).map((path) => path.slice(1));
    const inner = below.length > 0 && isRecord(member) ? pruned(member, below) : member;
    return below.length > 0 && canonical(inner) === '{}' ? undefined : inner;
  });
}

function assertOnlyInserted(shorter, longer) {
  let matched = 0;
  for (let index = 0; index < longer.length; index++) if (longer[index] === shorter[matched]) matched++;
  assert.equal(matched, shorter.length, `${JSON.stringify(shorter)} is not within ${JSON.stringify(longer)}`);
}

/** The comments of a JSONC text, but for those inside the members at a key path. */
function commentsOutside(source, path) {
  const members = (node, key) =>
    (node.type === 'object' ? node.children : []).filter((m) => m.children[0].value === key);
  const parent = path
    .slice(0, -1)
    .reduce((node, key) => node && members(node, key).at(-1)?.children[1], parseTree(source));
  const spans = (parent ? members(parent, path.at(-1)) : []).map((m) => [m.offset, m.children[1]]);
  const comments = [];
  visit(source, {
    onComment(offset, length) {
      const inside = spans.some(([start, last]) => offset > start && offset < last.offset + last.length);
      if (!inside) comments.push(source.slice(offset, offset + length));
    },
  });
  return comments;
}

export function propertiesOf(format) {
  const { source, read } = FORMATS[format];
  return {
    'accepts and reads just what the reference parser does': fc.property(damaged(source), keyPath, (text, path) => {
      if (!succeeds(() => read(text))) return assert.throws(() => open(text, format), DocumentError);
      // The one thing that we refuse and smol-toml may accept.
      if (refusal(() => open(text, format))?.endsWith('a date is not valid')) return;
      const document = open(text, format);
      if (isBlocked(read(text), path)) return assert.throws(() => document.get(path), DocumentError);
      assertSame(document.get(path), at(read(text), path));
      // Damage that leaves a file valid gives spellings that no generator thought of.
      document.edit([{ keyPath: path, value: 1 }]);
    }),

    'edits give the values that a naive model gives': fc.property(source, edits, fc.boolean(), (text, all, sorted) => {
      const before = read(text);
      const changes = all.filter((change) => !isBlocked(before, change.keyPath));
      const expected = changes.reduce((data, change) => modelEdit(data, change.keyPath, change.value), before);
      const after = read(edit(text, format, changes, { sorted }));
      const removed = changes.filter((change) => change.value === undefined).map((change) => change.keyPath);
      assertSame(pruned(after, removed), pruned(expected, removed));
    }),

    'adding only inserts, and removing in any order gives the bytes back': fc.property(
      source,
      containerPath,
      fc.uniqueArray(fc.tuple(fc.constantFrom('0', 'aa', 'new', 'z z'), value, fc.nat()), {
        minLength: 1,
        selector: ([name]) => name,
      }),
      fc.record({ sorted: fc.boolean(), addTogether: fc.boolean(), removeTogether: fc.boolean() }),
      (text, wanted, entries, { sorted, addTogether, removeTogether }) => {
        const parent = isBlocked(read(text), [...wanted, '']) ? [] : wanted;
        const apply = (start, changes, together) =>
          (together ? [changes] : changes.map((change) => [change])).reduce(
            (current, batch) => edit(current, format, batch, { sorted }),
            start,
          );
        // In TOML a bare value may need a header for its table, which then stays. An entry is always a table.
        const additions = entries.map(([name, inner]) => ({
          keyPath: [...parent, name],
          value: format === 'toml' ? { inner } : inner,
        }));
        const added = apply(text, additions, addTogether);
        assertOnlyInserted(text, added);
        const removals = entries.toSorted((a, b) => a[2] - b[2]).map(([name]) => ({ keyPath: [...parent, name] }));
        const restored = apply(added, removals, removeTogether);
        if (Object.keys(at(read(text), parent) ?? {}).length > 0) assert.equal(restored, text);
        else assertSame(at(read(restored), parent) ?? {}, {});
      },
    ),

    'removing only deletes, and keeps the comments around': fc.property(source, keyPath, (text, wanted) => {
      const path = isBlocked(read(text), wanted) ? wanted.slice(0, 1) : wanted;
      const removed = edit(text, format, [{ keyPath: path, value: undefined }]);
      assertOnlyInserted(removed, text);
      assert.equal(at(read(removed), path), undefined);
      if (format === 'jsonc') assert.deepEqual(commentsOutside(removed, path), commentsOutside(text, path));
    }),
  };
}
