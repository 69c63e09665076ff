import { findSecrets, redactText } from '../../src/model/secrets.js';
import { unpinnedNote } from '../../src/model/unpinned.js';

const S = 'abc123def456';

test.each([
  { env: { GITHUB_TOKEN: S } },
  ...['apiKey', 'PROJECT_TOKEN', 'PRIMARY_DB_PASSWORD', 'SECRETKEY', 'API_KEYS', 'MYSQL_PW'].map((name) => ({
    env: { [name]: S },
  })),
  { env: { CONNECTION: `Server=db;Uid=sa;Pwd=${S}` } },
  { args: [`app:${S}@tcp(db)/shop`] },
  { args: ['--header', `authorization:${S}`] },
  { url: `https://example.com/mcp?code=${S}` },
  { url: `https://hooks.slack.com/services/${S}` },
  { env: { PGPASSWORD: S } },
  { env: { DATABASE_URL: `postgres://app:${S}@db/shop` } },
  { env: { CONNECTION: `Server=db;Password=${S};` } },
  { env: { OPENAPI_MCP_HEADERS: `{"Authorization": "Bearer ${S}"}` } },
  { headers: { Authorization: `Basic ${S}` } },
  { headers: { 'X-Subscription-Key': S } },
  { headers: { Cookie: S } },
  { args: ['--access-token', S] },
  { args: [`--api-key=${S}`] },
  { args: ['--header', `X-Api-Key: ${S}`] },
  { args: ['--header', `Authorization:Bearer ${S}`] },
  { args: ['-e', `SLACK_BOT_TOKEN=${S}`] },
  { args: ['--config', `{"apiKey":"${S}"}`] },
  { url: `https://example.com/mcp?profile=a&api_key=${S}#x` },
])('finds just the credential in %j', (value) => {
  expect(findSecrets(value).map((secret) => secret.value)).toEqual([S]);
});

test.each([`ghp_${'a1'.repeat(18)}`, `sk-ant-${'x9'.repeat(12)}`, 'Qm9n'.repeat(9)])(
  'knows %s by its shape alone',
  (token) => {
    expect(findSecrets({ args: [token] })).toMatchObject([{ value: token }]);
    expect(findSecrets({ env: { X: token } }, ['X'])).toEqual([]);
  },
);

test.each([
  { env: { TOKEN: '${TOKEN}', KEY: '${input:my-key}', PASSWORD: '${file:~/secret}', SECRET: '' } },
  { env: { MAX_TOKENS: '4096', TOKEN_FILE: '/run/token', AUTH_MODE: 'device', USE_AUTH: 'true', KEYBOARD: 'us' } },
  { env: { GOOGLE_APPLICATION_CREDENTIALS: '/etc/gcp/key.json', SSH_KEY: '~/.ssh/id', AUTHOR: 'someone' } },
  { headers: { Authorization: 'Bearer ${TOKEN}', Cookie: 'session=${SESSION}', 'X-Team': 'blue' } },
  { args: ['run', '-e', 'GITHUB_TOKEN', '-e', 'API_KEY=${API_KEY}', '--no-auth', 'image', '--token', '--verbose'] },
  { args: ['--header', 'Authorization: Bearer ${TOKEN}', '--header', 'Authorization:${AUTH}'] },
  {
    args: [
      'mcp/auth:latest',
      'ghcr.io/acme/secret-server:1.2',
      '@acme/token-tools@1.0.0',
      'postgres://app:${PASSWORD}@db/shop',
    ],
  },
  { args: ['git+ssh://git@example.com/acme/tool.git', 'https://example.com:8443/@acme/tool'] },
  {
    args: [
      '--dsn',
      'postgresql://ro:${PGPASS}@db/shop',
      '--auth',
      'azcli',
      '-v',
      'gmail-credentials:/data',
      'secret-scanner:latest',
    ],
  },
  {
    env: {
      SSH_KEY: '${HOME}/.ssh/id',
      GOOGLE_APPLICATION_CREDENTIALS: 'credentials.json',
      JIRA_PROJECT_KEY: 'ENG',
      PWD: '/srv/app',
    },
  },
  { env: { AUTH_SERVER: 'https://example.com', MONGODB_AUTH_SOURCE: 'admin' } },
  { url: 'https://auth.example.com/oauth/token?scope=read' },
  { bearer_token_env_var: 'TOKEN', env_http_headers: { 'X-Api-Key': 'API_KEY' } },
])('finds none in %j', (value) => {
  expect(findSecrets(value)).toEqual([]);
});

test('redacts inside running text', () => {
  expect(redactText(`failed: GET https://me:${S}@example.com?token=${S} with password=${S}`)).toBe(
    'failed: GET https://me:[redacted]@example.com?token=[redacted] with password=[redacted]',
  );
});

test.each([
  ['npx -y @playwright/mcp@latest', '@playwright/mcp@1.2.3'],
  ['npx pkg --port 1.2.3', 'pkg@1.2.3'],
  ['cmd /c npx -y pkg@^1', 'pkg@1.2.3'],
  ['uvx tool', 'tool@1.2.3'],
  ['docker run -i -e A acme/tool:latest', 'acme/tool@sha256:DIGEST'],
  ['npx -y @playwright/mcp@0.1.0', undefined],
  ['uvx tool==1.0.0', undefined],
  ['docker run acme/tool:1.4', undefined],
  ['node server.js', undefined],
])('%s is pinned as %s', (line, pinned) => {
  const [command, ...args] = line.split(' ');
  expect(/write it as (.*)\.$/.exec(unpinnedNote({ transport: 'stdio', command, args, env: {} }))?.[1]).toBe(pinned);
});
