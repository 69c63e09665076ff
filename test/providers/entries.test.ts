import type { Definition, ProviderId } from '../../src/model/definition.js';
import { PROVIDERS } from '../../src/providers/index.js';
import { normalise, refusal, remote, stdio, url } from './helpers.js';

const command = 'node';
const args = ['server.js'];

describe('spelling', () => {
  const env = (key: string): object => ({ MODE: 'fast', KEY: key });
  const headers = (token: string): object => ({ Authorization: `Bearer ${token}` });

  test.each<[ProviderId, object]>([
    ['claude', { type: 'stdio', command, args, env: env('${KEY}') }],
    ['codex', { command, args, env: { MODE: 'fast' }, env_vars: ['KEY'] }],
    ['cursor', { type: 'stdio', command, args, env: env('${env:KEY}') }],
    ['gemini', { command, args, env: env('${KEY}') }],
    ['copilot', { type: 'stdio', command, args, env: env('${KEY}') }],
    ['opencode', { type: 'local', command: [command, ...args], environment: env('{env:KEY}') }],
    ['vscode', { type: 'stdio', command, args, env: env('${env:KEY}') }],
    ['windsurf', { command, args, env: env('${env:KEY}') }],
  ])('%s: a command with a variable', (id, entry) => {
    expect(PROVIDERS[id].encode(stdio({ args, env: { MODE: 'fast', KEY: '${KEY}' } }))).toStrictEqual(entry);
  });

  test.each<[ProviderId, object]>([
    ['claude', { type: 'http', url, headers: headers('${TOKEN}') }],
    ['codex', { url, bearer_token_env_var: 'TOKEN' }],
    ['cursor', { url, headers: headers('${env:TOKEN}') }],
    ['gemini', { type: 'http', url, headers: headers('${TOKEN}') }],
    ['copilot', { type: 'http', url, headers: headers('${TOKEN}') }],
    ['opencode', { type: 'remote', url, headers: headers('{env:TOKEN}') }],
    ['vscode', { type: 'http', url, headers: headers('${env:TOKEN}') }],
    ['windsurf', { url, headers: headers('${env:TOKEN}') }],
  ])('%s: a URL with a bearer token', (id, entry) => {
    expect(PROVIDERS[id].encode(remote({ headers: { Authorization: 'Bearer ${TOKEN}' } }))).toStrictEqual(entry);
  });

  test.each<[ProviderId, Definition, object]>([
    ['claude', remote(), { type: 'http', url }],
    ['codex', remote(), { url }],
    ['cursor', remote(), { url }],
    ['zed', remote(), { url }],
    ['zed', stdio(), { command, args: [] }],
    ['claude', remote({ transport: 'ws', url: '${URL:-wss://a}' }), { type: 'ws', url: '${URL:-wss://a}' }],
    ['windsurf', remote({ transport: 'sse' }), { url, transport: 'sse' }],
    ['codex', remote({ timeout: 90 }), { url, startup_timeout_sec: 90 }],
    [
      'codex',
      remote({ headers: { 'X-Team': 'a', 'X-Key': '${KEY}' } }),
      { url, http_headers: { 'X-Team': 'a' }, env_http_headers: { 'X-Key': 'KEY' } },
    ],
    ['codex', stdio({ args: ['${K}'], env: { K: '${K}' } }), { command, args: ['${K}'], env_vars: ['K'] }],
    ['codex', stdio({ env: { 'P(x86)': '${codex:P(x86)}' } }), { command, env_vars: ['P(x86)'] }],
    ['codex', stdio({ args: ['$${HOME}', '$${A:-$${B}}'] }), { command, args: ['${HOME}', '${A:-${B}}'] }],
    ['claude-desktop', stdio({ args: ['$${HOME}'] }), { command, args: ['${HOME}'] }],
    ['cursor', remote({ url: '${cursor:workspaceFolder}/$${V}' }), { url: '${workspaceFolder}/${V}' }],
    [
      'cursor',
      stdio({ args: ['${cursor:env:K}'], env: { K: 'k' } }),
      { type: 'stdio', command, args: ['${env:K}'], env: { K: 'k' } },
    ],
    ['vscode', remote({ url: '${vscode:input:url}' }), { type: 'http', url: '${input:url}' }],
    ['opencode', remote({ url: '${opencode:file:~/url}' }), { type: 'remote', url: '{file:~/url}' }],
    ['windsurf', remote({ url: '${windsurf:file:/url}' }), { url: '${file:/url}' }],
    ['claude', remote({ extras: { claude: { timeout: 5 } } }), { type: 'http', url, timeout: 5 }],
    ['cursor', remote({ extras: { cursor: { env: { A: 'a' } } } }), { url, env: { A: 'a' } }],
    ['codex', remote({ extras: { codex: { enabled: false } } }), { url, enabled: false }],
    ['copilot', remote({ extras: { copilot: { tools: [] } } }), { type: 'http', url, tools: [] }],
  ])('%s: %j, both ways', (id, definition, entry) => {
    expect(PROVIDERS[id].encode(definition)).toStrictEqual(entry);
    expect(PROVIDERS[id].decode(entry)).toStrictEqual(definition);
  });

  test('only Codex has a start-up time limit', () => {
    expect(PROVIDERS.claude.encode(remote({ timeout: 90 }))).toEqual({ type: 'http', url });
  });

  test.each([stdio(), stdio({ args, env: { K: '${K:-d}' } }), remote({ transport: 'sse', headers: { A: '${A}' } })])(
    'Claude Code and Copilot CLI agree on their shared file: %j',
    (definition) => {
      expect(PROVIDERS.copilot.encode(definition)).toEqual(PROVIDERS.claude.encode(definition));
    },
  );
});

test.each<[ProviderId, object, object]>([
  ['claude', { command, args: [], env: {} }, { type: 'stdio', command }],
  ['claude', { type: 'streamable-http', url, headers: {}, env: {} }, { type: 'http', url }],
  [
    'codex',
    { type: 'stdio', command, enabled: true, env_vars: ['B', { name: 'A' }] },
    { command, env_vars: ['A', 'B'] },
  ],
  ['codex', { command, env: { A: 'a' }, env_vars: ['A'] }, { command, env: { A: 'a' } }],
  ['codex', { url, startup_timeout_ms: 1500 }, { url, startup_timeout_sec: 1.5 }],
  ['cursor', { command }, { type: 'stdio', command }],
  ['cursor', { type: 'sse', url }, { url }],
  ['gemini', { httpUrl: url, headers: { A: '$A' } }, { type: 'http', url, headers: { A: '${A}' } }],
  ['gemini', { url, trust: false }, { type: 'http', url }],
  ['copilot', { type: 'local', command, tools: ['*'] }, { type: 'stdio', command }],
  ['opencode', { type: 'remote', url, enabled: true }, { type: 'remote', url }],
  ['windsurf', { serverUrl: url, disabled: false, transport: 'http' }, { url }],
  ['zed', { source: 'custom', command, enabled: true }, { command, args: [] }],
])('%s: %j means the same as %j', (id, entry, usual) => {
  expect(normalise(PROVIDERS[id], entry)).toEqual(usual);
});

test.each<[ProviderId, Definition, string]>([
  ['codex', remote({ transport: 'sse' }), 'no SSE'],
  ['cursor', remote({ transport: 'ws' }), 'no WebSocket'],
  ['claude-desktop', remote(), 'no URL'],
  ['codex', stdio({ env: { A: '${B}' } }), 'cannot rename'],
  ['codex', stdio({ env: { A: '${A:-d}' } }), 'has a default'],
  ['cursor', stdio({ env: { A: '${A:-d}' } }), 'has a default'],
  ['codex', stdio({ args: ['${A}'] }), 'an argument holds a reference'],
  ['codex', remote({ url: '${URL}' }), 'the URL holds a reference'],
  ['codex', remote({ headers: { Authorization: 'Token ${A}' } }), 'joins a reference to other text'],
  ['zed', remote({ headers: { A: '${A}' } }), 'the header A holds a reference'],
  ['claude', remote({ headers: { A: 'Bearer ${NPM_TOKEN}' } }), 'blanks the variable NPM_TOKEN'],
  ['claude', remote({ url: `${url}?k=\${input_sonar_token}` }), 'blanks'],
  ['claude', stdio({ args: ['$${A}'] }), 'would expand'],
  ['cursor', stdio({ args: ['${env:A}'] }), 'would expand'],
  ['copilot', stdio({ args: ['$A'] }), 'would expand'],
  ['gemini', stdio({ env: { A: '${env:A}' } }), 'would expand'],
  ['opencode', stdio({ args: ['{file:a}'] }), 'would expand'],
])('%s refuses %j, and points to the guard', (id, definition, reason) => {
  const { message, hint } = refusal(() => PROVIDERS[id].encode(definition));
  expect(message).toContain(reason);
  expect(hint).toContain('--guard');
});

test('Claude Code takes a blanked variable for a command', () => {
  expect(PROVIDERS.claude.encode(stdio({ env: { A: '${NPM_TOKEN}' } })).env).toEqual({ A: '${NPM_TOKEN}' });
});

test.each([
  remote({ extras: { codex: { cwd: '/' } } }),
  remote({ extras: { codex: { args: [] } } }),
  remote({ extras: { codex: { bearer_token: 't' } } }),
  remote({ extras: { codex: { oauth: { client_secret: 's' } } } }),
  remote({ extras: { codex: { http_headers_helper: 'x', http_headers_helper_env_vars: ['A'] } } }),
  stdio({ extras: { codex: { oauth: {} } } }),
  stdio({ extras: { codex: { enabled: 'no' } } }),
  stdio({ extras: { codex: { tools: { a: { approval_mode: 'never' } } } } }),
  stdio({ extras: { codex: { note: [null] } } }),
])('Codex refuses extras that would stop it loading: %j', (definition) => {
  expect(refusal(() => PROVIDERS.codex.encode(definition)).hint).toContain('extras.codex');
});

test.each<[ProviderId, object, string]>([
  ['claude', { url }, 'no "type"'],
  ['claude', { type: 'local', command }, '"type" is none of'],
  ['claude', { type: 'http', command }, 'no "url"'],
  ['codex', { url, args: [] }, '"args" stands beside "url"'],
  ['codex', { url, bearer_token_env_var: 'A', http_headers: { authorization: 'b' } }, 'set twice'],
  ['gemini', { url, httpUrl: `${url}2` }, 'disagree'],
  ['opencode', { type: 'local', command }, '"command" is not a list'],
  ['opencode', { type: 'remote', url: '${env:URL}' }, 'stray "$"'],
  ['claude-desktop', { url }, 'commands only'],
  ['zed', { settings: {} }, 'extension'],
])('%s cannot read %j', (id, entry, reason) => {
  expect(refusal(() => PROVIDERS[id].decode(entry)).message).toContain(reason);
});

test.each<[ProviderId, string, boolean]>([
  ['claude', 'workspace', true],
  ['claude', 'a.b c', false],
  ['codex', 'codex_apps', true],
  ['codex', 'a b', true],
  ['codex', '@team/a.b', false],
  ['opencode', 'servers', true],
])('%s, the name %s: refused is %s', (id, name, refused) => {
  expect(PROVIDERS[id].refusesName?.(name) !== undefined).toBe(refused);
});

describe('merged scopes', () => {
  const other = 'https://example.org/mcp';

  test.each<[ProviderId, object, object, string]>([
    ['codex', { command }, { url }, 'stops it from loading'],
    ['codex', { url }, { args }, 'stops it from loading'],
    ['codex', { command, args }, { command }, "user's args"],
    ['codex', { command, env: { A: 'a' } }, { command: 'bun', env: { B: 'b' } }, "user's env"],
    ['codex', { command }, { args }, "project's args"],
    ['codex', { url, bearer_token_env_var: 'A' }, { url: other }, 'bearer_token_env_var'],
    ['codex', { url, http_headers: { A: 'a' } }, { url: other }, 'http_headers'],
    ['opencode', { url, headers: { A: 'a' } }, { url: other }, 'headers'],
    ['opencode', { command: ['a'], environment: { A: 'a' } }, { command: ['b'] }, 'environment'],
  ])('%s: %j clashes with %j', (id, user, project, reason) => {
    expect(PROVIDERS[id].clash?.(user, project)?.reason).toContain(reason);
  });

  test.each<[ProviderId, unknown, unknown]>([
    ['codex', { command, args }, { enabled: false }],
    ['codex', { command, args }, undefined],
    ['codex', { url }, { url: other }],
    ['codex', { url, bearer_token_env_var: 'A' }, { url }],
    ['codex', { command, args, env_vars: ['A'] }, { command: 'bun', args: ['b'], env_vars: ['B'] }],
    ['opencode', { command: ['a'], environment: { A: 'a' } }, { url }],
  ])('%s: %j can stand with %j', (id, user, project) => {
    expect(PROVIDERS[id].clash?.(user, project)).toBeUndefined();
  });
});
