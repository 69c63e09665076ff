import fc from 'fast-check';
import { type Definition, PROVIDER_IDS } from '../../src/model/definition.js';
import { attempt, Failure } from '../../src/model/errors.js';
import { referencesIn } from '../../src/model/references.js';
import { PROVIDERS } from '../../src/providers/index.js';
import { normalise, refusal, remote, stdio, url } from './helpers.js';

const RUNS = { seed: 20270102, numRuns: 500 };
const CANARY = 'canary-4d1f';

const literal = fc.constantFrom('x', 'a b', '"é\\', '-', '/', 'Bearer ');
const awkward = fc.constantFrom(
  ...['${A}', '${B}', '${A:-d}', '${B:-}', '$${A}', '$${', '${', '}', '$', '$A', '${env:A}', '{env:B}', '${input:i}'],
  ...['${cursor:workspaceFolder}', '${vscode:input:i}', '${opencode:file:f}', '${codex:P(x)}', '${userHome}'],
);
const text = fc
  .array(fc.oneof({ arbitrary: literal, weight: 2 }, awkward), { minLength: 1, maxLength: 3 })
  .map((pieces) => pieces.join(''));
const texts = (...keys: string[]): fc.Arbitrary<Record<string, string>> =>
  fc.dictionary(fc.constantFrom(...keys), text, { maxKeys: 2, noNullPrototype: true });
const settings = fc.record(
  {
    timeout: fc.integer({ min: 1, max: 600 }),
    extras: fc.constant(Object.fromEntries(PROVIDER_IDS.map((id) => [id, { note: { of: [id] } }]))),
  },
  { requiredKeys: [] },
);
const definitions: fc.Arbitrary<Definition> = fc
  .tuple(
    fc.oneof(
      fc.record({ args: fc.array(text, { maxLength: 2 }), env: texts('A', 'B', '__proto__') }).map(stdio),
      fc
        .record({
          transport: fc.constantFrom('http', 'http', 'sse', 'ws'),
          url: fc.oneof(fc.constant(url), text),
          headers: texts('Authorization', 'X-Key'),
        })
        .map(remote),
    ),
    settings,
  )
  .map(([definition, more]) => ({ ...definition, ...more }));

const sources = (definition: Definition): string[] =>
  referencesIn(definition)
    .map(({ source }) => source)
    .sort();

describe.each(PROVIDER_IDS)('%s', (id) => {
  const provider = PROVIDERS[id];
  const command = provider.encode(stdio());

  test('is listed under its id', () => {
    expect(provider.id).toBe(id);
    expect(provider.refusesName?.('docs')).toBeUndefined();
    expect(provider.login.steps('docs')).not.toBe('');
  });

  test('reads back every entry that it writes, with the same references', () => {
    let written = 0;
    fc.assert(
      fc.property(definitions, (definition) => {
        const entry = attempt(() => provider.encode(definition));
        if (entry instanceof Failure) return;
        written++;
        expect(normalise(provider, entry)).toEqual(entry);
        expect(sources(provider.decode(entry))).toEqual(sources(definition));
      }),
      RUNS,
    );
    expect(written).toBeGreaterThan(RUNS.numRuns / 5);
  });

  test('reads any value without crashing, and settles on one spelling', () => {
    const keys = ['type', 'command', 'args', 'env', 'environment', 'env_vars', 'url', 'headers', 'enabled', 'oauth'];
    const value = fc.oneof(text, fc.array(text, { maxLength: 2 }), texts('A'), fc.jsonValue({ maxDepth: 1 }));
    const changes = fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 2 });
    const address = attempt(() => provider.encode(remote()));
    fc.assert(
      fc.property(fc.constantFrom(command, address instanceof Failure ? {} : address), changes, (base, changed) => {
        const entry = attempt(() => normalise(provider, { ...base, ...changed }));
        if (!(entry instanceof Failure)) expect(normalise(provider, entry)).toEqual(entry);
      }),
      RUNS,
    );
  });

  test('keeps a literal command as it is', () => {
    const definition = stdio({ args: ['a b', '"q"', 'C:\\é', ''], env: { MODE: 'x y', EMPTY: '' } });
    expect(provider.decode(provider.encode(definition))).toStrictEqual(definition);
  });

  test("passes on an argument's reference to the definition's own variable", () => {
    const definition = stdio({ args: ['Key:${KEY}'], env: { KEY: 'k' } });
    expect(JSON.stringify(provider.encode(definition))).toContain('"Key:${KEY}"');
    expect(provider.decode(provider.encode(definition))).toEqual(definition);
  });

  test('can name a variable for the guard, where it must and may', () => {
    const forward = (): Definition => provider.decode(provider.encode(stdio({ env: { KEY: '${KEY}' } })));
    if (provider.inherits === 'none') expect(refusal(forward).hint).toContain('--secret');
    else if (provider.inherits !== 'all') expect(forward()).toEqual(stdio({ env: { KEY: '${KEY}' } }));
  });

  test('keeps unknown keys as its own extras, and ignores those of others', () => {
    expect(provider.decode({ ...command, note: [1] }).extras).toEqual({ [id]: { note: [1] } });
    expect(provider.encode(stdio({ extras: { [id === 'zed' ? 'claude' : 'zed']: { note: 1 } } }))).toEqual(command);
  });

  test.each(['command', 'url', 'type'])('lets no extras set %s', (key) => {
    const { message } = refusal(() => provider.encode(stdio({ extras: { [id]: { [key]: CANARY } } })));
    expect(message).toContain(`"${key}"`);
    expect(message).not.toContain(CANARY);
  });

  test.each(['${input:key}', '${file:/key}', `\${${id === 'cursor' ? 'vscode' : 'cursor'}:workspaceFolder}`])(
    'refuses %s with the field and a way out, quoting no value',
    (reference) => {
      const { message, hint } = refusal(() => provider.encode(stdio({ env: { KEY: CANARY + reference } })));
      expect(message).toMatch(new RegExp(`^${provider.title} .* KEY `));
      expect(hint).toContain(`leave ${id} out of --agents`);
      expect(message + hint).not.toContain(CANARY);
    },
  );

  test.each([
    ['a string', CANARY],
    ['a list', [CANARY]],
    ['null', null],
    ['nothing to run or reach', { note: CANARY }],
    ['a command beside a URL', { ...command, url: CANARY }],
    ['a number as a variable', { ...command, env: { [CANARY]: 1 }, environment: { [CANARY]: 1 } }],
    ['a date', { ...command, since: new Date() }],
    ['a bigint', { ...command, limits: [1n] }],
  ])('refuses an entry of %s', (_, entry) => {
    expect(refusal(() => provider.decode(entry)).message).not.toContain(CANARY);
  });
});
