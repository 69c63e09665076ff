import type { Definition } from '../../src/model/definition.js';
import { attempt } from '../../src/model/errors.js';
import { checkNewServer } from '../../src/model/rules.js';
import { findSecrets } from '../../src/model/secrets.js';

const ID = '9f86d081884c7d659a2feaa0c55ad015';
const KEY = 'q7Xk2PzV9wLm4RtB8nJc5HdY';
const GITHUB = `ghp_${'a1'.repeat(18)}`;

const command = (...args: string[]): Definition => ({ transport: 'stdio', command: 'srv', args, env: {} });
const hosted = (path: string): Definition => ({ transport: 'http', url: `https://x.example/${path}`, headers: {} });
const variable = (name: string, value: string): Definition => ({ ...command(), env: { [name]: value } });
const nameIn = (definition: Definition, at = 0): string => findSecrets(definition)[at].name;

function refusalOf(definition: Definition, now: string[], stored: string[] = [], earlier?: Definition) {
  return attempt(() => checkNewServer('s', { definition, plain: [...stored, ...now] }, earlier, now));
}

test.each([
  ['token', command('run', ID), command('run', ID, '--token', GITHUB)],
  ['token', command(ID), command(ID, KEY)],
  ['token', command(), variable('TOKEN', GITHUB)],
  ['url', hosted(`${ID}/mcp`), hosted(`mcp/sk-proj-${KEY}/sse`)],
  ['url', hosted(`${ID}/mcp`), hosted(`${ID}/mcp?profile=${KEY}`)],
  ['key', hosted('mcp?key=hunter2'), hosted(`${KEY}/mcp?key=hunter2`)],
  ['e', command('-e', `A1=${ID}`), command('-e', `DBPASS=${KEY}`)],
  [nameIn(command(ID)), command(ID), command(KEY)],
  [nameIn(command('-uroot', '-ptiger')), command('-uroot', '-ptiger'), command('-uroot', '-pdragon')],
])('a stored %s frees what the lock holds, and no other value (%#)', (name, earlier, next) => {
  expect(findSecrets(earlier, [name])).toEqual([]);
  expect(refusalOf(earlier, [], [name], earlier)).toBeUndefined();
  const { literalSecret } = refusalOf(next, [], [name], earlier).details;
  expect(refusalOf(next, [literalSecret], [name], earlier)).toBeUndefined();
});

test.each([
  ['TOKEN', variable('TOKEN', '${TOKEN}'), variable('TOKEN', KEY)],
  ['ACME', variable('ACME', ID), variable('ACME', KEY)],
  ['token', command('--token', ID), command('--token', KEY)],
  ['key', hosted(`mcp?key=${ID}`), hosted(`mcp?key=${KEY}`)],
  [nameIn(command(ID)), command(), command('run', ID)],
])('a stored %s goes on freeing the value that it names', (name, earlier, next) => {
  expect(refusalOf(next, [], [], earlier)).toBeDefined();
  expect(refusalOf(next, [], [name], earlier)).toBeUndefined();
});

test.each([command(ID, KEY), hosted(`${ID}/${KEY}`), command('-h', 'db', '-p', 'tiger', '-p', 'dragon')])(
  'each nameless value in %j needs its own --plain',
  (both) => {
    const [first, second] = [nameIn(both), nameIn(both, 1)];
    expect(refusalOf(both, [first]).details.literalSecret).toBe(second);
    expect(refusalOf(both, ['token', 'url', 'password'])).toBeDefined();
    expect(refusalOf(both, [first, second])).toBeUndefined();
  },
);

test('a general name frees a lone nameless value, but none beside a flag of that name', () => {
  expect(refusalOf(hosted(`${ID}/mcp`), ['url'])).toBeUndefined();
  expect(refusalOf(command(KEY, '--token', ID), ['token']).details.literalSecret).toBe(nameIn(command(KEY)));
});

test('the name of a password that could be guessed says nothing about it', () => {
  expect(nameIn(command('-uroot', '-ptiger'))).toBe(nameIn(command('-uroot', '-pdragon')));
});

test.each([
  [KEY, command(KEY)],
  [KEY, command()],
  [`API_KEY=${KEY}`, command()],
  ['tiger', variable('DBPASS', 'tiger')],
])('refuses the value %s as a name, unprinted', (name, definition) => {
  const { message, hint } = refusalOf(definition, [name, 'DBPASS']);
  expect(message).toContain('--plain takes a name');
  expect(message + hint).not.toContain(name);
});

test('takes a name that is its own value too', () => {
  expect(refusalOf(variable('password', 'password'), ['password'])).toBeUndefined();
});
