import { attempt } from '../../src/model/errors.js';
import { inputFromText } from '../../src/model/input.js';
import { checkNewServer, checkServer } from '../../src/model/rules.js';
import { questionIn } from '../../src/model/secret-advice.js';
import { findSecrets, redactText } from '../../src/model/secrets.js';
import { moveToVariables } from '../../src/planning/literal-secrets.js';
import { dice } from '../support/faults.mjs';
import { SECRET } from './credential-cases.js';
import { fill } from './fill.js';

const KEY = 'q7Xk2PzV9wLm4RtB8nJc5HdY';
const OTHER = '9f86d081884c7d659a2feaa0c55ad015';

function serverWith(part: object) {
  const base =
    'url' in part || 'headers' in part
      ? { transport: 'http', url: 'https://x.example', headers: {} }
      : { transport: 'stdio', command: 'srv', args: [], env: {} };
  return { definition: { ...base, ...part }, plain: [] };
}

const refusalOf = (part: object) => attempt(() => checkNewServer('a', serverWith(part), undefined, []));

test.each([
  [{ env: { API_KEY: KEY } }, 'variable API_KEY.', '${API_KEY} in its place'],
  [{ env: { DATABASE_URL: `postgres://u:${KEY}@h/db` } }, 'u:[redacted]@h', "'postgres://u:${DATABASE_PASSWORD}@h/db'"],
  [{ env: { JDBC_URL: `jdbc:oracle:thin:scott/${KEY}@db` } }, 'scott/[redacted]', 'scott/${JDBC_PASSWORD}@db'],
  [{ env: { ZAP_URL: `https://x.example/${KEY}/sse` } }, 'variable ZAP_URL', '/${ZAP_KEY}/sse'],
  [{ env: { API_TOKEN: `Bearer ${KEY}` } }, 'Bearer [redacted]', "'Bearer ${API_TOKEN_SECRET}'"],
  [{ url: `https://x.example/s/${KEY}/mcp` }, '/s/[redacted]/mcp', "'https://x.example/s/${A_KEY}/mcp'"],
  [{ url: `https://x.example/${KEY}/${OTHER}` }, '/[this]/[redacted]', '/${A_KEY}/[redacted]'],
  [{ args: ['-uroot', `-p${KEY}`] }, 'argument 2, which reads "-p[redacted]"', "'-p${A_PASSWORD}'"],
  [{ args: ['-e', `DB=postgres://u:${KEY}@h/db`] }, '(DB)', "'DB=postgres://u:${A_DB_PASSWORD}@h/db'"],
  [{ args: ['--header', `Authorization: Bearer ${KEY}`] }, '(Authorization)', 'Bearer ${A_TOKEN}'],
  [{ args: ['run', KEY] }, 'argument 2, after "run"', '${A_TOKEN} in its place'],
])('shows which value of %j it means, and the text to write', (part, where, what) => {
  const { message, hint } = refusalOf(part);
  expect(message).toContain(where);
  expect(hint).toContain(what);
});

test('no refusal tells a secret, or loses words when it is redacted for output', () => {
  for (const line of SECRET) {
    const { entry } = fill(line, dice(1));
    const { message = '', hint } = refusalOf(entry) ?? {};
    const told = findSecrets(entry).filter(({ value }) => value.length > 12 && (message + hint).includes(value));
    expect([line, told]).toEqual([line, []]);
    expect(redactText(message)).toBe(message);
  }
});

test.each([
  [{ extras: { cursor: { auth: { CLIENT_SECRET: KEY } } } }, 'Write ${env:A_CLIENT_SECRET} in its place'],
  [{ extras: { claude: { oauth: { clientSecret: KEY } } } }, 'Take it out by hand'],
  [{ env: { ACME: `\${ACME:-${KEY}}` } }, 'no default'],
])('offers for %j only what works there', (part, advice) => {
  const refusal = refusalOf(part);
  expect(refusal.hint).toContain(advice);
  expect(refusal.hint).not.toMatch(/\$\{(?!env:)/);
  expect(questionIn(refusal).fitsKeyring).toBe(false);
});

test('there is nothing to ask about a secret in a lock, which no answer would move', () => {
  const refusal = attempt(() => checkServer('a', serverWith({ env: { API_KEY: KEY } })));
  expect([refusal.details.literalSecret, questionIn(refusal)]).toEqual(['API_KEY', undefined]);
});

test("a part never takes its variable's name, even where that holds the part", () => {
  const { value } = moveToVariables('a', { env: { DB_URL: `mysql://u:${KEY}@h` } }, [], { DB_URL: KEY });
  expect(value.env.DB_URL).toBe('mysql://u:${DB_PASSWORD}@h');
});

test.each([
  ['${Z_URL}', 'url'],
  ['${ENDPOINT}/mcp', 'url'],
  ['${CURL}', 'command'],
  ['${HOME}/bin/srv', 'command'],
])('takes a bare %s for a %s', (text, field) => {
  expect(inputFromText(text)[field]).toBe(text);
});
