import { findSecrets, redact, redactForeign, redactText, redactTokens } from '../../src/model/secrets.js';
import { dice } from '../support/faults.mjs';
import { HARMLESS, SECRET } from './credential-cases.js';
import { fill } from './fill.js';

const FILLS = 20;
const HEX = '9f86d081884c7d659a2feaa0c55ad015';
const MIX = 'q7Xk2PzV9wLm4RtB8nJc5HdY';
const GITHUB = `ghp_${'a1'.repeat(18)}`;
const VALUE = expect.stringMatching(/^value:[\da-f]{8}$/);
const PLACE = expect.stringMatching(/^place:[\da-f]{8}$/);

function fills(line: string): ReturnType<typeof fill>[] {
  const luck = dice(line.length);
  return Array.from({ length: FILLS }, () => fill(line, luck));
}

function valuesIn(entry: unknown, plain?: string[]): string[] {
  return findSecrets(entry, plain).map(({ value }) => value);
}

test.each(SECRET)('finds just the credential in %s', (line) => {
  const wrong = fills(line).filter(({ entry, secrets }) => valuesIn(entry).join('\n') !== secrets.join('\n'));
  // Now and then, a short random text happens to read like a word.
  expect(wrong.slice(2)).toEqual([]);
});

test.each(HARMLESS)('finds none in %s', (line) => {
  expect(fills(line).flatMap(({ entry }) => valuesIn(entry))).toEqual([]);
});

test('the suggested name frees its value, or all of a named one, and is safe to print', () => {
  for (const { entry } of SECRET.flatMap(fills)) {
    const [first, ...others] = findSecrets(entry);
    if (!first) continue;
    expect(first.name).toMatch(/^\w[\w.-]{0,40}$|^(?:value|place):[\da-f]{8}$/);
    const left = first.name.includes(':') ? others.map(({ value }) => value) : [];
    expect([entry, valuesIn(entry, [first.name])]).toEqual([entry, left]);
  }
});

test.each([
  ['obvious', 'GITHUB_TOKEN', { env: { GITHUB_TOKEN: MIX } }],
  ['obvious', 'DB_PASSWORD', { env: { DB_PASSWORD: 'swordfish' } }],
  ['obvious', 'Authorization', { headers: { Authorization: `Bearer ${MIX}` } }],
  ['obvious', 'api-key', { args: ['--api-key', HEX] }],
  ['obvious', 'api-key', { args: [`--api-key=${HEX}`] }],
  ['obvious', 'API_KEY', { args: ['-e', `API_KEY=${HEX}`] }],
  ['obvious', 'Authorization', { args: ['--header', `Authorization: Bearer ${MIX}`] }],
  ['obvious', 'api_key', { url: `https://example.com/mcp?a=1&api_key=${HEX}` }],
  ['obvious', 'DB', { args: ['-e', 'DB=postgres://app:tiger@db/shop'] }],
  ['obvious', PLACE, { args: ['postgres://app:tiger@db/shop'] }],
  ['obvious', VALUE, { args: [GITHUB] }],
  // Locks hold these, so they must never become obvious.
  ['likely', 'DBPASS', { env: { DBPASS: MIX } }],
  ['likely', 'APPKEY', { env: { APPKEY: HEX } }],
  ['likely', 'Authentication', { headers: { Authentication: HEX } }],
  ['likely', 'apikey', { args: ['--header', `apikey:${HEX}`] }],
  ['likely', 'Password', { env: { CONNECTION: `Server=db; Password = ${MIX};` } }],
  ['likely', 'API_KEY', { env: { API_KEY: `/${MIX}/${MIX}` } }],
  ['likely', 'TOKEN', { args: [`-eTOKEN=${HEX}`] }],
  ['likely', 'token', { args: ['-token', 'x'] }],
  ['likely', 'config', { url: `https://example.com/mcp?config=${btoa(`{"token":"${HEX}"}`)}` }],
  ['unsure', VALUE, { url: `https://example.com/${HEX}/mcp` }],
  ['unsure', 'ACME', { args: ['-e', `ACME=${HEX}`] }],
  ['unsure', VALUE, { args: ['-uroot', `-p${MIX}`] }],
  ['unsure', PLACE, { args: ['-u', 'root', '-p', 'tiger'] }],
  ['unsure', VALUE, { args: [HEX] }],
])('is %s of %s in %j', (certainty, name, entry) => {
  expect(findSecrets(entry)).toMatchObject([{ certainty, name }]);
});

test.each([
  ['e', { args: ['-e', `DBPASS=${GITHUB}`] }],
  ['e', { args: ['-e', 'DB=postgres://app:tiger@db/shop'] }],
  ['token', { args: [GITHUB] }],
  ['password', { args: ['postgres://app:tiger@db/shop'] }],
  ['header', { args: ['--header', `Authorization: Bearer ${MIX}`] }],
  ['y', { args: ['-y', `${MIX}${MIX}`] }],
  ['url', { url: `https://example.com/mcp?code=${MIX}` }],
  ['code', { args: [`https://example.com/mcp?code=${MIX}`] }],
  ['header', { args: ['--header', `Authentication: Bearer ${MIX}`] }],
  ['bearer', { args: [`X-Token: Bearer ${MIX}`] }],
  ['API_KEY_HEADER', { env: { API_KEY_HEADER: `token=${HEX}` } }],
  ['key_header', { args: [`key_header=${GITHUB}`] }],
])('keeps the effect of %s in the plain list of a lock, for %j', (name, entry) => {
  expect(valuesIn(entry)).toHaveLength(1);
  expect(valuesIn(entry, [name])).toEqual([]);
});

test('--plain frees no credential that has another name', () => {
  const url = `https://example.com/${HEX}/mcp?key=${MIX}&password=tiger1`;
  expect(valuesIn({ url }, ['url'])).toEqual([MIX, 'tiger1']);
  expect(valuesIn({ url }, ['key'])).toEqual(['tiger1']);
  expect(valuesIn({ env: { A: HEX, B: MIX } }, ['a'])).toEqual([MIX]);
});

test('a credential in the place of a name does not become the name', () => {
  const names = findSecrets({ args: [`${MIX}_token=abcdef`, `--${GITHUB}`, MIX] }).map(({ name }) => name);
  expect(names).toEqual([VALUE, PLACE, VALUE, VALUE]);
  expect(findSecrets({ args: ['-u', 'me', '-p', 'my_pass=word'] })).toMatchObject([{ name: PLACE }]);
});

test('a number changes only when it is a credential', () => {
  expect(redact({ pin: 4821, token: 0, port: 8080 })).toEqual({ pin: '[redacted]', token: 0, port: 8080 });
});

test.each([
  `/tmp/agents-pack-${MIX}/home/.claude.json is not valid JSON.`,
  `Cannot read C:\\Users\\me\\AppData\\Local\\Temp\\${MIX}\\config.toml.`,
  `The tools changed from sha256:${HEX}${HEX}.`,
  `Built from commit ${HEX}12345678`,
  `/opt/${MIX}/bin/node /opt/${HEX}/bin/run.js mcp serve token --scope user`,
  'Invalid token: expired',
  'token: the server did not answer',
  'Flag --password expects a value',
  'The secret password of auth-server2 is missing.',
  'AcmeCorpHRDocsSearchV2',
  'sk-learn-experiments-2025',
])('leaves %s as it is', (text) => {
  expect([redactText(text), redactTokens(text)]).toEqual([text, text]);
});

test('stops opening encodings at a fixed depth, and takes what is left for a credential', () => {
  let packed = '{"debug":true}';
  for (let depth = 0; depth < 20; depth++) packed = btoa(`a=${packed}`);
  expect(valuesIn(packed)).toEqual([packed]);
});

// At this size, a search that is quadratic runs into the test's time-out.
const LARGE = 1_000_000;

test('redacts a large line with many members', () => {
  const line = (value: string): string => `"token":"${value}",`.repeat(LARGE / 5);
  expect(redactText(line('abcdef')) === line('[redacted]')).toBe(true);
});

test.each(['a', '/', ' ', '\\', '${', 'key=', 'key=/a/', '--a ', 'a://a:', '%25', "token='"])(
  'gets through a long run of %j',
  (unit) => {
    const hidden = redactForeign({ args: [`${unit.repeat(LARGE / unit.length)} @ ${GITHUB}`] }, undefined, ['other']);
    expect(hidden.args[0].includes(GITHUB)).toBe(false);
  },
);
