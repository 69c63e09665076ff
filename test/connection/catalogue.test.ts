import * as v from 'valibot';
import { catalogueDigest, compareCatalogues, isReadOnly, RecordingSchema } from '../../src/model/catalogue.js';
import { tool } from '../support/mcp-servers.mjs';

test('the digest ignores the order of tools and keys', () => {
  const one = { tools: [{ name: 'a', inputSchema: { x: 1, y: 2 } }, tool('b')] };
  const other = { tools: [tool('b'), { inputSchema: { y: 2, x: 1 }, name: 'a' }] };
  expect(catalogueDigest(one)).toMatch(/^sha256:[0-9a-f]{64}$/);
  expect(catalogueDigest(one)).toBe(catalogueDigest(other));
});

test('the digest covers the instructions and every field, known or not', () => {
  const fields = [{}, { description: '' }, { future: null }, { constructor: 1 }, JSON.parse('{"__proto__":1}')];
  const catalogues = [
    ...fields.map((more) => ({ tools: [tool('a', more)] })),
    { instructions: 'x', tools: [tool('a')] },
  ];
  expect(new Set(catalogues.map(catalogueDigest)).size).toBe(catalogues.length);
});

test('changes are grouped by name', () => {
  const approved = { tools: [tool('same'), tool('gone'), tool('edited')] };
  const candidate = { tools: [tool('constructor'), tool('edited', { title: 'New' }), tool('same')] };
  expect(compareCatalogues(approved, candidate)).toEqual({
    added: ['constructor'],
    changed: ['edited'],
    removed: ['gone'],
    unchanged: ['same'],
  });
});

test('only a plain true marks a tool read-only', () => {
  const marks = [{ readOnlyHint: true }, { readOnlyHint: 'true' }, {}, null];
  expect(marks.map((annotations) => isReadOnly(tool('a', { annotations })))).toEqual([true, false, false, false]);
});

test('a stored recording needs its parts, and a name for each tool', () => {
  const lists = { prompts: [], resources: [], resourceTemplates: [] };
  const rest = { era: 'legacy', protocolVersion: '2025-11-25', serverInfo: {}, capabilities: {}, ...lists };
  expect(v.is(RecordingSchema, { ...rest, catalogue: { tools: [tool('a')] } })).toBe(true);
  expect(v.is(RecordingSchema, { ...rest, catalogue: { tools: [{}] } })).toBe(false);
  expect(v.is(RecordingSchema, { catalogue: { tools: [] } })).toBe(false);
});
